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
    /// While this is set, the task goes on even if the caller has gone.
    must_go_on: &'a Cell<bool>,
    pulse: f64,
}

/// Tells the module of something that it would have to undo, and when dropped that it need not.
pub struct Loan<'a>(&'a Channel);

impl<'a> Announced<'a> {
    pub fn new(
        local: Local,
        loan: Option<Loan<'a>>,
        channel: &'a Channel,
        must_go_on: &'a Cell<bool>,
    ) -> Self {
        Self {
            pulse: local.now(),
            local,
            _loan: loan,
            channel,
            must_go_on,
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

    fn listen(&mut self, sense: Sense<'_>) -> Result<(), Error> {
        self.local.listen(sense)
    }

    fn next(
        &mut self,
        screen: &Screen,
        escape: Escape,
        until: f64,
    ) -> Result<Option<Event>, Error> {
        loop {
            if self.now() >= self.pulse {
                self.channel.send(&Reply::Alive);
                self.pulse = self.now() + PULSE;
            }
            self.local.is_deaf = self.must_go_on.get() && !process::was_signalled();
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
    /// With 0, of the caller's own terminal. It waits until the module has noted the mode.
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
