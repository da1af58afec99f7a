//! Keeps a view on a console that the kernel and other programs write to as well.

use mousedyn_flow::seat::{Error, cannot};
use mousedyn_system::clock;

use crate::paint::{Painter, Palette};
use crate::view::View;
use crate::vt::{Font, Taken};

/// Seconds that may pass between draws. It is also the least between two that start afresh, so
/// that a flood of messages leaves time to read the pointer.
pub const GLANCE: f64 = 0.1;
/// Seconds between thorough checks. A console can be set to go blank after one second.
const CHECK: f64 = 0.5;

pub struct Display {
    pub terminal: Taken,
    painter: Painter,
    font: Font,
    is_spoiled: bool,
    next_repair: f64,
    next_check: f64,
}

impl Display {
    pub fn new(terminal: Taken, palette: Palette) -> Self {
        Self {
            terminal,
            painter: Painter::new(palette),
            font: Font::default(),
            is_spoiled: true,
            next_repair: 0.0,
            next_check: 0.0,
        }
    }

    pub fn draw(&mut self, view: &View<'_>) -> Result<(), Error> {
        let now = clock::now();
        let is_repaired = self.check(now).map_err(cannot("keep the console"))?;
        let tty = self.terminal.tty();
        let size = tty.size().map_err(cannot("size the console"))?;
        let bytes = self.painter.paint(view, size, self.font.blocks())?;
        self.terminal.draw(&bytes).map_err(cannot("draw"))?;
        if is_repaired {
            self.next_repair = clock::now() + GLANCE;
        }
        Ok(())
    }

    /// Says whether the next frame starts afresh.
    fn check(&mut self, now: f64) -> std::io::Result<bool> {
        self.is_spoiled |= self.terminal.was_written_to();
        if now >= self.next_check {
            self.next_check = now + CHECK;
            self.terminal.hold()?;
            self.font = self.terminal.font();
            // The kernel's notice of a write is lost if it comes while we are writing too.
            self.is_spoiled |= !self.terminal.shows(&self.painter.shown, &self.font)?;
        }
        let is_due = self.is_spoiled && now >= self.next_repair;
        if is_due {
            self.is_spoiled = false;
            self.terminal.reset()?;
            self.painter.forget();
        }
        Ok(is_due)
    }
}
