//! A machine on which alice may be enrolled, and a login at it.

use std::cell::{Ref, RefCell};
use std::sync::LazyLock;

use mousedyn_flow::host::Place;
use mousedyn_flow::login::{Asker, Door, Login, Outcome};
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::{Cache, Enrollment, Sealable};
use mousedyn_flow::records::lineage::Lineage;
use mousedyn_flow::settings::Settings;
use mousedyn_flow::store::{Account, Cause, Fault, Store};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::{Journal, Sitting};
use mousedyn_model::task::ROUND;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::host::{Program, Surroundings};
use super::store::{Kept, Memory};
use super::visitor::{POINTER, Visitor};

/// Seeds of two people who move quite differently.
pub const OWNER: u64 = 1;
pub const STRANGER: u64 = 2;

static CACHE: LazyLock<Cache> = LazyLock::new(|| enrollment().train().unwrap());

pub struct World {
    pub store: Memory,
    pub codes: Vec<String>,
    pub account: Account<'static>,
    pub settings: Settings,
    pub settings_fault: Option<Fault>,
    pub is_audit: bool,
    pub is_local: bool,
    pub place: Place,
    pub asker: Asker,
    pub service: &'static str,
    pub door: Door,
    pub around: Surroundings,
    /// Whether the host says that the whole stack has succeeded.
    pub does_finish: bool,
    pub date: u64,
    logins: u64,
}

pub struct Visit {
    /// As it is logged.
    pub outcome: String,
    pub is_admitted: bool,
    pub has_session: bool,
    pub said: Vec<String>,
    pub visitor: Visitor,
}

pub fn enrollment() -> Enrollment {
    let mut rng = StdRng::seed_from_u64(0);
    let rounds = (0..8).map(|_| Person::new(OWNER).attempt(&mut rng, ROUND));
    Enrollment {
        device: Kind::Mouse,
        index: 0,
        name: Some(POINTER.to_owned()),
        speed: Kind::Mouse.usual_speed(),
        enrolled: 1,
        lineage: Lineage::default(),
        learning: None,
        journal: Sealable::Open(Journal::new(rounds.collect()).into()),
    }
}

impl World {
    /// Each password brings one try, so that a visit is one outcome.
    pub fn empty() -> Self {
        let one_try = [("max-tries".to_owned(), "1".to_owned())];
        Self {
            store: Memory::default(),
            codes: Vec::new(),
            account: Account {
                name: "alice",
                uid: 1000,
            },
            settings: Settings::default().overridden(&one_try).unwrap(),
            settings_fault: None,
            is_audit: false,
            is_local: true,
            place: Place::Console,
            asker: Asker::Root,
            service: "login",
            door: Door::Screen,
            around: Surroundings::default(),
            does_finish: true,
            date: 1_800_000_000,
            logins: 0,
        }
    }

    /// The owner has enrolled a mouse.
    pub fn new() -> Self {
        let (codes, shown) = Codes::issue(&mut StdRng::seed_from_u64(0));
        let mut world = Self::empty();
        world
            .store
            .add(world.account, &enrollment(), &CACHE, &codes)
            .unwrap();
        world.codes = shown.to_vec();
        world
    }

    pub fn visit(&mut self, visitor: Visitor) -> Visit {
        self.with(visitor, |login| {
            let outcome = login.authenticate();
            (outcome.to_string(), outcome.is_admitted(), Some(outcome))
        })
    }

    /// A session that opens with no authentication.
    pub fn resume(&mut self, visitor: Visitor) -> Visit {
        self.with(visitor, |_| (String::new(), false, None))
    }

    /// The host has got in without the second password.
    pub fn void_ticket(&mut self) {
        let does_finish = std::mem::replace(&mut self.does_finish, false);
        self.with(Visitor::new(OWNER), |login| {
            login.void_ticket();
            (String::new(), false, None)
        });
        self.does_finish = does_finish;
    }

    pub fn kept(&self) -> Ref<'_, Kept> {
        self.store.kept.borrow()
    }

    pub fn counted(&self) -> u32 {
        self.kept().tries.counted()
    }

    pub fn learned(&self) -> Option<usize> {
        self.mouse().train().unwrap().summary.learned
    }

    pub fn mouse(&self) -> Enrollment {
        self.kept().enrollments[&Kind::Mouse.into()].clone()
    }

    pub fn sittings(&self) -> Vec<Sitting> {
        match self.mouse().journal {
            Sealable::Open(journal) => journal.sittings().to_vec(),
            Sealable::Sealed(_) => panic!("it is sealed"),
        }
    }

    pub fn spoil(&self, call: &'static str, cause: Cause) {
        self.store.broken.borrow_mut().insert(call, cause);
    }

    /// Whether a code would let someone in. It is not spent.
    pub fn takes(&mut self, code: &str) -> bool {
        let (before, was_local) = (self.kept().clone(), self.is_local);
        self.is_local = false;
        let visit = self.visit(Visitor::new(STRANGER).typing(code));
        (*self.store.kept.borrow_mut(), self.is_local) = (before, was_local);
        visit.is_admitted
    }

    fn with(
        &mut self,
        visitor: Visitor,
        begin: impl FnOnce(&Login<'_>) -> (String, bool, Option<Outcome>),
    ) -> Visit {
        self.logins += 1;
        self.store.calls.set(0);
        let program = Program {
            store: &self.store,
            seed: (1000 * visitor.seed.unwrap_or(self.logins)).into(),
            visitor: RefCell::new(visitor),
            name: self.account.name,
            uid: self.account.uid,
            surroundings: &self.around,
            is_local: self.is_local,
            place: self.place,
            date: self.date,
            said: RefCell::default(),
        };
        let login = Login {
            host: &program,
            store: &self.store,
            account: self.account,
            settings: &self.settings,
            settings_fault: self.settings_fault.as_ref(),
            is_audit: self.is_audit,
            asker: self.asker,
            service: self.service,
            door: self.door,
        };
        let (outcome, is_admitted, ended) = begin(&login);
        let finish = || ended.map_or_else(|| login.resume(), |ended| login.finish(ended));
        let has_session = self.does_finish && finish().is_ok();
        Visit {
            outcome,
            is_admitted,
            has_session,
            said: program.said.take(),
            visitor: program.visitor.into_inner(),
        }
    }
}

impl Visit {
    pub fn heard(&self, words: &str) -> bool {
        self.said.iter().any(|line| line.contains(words))
    }

    pub fn saw(&self, screen: &str) -> bool {
        self.visitor.screens.iter().any(|seen| seen == screen)
    }
}
