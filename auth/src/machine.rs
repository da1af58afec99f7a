//! The real machine, as the flow's host.

use std::cell::{Cell, OnceCell, RefCell, RefMut};

use mousedyn_console::local::Local;
use mousedyn_console::paint::Palette;
use mousedyn_console::{messages, wrap};
use mousedyn_flow::host::{Host, Level, Message, Place};
use mousedyn_flow::login::{Asker, Door};
use mousedyn_flow::prompt;
use mousedyn_flow::records::grants::{Grants, Moment};
use mousedyn_flow::seat::{Error, Seat, cannot};
use mousedyn_flow::store::Fault;
use mousedyn_flow::task::stage::{Stage, Stop};
use mousedyn_model::text::plain;
use mousedyn_pamd::doors::Way;
use mousedyn_protocol::{PROMPT_SECONDS, Parties, Reply};
use mousedyn_store::grants;
use mousedyn_system::account::Account;
use mousedyn_system::process::Process;
use mousedyn_system::{clock, ssh, unlocks};
use rand::rngs::StdRng;
use zeroize::Zeroizing;

use crate::announced::{Announced, Persistence};
use crate::caller::Caller;
use crate::channel::Channel;
use crate::foresight::Foresight;
use crate::ladder::Ladder;
use crate::{overdue, process};

/// Seconds after which a command asks for the code itself, since its user may be far from the screen.
const UNATTENDED: f64 = 20.0;

pub struct Machine<'a> {
    channel: &'a Channel,
    account: &'a Account,
    parties: &'a Parties,
    arguments: &'a [String],
    pub caller: Caller,
    /// Made when it is first needed, which for most people who are not enrolled is never.
    ladder: OnceCell<RefCell<Ladder<'a>>>,
    /// Messages that wait for the spare console.
    said: RefCell<Vec<String>>,
    persistence: Cell<Persistence>,
    foresight: Foresight,
}

impl<'a> Machine<'a> {
    pub fn new(
        channel: &'a Channel,
        account: &'a Account,
        parties: &'a Parties,
        arguments: &'a [String],
        caller: Caller,
        foresight: Foresight,
    ) -> Self {
        // systemd's commands wait only 25 seconds for polkit.
        let persistence = match (caller.asker, caller.way) {
            (Asker::Root, Some(Way::Polkit)) => Persistence::GoesOnOnceBegun,
            _ => Persistence::Ends,
        };
        Self {
            channel,
            account,
            parties,
            arguments,
            caller,
            ladder: OnceCell::new(),
            said: RefCell::default(),
            persistence: persistence.into(),
            foresight,
        }
    }

    /// Whether a name is the account's: as NSS spells it, or as the host did when it asked.
    pub fn is_account(&self, name: &str) -> bool {
        name == self.account.name() || name == self.parties.user
    }

    /// Shows what is still to be said.
    pub fn say_the_rest(&self) {
        let said = self.said.take();
        // A command has printed it too, and that is no reason to switch the screen.
        let is_due = || self.caller.door() != Door::Command || self.ladder().borrowed().is_some();
        if !said.is_empty() && is_due() {
            drop(self.on_stage(|stage| prompt::show(stage, said)));
        }
    }

    /// Says the rest, and gives the screen back. Call it before each decision.
    pub fn leave(&self) {
        self.say_the_rest();
        if let Some(ladder) = self.ladder.get() {
            ladder.borrow_mut().leave();
        }
    }

    /// Whether the spare console is on the screen, and can stay there after the verdict. While a
    /// locker forbids switching it cannot, since our switch back would race with its lifting that.
    pub fn can_linger(&self) -> bool {
        self.ladder()
            .borrowed()
            .is_some_and(|spare| !spare.is_locked_in)
    }

    fn ladder(&self) -> RefMut<'_, Ladder<'a>> {
        let new = || Ladder::new(self.channel, &self.caller).into();
        self.ladder.get_or_init(new).borrow_mut()
    }

    /// The service that a caller who is not root names is only a claim, and so is its own name.
    fn title(&self) -> String {
        let process = self.caller.process.as_ref();
        let process = process.filter(|_| self.caller.asker != Asker::Root);
        let program = process.map_or(&self.parties.service, |process| &process.name);
        format!("{} at {program}", self.account.name())
    }

    fn on_stage<T>(&self, act: impl FnOnce(&mut Stage<'_>) -> T) -> Result<T, Error> {
        Ok(act(&mut Stage::new(&mut *self.seat()?, self.rng())))
    }

    fn converse(&self, words: &str) {
        for line in wrap::for_conversation(words) {
            self.channel.send(&Reply::Tell(line));
        }
    }

    /// `Err` if the spare console cannot ask, and the caller must.
    fn ask_on_spare(&self) -> Result<Option<Zeroizing<String>>, ()> {
        self.ladder().is_on_spare().then_some(()).ok_or(())?;
        let said = self.said.take();
        let (is_command, patience) = (self.caller.door() == Door::Command, PROMPT_SECONDS.into());
        let first = if is_command { UNATTENDED } else { patience };
        let asked = self.on_stage(|stage| prompt::code(stage, &said, [first, patience]));
        let why = match asked.unwrap_or_else(|why| Err(why.into())) {
            Ok(typed) => return Ok(Some(typed)),
            Err(Stop::Interrupted) => {
                self.interrupt();
                return Ok(None);
            }
            Err(Stop::Escaped) => return Ok(None),
            Err(why) => why,
        };
        self.ladder().give_up(&why);
        // A command has printed them already.
        said.iter()
            .filter(|_| !is_command)
            .for_each(|words| self.converse(words));
        Err(())
    }

    /// Whether the task is on the console that controls the caller.
    fn is_on_own_console(&self) -> bool {
        let own = self
            .caller
            .process
            .as_ref()
            .and_then(|process| process.console);
        own.is_some() && own == self.ladder().console()
    }
}

impl Host for Machine<'_> {
    fn place(&self) -> Result<Place, String> {
        self.ladder().place()
    }

    fn seat(&self) -> Result<Box<dyn Seat + '_>, Error> {
        let hang_up = self.channel.hang_up().map_err(cannot("watch the login"))?;
        let (site, loan) = self.ladder().site(&hang_up)?;
        let local = Local::open(site, self.title(), Palette::Colours, Some(hang_up))?;
        let seat = Announced::new(local, loan, self.channel, &self.persistence);
        Ok(Box::new(seat))
    }

    fn give_up_place(&self) {
        self.ladder().give_up(&Error::Unanswered);
    }

    fn interrupt(&self) {
        let is_command = self.caller.door() == Door::Command;
        let is_own_terminal = self.is_on_own_console() || self.place() == Ok(Place::Window);
        match &self.caller.process {
            // A hang-up looks like Ctrl-C to the task.
            _ if !self.caller.is_parent || self.channel.has_hung_up() => {}
            _ if is_own_terminal && (is_command || self.caller.way.is_none()) => {
                process::interrupt(0)
            }
            Some(host) if self.caller.way == Some(Way::Terminal) => process::interrupt(host.pid),
            _ => {}
        }
    }

    fn asking(&self) -> Option<String> {
        self.caller.command()
    }

    fn has_caller_gone(&self) -> bool {
        self.channel.has_hung_up() || !self.caller.process.as_ref().is_some_and(Process::is_alive)
    }

    fn is_surely_local(&self) -> bool {
        self.is_on_own_console() || !ssh::is_served()
    }

    fn is_remote_session(&self) -> bool {
        self.caller.is_in_remote_session()
    }

    fn session(&self) -> Option<String> {
        self.caller.leader().as_ref().map(Process::identity)
    }

    fn is_enforcing(&self) -> bool {
        self.foresight.is_enforcing
    }

    fn change_grants(&self, change: &mut dyn FnMut(&mut Grants, &Moment)) -> Result<(), Fault> {
        let (boot, seconds) = (clock::boot().unwrap_or_default(), clock::since_boot());
        let change = |grants: &mut Grants| change(grants, &Moment { boot, seconds });
        Ok(grants::change(
            unlocks::HELD.as_ref(),
            self.account.uid(),
            change,
        )?)
    }

    /// Finishes a counted try even if a user's program hangs up, so that it cannot force failures.
    fn note_try(&self, is_open: bool) {
        if self.caller.asker != Asker::Root {
            self.persistence.set(match is_open {
                true => Persistence::GoesOn,
                false => Persistence::Ends,
            });
        }
    }

    fn date(&self) -> u64 {
        clock::date()
    }

    fn rng(&self) -> StdRng {
        rand::make_rng()
    }

    fn is_among(&self, names: &[String]) -> bool {
        let unknown = &self.foresight.unknown;
        for name in names.iter().filter(|name| unknown.contains(name)) {
            let line =
                format!("\"{name}\" in the settings is no user or group; run `mousedyn doctor`");
            self.log(Level::Error, &line);
        }
        self.foresight.is_among(names)
    }

    fn note_overdue(&self) -> Result<(), Fault> {
        Ok(overdue::note(self.parties, self.arguments)?)
    }

    /// Greeters and lockers drop what they are told, so it goes on the spare console.
    fn tell(&self, message: &Message<'_>) {
        // A greeter whose screen has not been away does not start afresh, unless this page makes it.
        let has_visit = || self.ladder().borrowed().is_some() || !self.said.borrow().is_empty();
        if matches!(message, Message::PasswordAgain) && !has_visit() {
            return;
        }
        let words = plain(&messages::words(message));
        let is_on_spare = self.caller.asker != Asker::Rehearsal && self.ladder().is_on_spare();
        if !is_on_spare || self.caller.door() == Door::Command {
            self.converse(&words);
        }
        // Whoever has ended a task, or left it, needs no page that says so.
        if is_on_spare && !matches!(message, Message::Stopped(_)) {
            self.said.borrow_mut().push(words);
        }
    }

    fn ask_for_code(&self) -> Option<Zeroizing<String>> {
        let ask_caller = |()| self.channel.ask(&Reply::Ask(messages::CODE_PROMPT.into()));
        let typed = self.ask_on_spare().unwrap_or_else(ask_caller);
        typed.filter(|typed| !typed.trim().is_empty())
    }

    fn log(&self, level: Level, line: &str) {
        let name = self.account.name();
        // The module's own lines name the service.
        let line = match self.caller.asker {
            Asker::Root => format!("user {name}: {line}"),
            _ => format!("({}:auth) user {name}: {line}", self.parties.service),
        };
        self.channel.log(level, &line);
    }
}
