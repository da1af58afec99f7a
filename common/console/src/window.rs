//! The caller's own terminal where that is no console: a window, tmux or kmscon.

use std::io;
use std::os::fd::AsFd;

use mousedyn_flow::seat::{Error, cannot};
use mousedyn_system::peer;
use rustix::termios::{self, OptionalActions, QueueSelector, Termios};

use crate::paint::{Painter, Palette};
use crate::tty::Tty;
use crate::view::{Blocks, View, fits};
use crate::vt::NotLocal;

/// The alternate screen, with no cursor.
const ENTER: &str = "\x1b[?1049h\x1b[?25l";
/// A terminal that has no alternate screen is left empty.
const LEAVE: &str = "\x1b[0m\x1b[H\x1b[J\x1b[?1049l\x1b[?25h";

/// It is raw until it is dropped.
pub struct Window {
    pub(crate) tty: Tty,
    mode: Termios,
    /// Once there has been a frame.
    painter: Option<Painter>,
}

/// Proof that the terminal has answered a challenge. It holds for as long as the process lives.
#[derive(Clone, Copy)]
pub struct Proof(());

impl Window {
    /// Fails where a challenge would be of no use.
    pub fn check() -> Result<(), NotLocal> {
        if peer::is_under_ssh() {
            return Err(NotLocal::Remote);
        }
        let is_pty = Tty::open("/dev/tty").is_ok_and(|tty| crate::vt::is_pty(tty.as_fd()));
        is_pty.then_some(()).ok_or(NotLocal::NoTerminal)
    }

    pub fn open() -> Result<Self, Error> {
        let open = || {
            let tty = Tty::open("/dev/tty")?;
            let mode = termios::tcgetattr(&tty)?;
            let mut raw = mode.clone();
            raw.make_raw();
            termios::tcsetattr(&tty, OptionalActions::Now, &raw)?;
            termios::tcflush(&tty, QueueSelector::IFlush)?;
            let painter = None;
            io::Result::Ok(Self { tty, mode, painter })
        };
        let window = open().map_err(cannot("take over the terminal"))?;
        fits(window.tty.size().map_err(cannot("size the terminal"))?)?;
        Ok(window)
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
        // Keys pressed during the task must not reach the next prompt or the shell.
        let _ = termios::tcflush(&self.tty, QueueSelector::IFlush);
        let _ = termios::tcsetattr(&self.tty, OptionalActions::Now, &self.mode);
    }
}
