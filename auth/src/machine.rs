//! The real machine, as the flow's host.

use mousedyn_console::local::Local;
use mousedyn_console::messages;
use mousedyn_console::paint::Palette;
use mousedyn_console::vt::Vt;
use mousedyn_console::wrap;
use mousedyn_flow::host::{Host, Level, Message};
use mousedyn_flow::screen::{Escape, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Seat, Sense, cannot};
use mousedyn_flow::store::Fault;
use mousedyn_model::text::plain;
use mousedyn_protocol::{Parties, Reply};
use mousedyn_system::account::{self, Account};
use mousedyn_system::clock;
use rand::rngs::StdRng;
use zeroize::Zeroizing;

use crate::channel::Channel;
use crate::overdue;

/// Seconds between the signs of life that keep the module waiting.
const PULSE: f64 = 5.0;

pub struct Machine<'a> {
    pub channel: &'a Channel,
    pub account: &'a Account,
    pub parties: &'a Parties,
    pub arguments: &'a [String],
}

/// The console, with the module kept informed so that it can step in if this process dies.
struct Announced<'a> {
    // Dropped first, so that the console is back before the module hears so.
    local: Local,
    loan: Loan<'a>,
    pulse: f64,
}

struct Loan<'a>(&'a Channel);

impl Host for Machine<'_> {
    fn check_local(&self) -> Result<(), String> {
        Vt::find().map(drop).map_err(|why| why.to_string())
    }

    fn seat(&self) -> Result<Box<dyn Seat + '_>, Error> {
        let vt = Vt::find().map_err(std::io::Error::other);
        let vt = vt.map_err(cannot("use this machine's own console"))?;
        let hang_up = self.channel.hang_up().map_err(cannot("watch the login"))?;
        self.channel.ask(&Reply::Taking(vt.number() as u8));
        let loan = Loan(self.channel);
        let title = format!("{} at {}", self.account.name(), self.parties.service);
        let local = Local::open(vt, title, Palette::Colours, Some(hang_up))?;
        let pulse = clock::now();
        Ok(Box::new(Announced { local, loan, pulse }))
    }

    fn date(&self) -> u64 {
        clock::date()
    }

    fn rng(&self) -> StdRng {
        rand::make_rng()
    }

    fn is_among(&self, names: &[String]) -> bool {
        for name in account::unknown(names) {
            let line =
                format!("\"{name}\" in the settings is no user or group; run `mousedyn doctor`");
            self.log(Level::Error, &line);
        }
        self.account.is_meant(names)
    }

    fn note_overdue(&self) -> Result<(), Fault> {
        Ok(overdue::note(self.parties, self.arguments)?)
    }

    fn tell(&self, message: &Message<'_>) {
        let words = plain(&messages::words(message));
        for line in wrap::for_conversation(&words) {
            self.channel.send(&Reply::Tell(line));
        }
    }

    fn ask_for_code(&self) -> Option<Zeroizing<String>> {
        let typed = self.channel.ask(&Reply::Ask(messages::CODE_PROMPT.into()));
        typed.filter(|typed| !typed.trim().is_empty())
    }

    fn log(&self, level: Level, line: &str) {
        let line = format!("user {}: {line}", self.account.name());
        self.channel.log(level, &line);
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
                self.loan.0.send(&Reply::Alive);
                self.pulse = self.now() + PULSE;
            }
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

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.send(&Reply::Returned);
    }
}
