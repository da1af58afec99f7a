//! The caller's own terminal where that is no console: a window, tmux or kmscon.

use std::io;
use std::os::fd::AsFd;

use mousedyn_flow::seat::{Error, cannot};
use mousedyn_system::clock;
use rustix::termios::{self, QueueSelector, Termios};

use crate::paint::{Painter, Palette};
use crate::tty::Tty;
use crate::view::{Blocks, View, fits};

/// The alternate screen, with no cursor.
const ENTER: &str = "\x1b[?1049h\x1b[?25l";
/// A terminal that has no alternate screen is left empty.
const LEAVE: &str = "\x1b[0m\x1b[H\x1b[J\x1b[?1049l\x1b[?25h";

/// Seconds between frames that write every cell. A window does not tell when others write to it.
const REPAINT: f64 = 1.0;

/// It is raw until it is dropped.
pub struct Window {
    pub(crate) tty: Tty,
    mode: Termios,
    /// Once there has been a frame.
    painter: Option<Painter>,
    next_repaint: f64,
}

/// Proof that the terminal has answered a challenge. It holds for as long as the process lives.
#[derive(Clone, Copy)]
pub struct Proof(());

impl Window {
    /// Fails where the controlling terminal is no window, or one that is too small.
    pub fn find() -> Result<Tty, Error> {
        let tty = Tty::open("/dev/tty").map_err(cannot("open the terminal"))?;
        if !crate::vt::is_pty(tty.as_fd()) {
            return Err(cannot("use the terminal")(io::Error::other(
                "it is no window",
            )));
        }
        fits(tty.size().map_err(cannot("size the terminal"))?).map(|()| tty)
    }

    pub fn open() -> Result<Self, Error> {
        let tty = Self::find()?;
        let open = || {
            let mode = termios::tcgetattr(&tty)?;
            tty.make_raw(&mode)?;
            termios::tcflush(&tty, QueueSelector::IFlush)?;
            io::Result::Ok(Self {
                tty,
                mode,
                painter: None,
                next_repaint: 0.0,
            })
        };
        open().map_err(cannot("take over the terminal"))
    }

    /// It is given up once `cancel` is readable.
    pub fn prove(&self, cancel: impl AsFd) -> Result<Proof, Error> {
        crate::challenge::prove(
            &self.tty,
            cancel.as_fd(),
            &mut rand::make_rng::<rand::rngs::StdRng>(),
        )
        .map(Proof)
    }

    pub(crate) fn draw(&mut self, view: &View<'_>, palette: Palette) -> Result<(), Error> {
        let size = self.tty.size().map_err(cannot("size the terminal"))?;
        let start = if self.painter.is_none() { ENTER } else { "" };
        let painter = self.painter.get_or_insert_with(|| Painter::new(palette));
        if clock::now() >= self.next_repaint {
            self.next_repaint = clock::now() + REPAINT;
            // Emptying the screen first would flicker.
            painter.shown.clear();
        }
        let frame = painter.paint(view, size, Blocks::Halves)?;
        self.tty
            .write(&[start, &frame].concat())
            .map_err(cannot("draw"))
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if self.painter.is_some() {
            drop(self.tty.write(LEAVE));
        }
        self.tty.give_back(&self.mode);
    }
}
