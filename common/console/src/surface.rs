//! What the task is drawn on, and typed at.

use std::os::fd::AsFd;

use mousedyn_flow::seat::{Error, cannot};
use mousedyn_input::Receivers;
use mousedyn_input::keys::us_letter;

use crate::display::Display;
use crate::paint::Palette;
use crate::tty::Tty;
use crate::view::View;
use crate::vt::{self, Taken, Vt};
use crate::window::{Proof, Window};

/// A place that is known to be at this machine.
pub enum Site {
    Console(Vt),
    Window(Window, Proof),
}

pub(crate) enum Surface {
    Console(Box<Display>),
    /// With the console that is on the screen, if the kernel has any, for its keyboard layout.
    Window(Box<Window>, Palette, Option<Tty>),
}

impl Site {
    pub(crate) fn receivers(&self) -> Receivers {
        match self {
            Self::Console(_) => Receivers::Shared,
            Self::Window(..) => Receivers::Grabbed,
        }
    }
}

impl Surface {
    pub fn new(site: Site, palette: Palette) -> Result<Self, Error> {
        Ok(match site {
            Site::Console(vt) => {
                let taken = Taken::new(vt).map_err(cannot("take over the console"))?;
                Self::Console(Display::new(taken, palette).into())
            }
            Site::Window(window, _) => {
                Self::Window(window.into(), palette, Tty::open("/dev/tty0").ok())
            }
        })
    }

    pub fn tty(&self) -> &Tty {
        match self {
            Self::Console(display) => display.terminal.tty(),
            Self::Window(window, ..) => &window.tty,
        }
    }

    pub fn draw(&mut self, view: &View<'_>) -> Result<(), Error> {
        match self {
            Self::Console(display) => display.draw(view),
            Self::Window(window, palette, _) => window.draw(view, *palette),
        }
    }

    pub fn is_visible(&self) -> bool {
        let is_shown = match self {
            Self::Console(display) => display.terminal.is_visible(),
            Self::Window(..) => true,
        };
        is_shown && self.tty().is_in_front()
    }

    pub fn is_window(&self) -> bool {
        matches!(self, Self::Window(..))
    }

    /// What a key types by itself, if that is ASCII.
    pub fn letter(&self, key: u16) -> Option<char> {
        match self {
            Self::Console(_) => vt::letter(self.tty().as_fd(), key),
            Self::Window(.., Some(console)) => vt::letter(console.as_fd(), key),
            Self::Window(.., None) => us_letter(key),
        }
    }
}
