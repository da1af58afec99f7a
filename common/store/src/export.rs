//! The file that carries enrollments between machines. It is TOML, written and read one
//! enrollment at a time, so that memory does not grow with the number of users.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::Enrollment;
use serde::{Deserialize, Serialize};

use crate::error::{Error, cannot};
use crate::folder::MOST_BYTES;
use crate::format;
use crate::removals::Removals;

const OPENING: &[u8] = b"[[template]]";

#[derive(Serialize, Deserialize)]
pub struct Exported {
    pub user: String,
    #[serde(flatten)]
    pub enrollment: Enrollment,
    /// The user's, with each of their enrollments, if they were asked for.
    pub codes: Option<Codes>,
}

pub struct Writer<W>(W);

#[derive(Serialize, Deserialize)]
struct Part<T> {
    /// Only the first part has any.
    #[serde(flatten)]
    removals: Removals,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    template: Vec<T>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut to: W, removals: &Removals) -> io::Result<Self> {
        to.write_all(format::encode(removals).as_bytes())?;
        Ok(Self(to))
    }

    pub fn add(&mut self, exported: &Exported) -> io::Result<()> {
        let (removals, template) = (Removals::default(), vec![exported]);
        let text = toml::to_string(&Part { removals, template }).map_err(io::Error::other)?;
        write!(self.0, "\n{text}")
    }
}

/// Stops at the first fault. `path` is only for errors.
pub fn read<E: From<Error>>(
    mut from: impl BufRead,
    path: &Path,
    mut each: impl FnMut(Exported) -> Result<(), E>,
) -> Result<Removals, E> {
    let start = from.fill_buf().map_err(cannot("read", path))?;
    if matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        let why = "it was saved as UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`";
        return Err(Error::invalid(path, why).into());
    }
    let mut first = None;
    let (mut part, mut lines, mut lines_before) = (Vec::new(), 0, 0);
    loop {
        let start = part.len();
        let mut bounded = (&mut from).take((MOST_BYTES + 1 - start) as u64);
        let length = bounded.read_until(b'\n', &mut part);
        let is_last = length.map_err(cannot("read", path))? == 0;
        if part.len() > MOST_BYTES {
            let why = format!(
                "an enrollment in it passes the limit of {} MiB",
                MOST_BYTES >> 20
            );
            return Err(Error::invalid(path, why).into());
        }
        if is_last || part[start..].trim_ascii() == OPENING {
            let text = str::from_utf8(&part[..start]);
            let text = text.map_err(|_| Error::invalid(path, "it is not UTF-8 text"))?;
            let cure = "make it again with `mousedyn export`";
            let Part { removals, template } =
                format::STORE.decode_part(text, lines_before, path, cure)?;
            first.get_or_insert(removals);
            template.into_iter().try_for_each(&mut each)?;
            // The version was checked in the first part, and each later one is given it again.
            part.splice(..start, format::encode(&Removals::default()).bytes());
            lines_before = lines.max(1) - 1;
        }
        if is_last {
            return Ok(first.unwrap_or_default());
        }
        lines += 1;
    }
}
