//! One message on the wire: a mark, the version, a length, and texts with NUL between them.

use std::fmt;
use std::io::{self, ErrorKind, Read, Write};

use zeroize::Zeroizing;

const MARK: [u8; 2] = *b"md";
/// A `login` that began before an upgrade still has the old module, and starts the new program.
const VERSION: u8 = 1;

#[derive(Debug)]
pub enum Error {
    Version(u8),
    Garbled,
    Broken(io::Error),
}

/// The length has two bytes, which bounds every message.
pub fn send(mut to: impl Write, fields: &[&str]) -> Result<(), Error> {
    if fields.iter().any(|field| field.contains('\0')) {
        return Err(Error::Garbled);
    }
    let body = Zeroizing::new(fields.join("\0"));
    let length = u16::try_from(body.len()).map_err(|_| Error::Garbled)?;
    let parts = [
        &MARK[..],
        &[VERSION],
        &length.to_be_bytes(),
        body.as_bytes(),
    ];
    to.write_all(&Zeroizing::new(parts.concat()))
        .map_err(Error::Broken)
}

pub fn receive<T>(mut from: impl Read, parse: impl Fn(&[&str]) -> Option<T>) -> Result<T, Error> {
    let mut head = [0; 5];
    from.read_exact(&mut head).map_err(Error::Broken)?;
    let [first, second, version, high, low] = head;
    if [first, second] != MARK {
        return Err(Error::Garbled);
    }
    if version != VERSION {
        return Err(Error::Version(version));
    }
    let mut body = Zeroizing::new(vec![0; u16::from_be_bytes([high, low]).into()]);
    from.read_exact(&mut body).map_err(Error::Broken)?;
    let text = str::from_utf8(&body).map_err(|_| Error::Garbled)?;
    parse(&text.split('\0').collect::<Vec<_>>()).ok_or(Error::Garbled)
}

/// Each completes a sentence about the other side.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(theirs) => write!(
                formatter,
                "is from another release (protocol {theirs}, not {VERSION}); start the login again"
            ),
            Self::Garbled => formatter.write_str("sent or was sent a garbled message"),
            Self::Broken(cause) => match cause.kind() {
                ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                    formatter.write_str("stopped answering")
                }
                ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => {
                    formatter.write_str("ended without an answer")
                }
                _ => write!(formatter, "cannot be reached: {cause}"),
            },
        }
    }
}
