//! A host that keeps what it is told.

use std::cell::{Cell, RefCell};

use mousedyn_flow::host::{Host, Level, Message, Place};
use mousedyn_flow::seat::{self, Seat, cannot};
use mousedyn_flow::store::Fault;
use rand::SeedableRng;
use rand::rngs::StdRng;
use zeroize::Zeroizing;

use super::seat::Desk;
use super::store::Memory;
use super::visitor::Visitor;

pub struct Program<'a> {
    pub store: &'a Memory,
    pub visitor: RefCell<Visitor>,
    pub name: &'a str,
    pub is_local: bool,
    pub place: Place,
    pub date: u64,
    pub seed: Cell<u64>,
    /// Messages, prompts and lines of the log, in order.
    pub said: RefCell<Vec<String>>,
}

impl Program<'_> {
    fn next_seed(&self) -> u64 {
        self.seed.replace(self.seed.get() + 1)
    }

    fn say(&self, line: String) {
        self.said.borrow_mut().push(line);
    }
}

impl Host for Program<'_> {
    fn place(&self) -> Result<Place, String> {
        self.is_local
            .then_some(self.place)
            .ok_or("this is ssh".to_owned())
    }

    fn seat(&self) -> Result<Box<dyn Seat + '_>, seat::Error> {
        let local = self.place().map_err(std::io::Error::other);
        local.map_err(cannot("use the console"))?;
        Ok(Box::new(Desk::new(
            &self.visitor,
            self.store,
            self.next_seed(),
        )))
    }

    fn date(&self) -> u64 {
        self.date
    }

    fn rng(&self) -> StdRng {
        StdRng::seed_from_u64(self.next_seed())
    }

    fn is_among(&self, names: &[String]) -> bool {
        names.iter().any(|name| name == self.name)
    }

    fn note_overdue(&self) -> Result<(), Fault> {
        self.say("overdue".to_owned());
        Ok(())
    }

    fn tell(&self, message: &Message<'_>) {
        self.say(match message {
            Message::Notice(notice, _) => format!("told of {} {:?}", notice.count, notice.what),
            Message::NoTask(why) => format!("told no task: {why}"),
            other => format!("told {other:?}"),
        });
    }

    fn ask_for_code(&self) -> Option<Zeroizing<String>> {
        self.store.assert_unlocked();
        self.say("asked for a code".to_owned());
        self.visitor.borrow_mut().codes.pop_front().map(Into::into)
    }

    fn log(&self, _: Level, line: &str) {
        self.say(format!("log {line}"));
    }
}
