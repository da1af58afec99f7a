//! A virtual terminal in our hands. Dropping it puts the modes and the text back.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use rustix::termios::{self, QueueSelector, Termios};

use super::cells::{Cells, Text};
use super::font::Font;
use super::found::Vt;
use super::{ioctl, modes, palette};
use crate::tty::Tty;
use crate::view::Cell;

const HIDE_CURSOR: &str = "\x1b[?25l";
const CLEAR: &str = "\x1b[H\x1b[J\x1b[?25h";
/// Starts the time until blanking afresh.
const STAY_AWAKE: &str = "\x1b[13]";
/// From the top, other people's lines scroll nothing until they have filled the screen.
const PARK: &str = "\x1b[H";

pub struct Taken {
    vt: Vt,
    cells: Cells,
    mode: Termios,
    was_text: bool,
    /// Kernels up to 6.12 have no alternate screen, so the text is kept here.
    text: Text,
    /// The sequences that bring back the modes that were found.
    modes: String,
}

impl Taken {
    pub fn new(vt: Vt) -> io::Result<Self> {
        let cells = Cells::open(&vt)?;
        let mut taken = Self {
            mode: termios::tcgetattr(&vt)?,
            was_text: ioctl::is_text(vt.as_fd())?,
            text: cells.read(vt.tty.size()?)?,
            modes: String::new(),
            cells,
            vt,
        };
        taken.hold()?;
        termios::tcflush(&taken, QueueSelector::IFlush)?;
        taken.modes = modes::find(&taken.vt, &taken.cells)?;
        Ok(taken)
    }

    pub fn is_visible(&self) -> bool {
        self.vt.check().is_ok()
    }

    pub fn tty(&self) -> &Tty {
        &self.vt.tty
    }

    pub fn font(&self) -> Font {
        Font::of(self.as_fd())
    }

    /// Makes it raw, awake and in text mode, whoever has changed that.
    pub fn hold(&self) -> io::Result<()> {
        self.vt.tty.make_raw(&self.mode)?;
        if self.is_visible() {
            ioctl::set_text(self.as_fd(), true)?;
            // Only this ends a blanking that was forced. Where it is refused, the module does it.
            drop(ioctl::unblank(self.as_fd()));
        }
        self.write(STAY_AWAKE)
    }

    /// Sets every mode that drawing depends on.
    pub fn reset(&self) -> io::Result<()> {
        self.write(&[modes::PLAIN, HIDE_CURSOR, &palette::ours()].concat())
    }

    pub fn draw(&self, frame: &str) -> io::Result<()> {
        match frame {
            "" => Ok(()),
            _ => self.write(&[frame, PARK].concat()),
        }
    }

    /// Whether anyone else has, since we last did.
    pub fn was_written_to(&self) -> bool {
        self.cells.have_changed()
    }

    pub fn shows(&self, drawn: &[Vec<Cell>], font: &Font) -> io::Result<bool> {
        Ok(self.cells.read(self.tty().size()?)?.shows(drawn, font))
    }

    fn write(&self, text: &str) -> io::Result<()> {
        self.vt.tty.write(text)?;
        // Reading takes away the notice of our own write.
        self.cells.cursor().map(drop)
    }

    fn restore(&self) -> io::Result<()> {
        self.write(&[modes::PLAIN, CLEAR, &self.modes].concat())?;
        self.cells.write(&self.text, self.tty().size()?)?;
        match self.was_text {
            true => Ok(()),
            false => ioctl::set_text(self.as_fd(), false),
        }
    }
}

impl AsFd for Taken {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.vt.as_fd()
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        // When the host has died, the kernel has hung up every descriptor of its console.
        if let Ok(fresh) = Vt::open(self.vt.number) {
            self.vt = fresh;
        }
        drop(self.restore());
        self.vt.tty.give_back(&self.mode);
    }
}
