//! The modes that escape sequences leave a console in.

use std::fmt::Write;
use std::io::{self, Read};

use super::cells::Cells;
use super::found::Vt;
use super::palette;
use crate::tty::open;

/// UTF-8, the ordinary character set, no reverse video, no insertion, and the whole screen to
/// address and to scroll.
pub const PLAIN: &str = "\x1b%G\x0f\x1b(B\x1b[0;10m\x1b[?5l\x1b[4l\x1b[?6l\x1b[r";

/// What brings the present modes back after [`PLAIN`]. The console answers no question about
/// them, so this tries what each one does. That spoils the first row.
pub fn find(vt: &Vt, cells: &Cells) -> io::Result<String> {
    let size = vt.tty.size()?;
    let mut again = palette::present(vt.number);
    let row = |after: &str| vt.tty.write(after).and_then(|()| Ok(cells.cursor()?.1));
    let reach = |mode: &str| io::Result::Ok((row(&format!("{mode}\x1b[H"))?, row("\x1b[999H")?));
    let first = |after: &str| {
        vt.tty.write(after)?;
        let text = cells.read(size)?;
        io::Result::Ok([0, 1].map(|column| text.cells.get(column).copied()))
    };
    // The console itself remembers the cursor, the attributes and the character sets.
    let (addressed, region) = (reach("\x1b7")?, reach("\x1b[?6h")?);
    if region != reach("\x1b[r")? {
        let (top, bottom) = (u16::from(region.0) + 1, u16::from(region.1) + 1);
        let _ = write!(again, "\x1b[{top};{bottom}r");
        again.extend((addressed == region).then_some("\x1b[?6h"));
    }
    let typed = first("\x1b[H\x1b[2Kx\rx")?;
    again.extend((typed[0] == typed[1]).then_some("\x1b[4h"));
    again.extend((first("\x1b[?5l")? != typed).then_some("\x1b[?5h"));
    again.extend((!is_unicode(vt)).then_some("\x1b%@"));
    Ok(again + "\x1b8")
}

fn is_unicode(vt: &Vt) -> bool {
    let read = open(&format!("/dev/vcsu{}", vt.number)).and_then(|mut file| file.read(&mut [0; 4]));
    !read.is_err_and(|error| error.raw_os_error() == Some(libc::ENODATA))
}
