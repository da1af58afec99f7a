//! The real machine, as the flow's host.

use std::cell::{Cell, OnceCell, RefCell};
use std::os::fd::OwnedFd;

use mousedyn_console::local::Local;
use mousedyn_console::paint::Palette;
use mousedyn_console::surface::Site;
use mousedyn_console::vt::{Borrowed, Vt};
use mousedyn_console::window::{Proof, Window};
use mousedyn_console::{messages, wrap};
use mousedyn_flow::host::{Host, Level, Message, Place};
use mousedyn_flow::login::Asker;
use mousedyn_flow::prompt;
use mousedyn_flow::seat::{Error, Seat, cannot};
use mousedyn_flow::store::Fault;
use mousedyn_flow::task::stage::Stage;
use mousedyn_model::text::plain;
use mousedyn_pamd::doors::{self, Way};
use mousedyn_protocol::{PROMPT_SECONDS, Parties, Reply};
use mousedyn_system::account::{self, Account};
use mousedyn_system::clock;
use rand::rngs::StdRng;
use zeroize::Zeroizing;

use crate::announced::{Announced, Loan};
use crate::channel::Channel;
use crate::{overdue, place};

pub struct Machine<'a> {
    channel: &'a Channel,
    account: &'a Account,
    parties: &'a Parties,
    arguments: &'a [String],
    asker: Asker,
    /// Found once, since a greeter has left the screen by the time that the session opens.
    ground: OnceCell<Result<Place, String>>,
    /// How a terminal window has answered its challenge.
    proof: OnceCell<Option<Proof>>,
    /// Kept from the first screen to [`Self::leave`], so that the screen switches only once.
    spare: RefCell<Option<(Borrowed, Loan<'a>)>>,
    /// Messages that wait for the spare console.
    said: RefCell<Vec<String>>,
    must_go_on: Cell<bool>,
}

impl<'a> Machine<'a> {
    pub fn new(
        channel: &'a Channel,
        account: &'a Account,
        parties: &'a Parties,
        arguments: &'a [String],
        asker: Asker,
    ) -> Self {
        Self {
            channel,
            account,
            parties,
            arguments,
            asker,
            ground: OnceCell::new(),
            proof: OnceCell::new(),
            spare: RefCell::default(),
            said: RefCell::default(),
            must_go_on: Cell::new(false),
        }
    }

    /// Shows what is still to be said, and gives the screen back. Call it before each decision.
    pub fn leave(&self) {
        let said = self.said.take();
        if !said.is_empty() {
            self.on_stage(|stage| prompt::show(stage, said));
        }
        self.spare.take();
    }

    fn ground(&self) -> Result<Place, String> {
        let find = || place::find(self.channel, self.parties, self.account.uid());
        self.ground.get_or_init(find).clone()
    }

    fn is_on_spare(&self) -> bool {
        self.ground() == Ok(Place::Spare)
    }

    fn site(&self, hang_up: &OwnedFd) -> Result<(Site, Option<Loan<'a>>), Error> {
        let unusable =
            |why: String| cannot("use this machine's own screen")(std::io::Error::other(why));
        match self.ground().map_err(unusable)? {
            Place::Console => {
                let vt = Vt::find().map_err(|why| unusable(why.to_string()))?;
                let loan = Loan::of_console(self.channel, vt.number() as u8);
                Ok((Site::Console(vt), Some(loan)))
            }
            Place::Window => {
                let loan = Loan::of_console(self.channel, 0);
                let window = Window::open()?;
                let known = self.proof.get().copied().flatten();
                let proof = known.map_or_else(|| window.prove(hang_up), Ok);
                self.proof.get_or_init(|| proof.as_ref().ok().copied());
                Ok((Site::Window(window, proof?), Some(loan)))
            }
            Place::Spare => {
                let mut spare = self.spare.borrow_mut();
                let (borrowed, _) = match &mut *spare {
                    Some(spare) => spare,
                    none => {
                        let loan = Loan::of_screen(self.channel);
                        none.insert((Borrowed::new()?, loan))
                    }
                };
                Ok((Site::Console(borrowed.vt()?), None))
            }
        }
    }

    /// The service that a caller who is not root names is only a claim, and so is its own name.
    fn title(&self) -> String {
        let program = (self.asker != Asker::Root).then(|| self.channel.identity().ok());
        let program = program.flatten().map(|identity| identity.name);
        let program = program.as_ref().unwrap_or(&self.parties.service);
        format!("{} at {program}", self.account.name())
    }

    fn on_stage<T>(&self, act: impl FnOnce(&mut Stage<'_>) -> T) -> Option<T> {
        let mut seat = self.seat().ok()?;
        Some(act(&mut Stage::new(&mut *seat, self.rng())))
    }
}

impl Host for Machine<'_> {
    fn place(&self) -> Result<Place, String> {
        if let Some(None) = self.proof.get() {
            return Err("the challenge was not answered".to_owned());
        }
        let is_login = doors::way(&self.parties.service) == Some(Way::Login);
        Ok(match self.ground()? {
            // kmscon's terminal is no part of a session.
            Place::Window if is_login => Place::Console,
            place => place,
        })
    }

    fn seat(&self) -> Result<Box<dyn Seat + '_>, Error> {
        let hang_up = self.channel.hang_up().map_err(cannot("watch the login"))?;
        let (site, loan) = self.site(&hang_up)?;
        let local = Local::open(site, self.title(), Palette::Colours, Some(hang_up))?;
        let seat = Announced::new(local, loan, self.channel, &self.must_go_on);
        Ok(Box::new(seat))
    }

    /// Or a user's program could run up their count by hanging up at each try.
    fn note_try(&self, is_open: bool) {
        self.must_go_on.set(is_open && self.asker != Asker::Root);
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
        if self.asker == Asker::Rehearsal || !self.is_on_spare() {
            for line in wrap::for_conversation(&words) {
                self.channel.send(&Reply::Tell(line));
            }
        // Whoever has ended a task, or left it, needs no page that says so.
        } else if !matches!(message, Message::Stopped(_)) {
            self.said.borrow_mut().push(words);
        }
    }

    fn ask_for_code(&self) -> Option<Zeroizing<String>> {
        let typed = if self.is_on_spare() {
            let said = self.said.take();
            self.on_stage(|stage| prompt::code(stage, &said, PROMPT_SECONDS.into()))?
        } else if self.asker == Asker::Root {
            self.channel.ask(&Reply::Ask(messages::CODE_PROMPT.into()))
        } else {
            None
        };
        typed.filter(|typed| !typed.trim().is_empty())
    }

    fn log(&self, level: Level, line: &str) {
        let name = self.account.name();
        // The module's own lines name the service.
        let line = match self.asker {
            Asker::Root => format!("user {name}: {line}"),
            _ => format!("({}:auth) user {name}: {line}", self.parties.service),
        };
        self.channel.log(level, &line);
    }
}
