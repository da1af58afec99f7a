//! A host that keeps what it is told.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use mousedyn_flow::host::{Host, Level, Message, Place};
use mousedyn_flow::records::grants::{Grants, Moment};
use mousedyn_flow::seat::{self, Seat, cannot};
use mousedyn_flow::store::{Cause, Fault};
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
    pub uid: u32,
    pub is_local: bool,
    pub place: Place,
    pub surroundings: &'a Surroundings,
    pub date: u64,
    pub seed: Cell<u64>,
    /// Messages, prompts and lines of the log, in order.
    pub said: RefCell<Vec<String>>,
}

/// What the machine knows beside the store.
#[derive(Default)]
pub struct Surroundings {
    /// Whether a door other than the one in use enforces the task.
    pub is_enforcing: bool,
    pub session: Option<String>,
    pub is_remote_session: bool,
    pub serves_ssh: bool,
    pub has_caller_gone: bool,
    /// The screen at which the caller stops waiting.
    pub caller_goes_at: Option<&'static str>,
    pub boots: u32,
    /// Each uid's. They outlast a restart here, as they would in a /run that is kept.
    pub grants: RefCell<BTreeMap<u32, Grants>>,
    pub are_grants_unwritable: bool,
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
            self.place == Place::Window,
        )))
    }

    fn give_up_place(&self) {
        self.say("gave up the place".to_owned());
    }

    fn interrupt(&self) {
        self.say("interrupted the command".to_owned());
    }

    fn asking(&self) -> Option<String> {
        None
    }

    fn has_caller_gone(&self) -> bool {
        let has_seen = |name| self.visitor.borrow().screens.iter().any(|one| one == name);
        self.surroundings.has_caller_gone || self.surroundings.caller_goes_at.is_some_and(has_seen)
    }

    fn is_surely_local(&self) -> bool {
        !self.surroundings.serves_ssh
    }

    fn is_remote_session(&self) -> bool {
        self.surroundings.is_remote_session
    }

    fn session(&self) -> Option<String> {
        self.surroundings.session.clone()
    }

    fn is_enforcing(&self) -> bool {
        self.surroundings.is_enforcing
    }

    fn change_grants(&self, change: &mut dyn FnMut(&mut Grants, &Moment)) -> Result<(), Fault> {
        let mut all = self.surroundings.grants.borrow_mut();
        let mut grants = all.get(&self.uid).cloned().unwrap_or_default();
        let (boot, seconds) = (self.surroundings.boots.to_string(), self.date as f64);
        change(&mut grants, &Moment { boot, seconds });
        if self.surroundings.are_grants_unwritable {
            let (cause, text) = (Cause::Disk, "change_grants failed".to_owned());
            return Err(Fault { cause, text });
        }
        all.insert(self.uid, grants);
        Ok(())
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
