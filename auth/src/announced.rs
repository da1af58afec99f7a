//! A seat of which the module is kept informed, so that it can step in if this process dies.

use std::cell::Cell;

use mousedyn_console::local::Local;
use mousedyn_flow::screen::{Escape, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Seat, Sense};
use mousedyn_protocol::Reply;

use crate::channel::Channel;
use crate::process;

/// Seconds between the signs of life that keep the module waiting.
const PULSE: f64 = 5.0;

pub struct Announced<'a> {
    // Dropped first, so that the console is back before the module hears so.
    local: Local,
    _loan: Option<Loan<'a>>,
    channel: &'a Channel,
    persistence: &'a Cell<Persistence>,
    pulse: f64,
}

/// Whether the task goes on when the caller has gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Persistence {
    Ends,
    /// It ends until the person has begun.
    GoesOnOnceBegun,
    GoesOn,
}

/// Tells the module of something that it would have to undo, and when dropped that it need not.
pub struct Loan<'a>(&'a Channel);

impl<'a> Announced<'a> {
    pub fn new(
        local: Local,
        loan: Option<Loan<'a>>,
        channel: &'a Channel,
        persistence: &'a Cell<Persistence>,
    ) -> Self {
        Self {
            pulse: local.now(),
            local,
            _loan: loan,
            channel,
            persistence,
        }
    }
}

impl Seat for Announced<'_> {
    fn now(&self) -> f64 {
        self.local.now()
    }

    fn devices(&self) -> Vec<Device> {
        self.local.devices()
    }

    fn may_be_hidden(&self) -> bool {
        self.local.may_be_hidden()
    }

    fn listen(&mut self, sense: Sense<'_>) -> Result<(), Error> {
        self.local.listen(sense)
    }

    fn next(
        &mut self,
        screen: &Screen,
        escape: Escape,
        until: f64,
    ) -> Result<Option<Event>, Error> {
        let has_begun = matches!(
            screen,
            Screen::Field { .. } | Screen::Pad { .. } | Screen::Phrase { .. }
        );
        if has_begun && self.persistence.get() == Persistence::GoesOnOnceBegun {
            self.persistence.set(Persistence::GoesOn);
        }
        loop {
            if self.now() >= self.pulse {
                self.channel.send(&Reply::Alive);
                self.pulse = self.now() + PULSE;
            }
            self.local.is_deaf =
                self.persistence.get() == Persistence::GoesOn && !process::was_signalled();
            let event = self.local.next(screen, escape, until.min(self.pulse))?;
            if event.is_some() || self.now() >= until {
                return Ok(event);
            }
        }
    }

    fn sleep(&mut self, until: f64) {
        self.local.sleep(until);
    }
}

impl<'a> Loan<'a> {
    /// Console 0 means the caller's terminal. It waits until the module has noted the mode.
    pub fn of_console(channel: &'a Channel, number: u8) -> Self {
        channel.ask(&Reply::Taking(number));
        Self(channel)
    }

    pub fn of_screen(channel: &'a Channel) -> Self {
        channel.send(&Reply::Borrowing);
        Self(channel)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.send(&Reply::Returned);
    }
}
