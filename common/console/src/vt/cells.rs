//! What a console holds, read and written through /dev/vcsaN.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::fs::FileExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::font::Font;
use super::found::Vt;
use crate::tty::open;
use crate::view::Cell;

/// Rows, columns and the cursor's column and row come first, each held to a byte.
const HEADER: usize = 4;

pub struct Cells {
    file: File,
    /// Whether the file shows whichever console is on the screen, and not always ours.
    follows_screen: bool,
}

/// Each cell is an attribute in the high byte and a glyph in the low one.
pub struct Text {
    cursor: (u8, u8),
    columns: usize,
    pub cells: Vec<u16>,
}

impl Cells {
    /// The file of a spare console is made with it, too late for a confined process to be granted.
    pub fn open(vt: &Vt) -> io::Result<Self> {
        let (file, follows_screen) = match open(&format!("/dev/vcsa{}", vt.number)) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => (open("/dev/vcsa")?, true),
            own => (own?, false),
        };
        Ok(Self {
            file,
            follows_screen,
        })
    }

    /// Whether anything has been written to the console since it was last read.
    pub fn have_changed(&self) -> bool {
        let mut polled = [PollFd::new(&self.file, PollFlags::PRI)];
        let _ = poll(&mut polled, Some(&Timespec::default()));
        polled[0].revents().contains(PollFlags::PRI)
    }

    /// Column and row.
    pub fn cursor(&self) -> io::Result<(u8, u8)> {
        let mut header = [0; HEADER];
        self.file.read_exact_at(&mut header, 0)?;
        Ok((header[2], header[3]))
    }

    pub fn read(&self, (columns, rows): (u16, u16)) -> io::Result<Text> {
        let (mut file, columns) = (&self.file, usize::from(columns.max(1)));
        let mut bytes = Vec::with_capacity(HEADER + 2 * columns * usize::from(rows));
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        let ([_, _, x, y], cells) = bytes.split_first_chunk().ok_or(ErrorKind::InvalidData)?;
        let cells = cells.as_chunks().0.iter().copied().map(u16::from_ne_bytes);
        Ok(Text {
            cursor: (*x, *y),
            columns,
            cells: cells.collect(),
        })
    }

    /// Puts text back onto an empty screen of this size.
    pub fn write(&self, old: &Text, size: (u16, u16)) -> io::Result<()> {
        // A console that is so new had no text, and by now another may be on the screen.
        if self.follows_screen {
            return Ok(());
        }
        let mut text = self.read(size)?;
        text.take_in(old);
        let cells = text.cells.iter().flat_map(|cell| cell.to_ne_bytes());
        (self.file).write_all_at(&cells.collect::<Vec<_>>(), HEADER as u64)?;
        match text.cursor {
            (x, y) if x.max(y) < u8::MAX => self.file.write_all_at(&[0, 0, x, y], 0),
            // Further out, only the console's own memory of the cursor is right.
            _ => Ok(()),
        }
    }
}

impl Text {
    /// Whether each character of `drawn` is in its place, as far as the font's table can tell.
    pub fn shows(&self, drawn: &[Vec<Cell>], font: &Font) -> bool {
        let space = font.glyph(' ');
        let rows = self.cells.chunks(self.columns);
        rows.zip(drawn).all(|(row, drawn)| {
            let glyphs = drawn.iter().map_while(|cell| match cell.letter {
                ' ' => space,
                // Past a character that the font lacks, the kernel may count columns otherwise.
                letter => font.glyph(letter),
            });
            (row.iter().zip(glyphs)).all(|(cell, glyph)| *cell as u8 == glyph as u8)
        })
    }

    /// On a screen that has shrunk, the rows up to the cursor are the ones to keep.
    fn take_in(&mut self, old: &Self) {
        let last = (self.cells.len() / self.columns).saturating_sub(1);
        let gone = (old.cursor.1).saturating_sub(last.try_into().unwrap_or(u8::MAX));
        let kept = old.cells.chunks(old.columns).skip(gone.into());
        for (row, old) in self.cells.chunks_mut(self.columns).zip(kept) {
            row.iter_mut().zip(old).for_each(|(cell, old)| *cell = *old);
        }
        self.cursor = (old.cursor.0, old.cursor.1 - gone);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(rows: &str, cursor: (u8, u8)) -> Text {
        Text {
            cursor,
            columns: rows.find('/').unwrap(),
            cells: rows.replace('/', "").encode_utf16().collect(),
        }
    }

    #[test]
    fn text_goes_back_onto_a_screen_of_another_size_with_the_prompt_in_view() {
        let old = text("abc/def/ghi", (1, 2));
        for (empty, expected) in [
            (".../.../...", text("abc/def/ghi", (1, 2))),
            ("../..", text("de/gh", (1, 1))),
            ("..../..../..../....", text("abc./def./ghi./....", (1, 2))),
        ] {
            let mut new = text(empty, (0, 0));
            new.take_in(&old);
            assert_eq!((new.cells, new.cursor), (expected.cells, expected.cursor));
        }
    }
}
