//! The service's monitor, with a made-up seat in place of logind.

use std::cell::RefCell;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::rc::Rc;

use mousedyn_model::recording::Row;
use mousedyn_system::account::Account;
use mousedyn_system::logind::Session;
use mousedyn_tests::worker::{mouse, reports};
use mousedyn_watchd::service::{
    BATCH, Interpreter, Monitor, Now, Profiles, Sessions, Settings, UserStatus,
};
use tempfile::TempDir;

use crate::watcher::LEARNED;
use crate::{owner, stranger};

#[derive(Default)]
pub struct Screen {
    pub session: Option<Session>,
    pub ignores_requests: bool,
    pub requests: u32,
    pub questions: u32,
    /// When mousedyn last admitted the user at a locker.
    pub passed: Option<f64>,
    pub has_held_match: bool,
}

pub struct MadeUpSeat(Rc<RefCell<Screen>>);

pub struct Machine {
    pub folder: TempDir,
    pub screen: Rc<RefCell<Screen>>,
    pub monitor: Monitor<MadeUpSeat>,
    pub now: f64,
    /// Seconds for which it has been suspended.
    pub slept: f64,
}

impl Sessions for MadeUpSeat {
    fn in_front(&mut self) -> anyhow::Result<Option<Session>> {
        self.0.borrow_mut().questions += 1;
        Ok(self.0.borrow().session.clone())
    }

    fn lock(&mut self, _: &Session) -> anyhow::Result<()> {
        let mut screen = self.0.borrow_mut();
        screen.requests += 1;
        anyhow::ensure!(!screen.ignores_requests, "no answer");
        screen.session = Some(session(true));
        Ok(())
    }

    fn latest_unlock(&mut self, _: u32) -> Option<f64> {
        self.0.borrow().passed
    }

    fn end_held(&mut self, _: u32) -> anyhow::Result<()> {
        self.0.borrow_mut().has_held_match = false;
        Ok(())
    }
}

impl Machine {
    /// Root's desktop is in front: the one account that every machine has.
    pub fn new(users: &[&str], lock: bool) -> Self {
        let folder = private_folder();
        let screen = Rc::new(RefCell::new(Screen {
            session: Some(session(false)),
            ..Screen::default()
        }));
        let settings = Settings {
            users: users.iter().map(|&name| name.into()).collect(),
            lock,
            ..Settings::default()
        };
        let (seat, profiles) = (
            MadeUpSeat(screen.clone()),
            Profiles::open(folder.path()).unwrap(),
        );
        Self {
            monitor: Monitor::new(settings, seat, profiles),
            folder,
            screen,
            now: 1.0,
            slept: 0.0,
        }
    }

    pub fn that_knows_the_owner(lock: bool) -> Self {
        let machine = Self::new(&["root"], lock);
        machine.profiles().save(&root(), LEARNED.profile()).unwrap();
        machine
    }

    pub fn profiles(&self) -> Profiles {
        Profiles::open(self.folder.path()).unwrap()
    }

    pub fn show(&self, session: Option<Session>) {
        self.screen.borrow_mut().session = session;
    }

    fn time(&self) -> Now {
        Now {
            awake: self.now,
            since_boot: self.now + self.slept,
        }
    }

    /// Someone unlike the owner works until the next alarm, and no longer.
    pub fn raise_alarm(&mut self) {
        self.touch();
        let alarms = self.user("root").alarms;
        let is_raised = |sitting| {
            self.play_in_batches(&stranger().point(sitting, 6), usize::MAX);
            self.user("root").alarms > alarms
        };
        assert!((1..60).any(is_raised));
    }

    /// Whether the stored profile is any other than the one that it started with.
    pub fn has_learned(&self) -> bool {
        self.profiles().load(&root()).unwrap().unwrap() != *LEARNED.profile()
    }

    pub fn play(&mut self, rows: &[Row]) {
        self.play_in_batches(rows, 3);
    }

    pub fn play_in_batches(&mut self, rows: &[Row], size: usize) {
        let (mut interpreter, mut actions) = (Interpreter::new(mouse()), Vec::new());
        for event in reports(rows, self.now + self.slept) {
            interpreter.feed(event, &mut actions);
        }
        for batch in actions.chunks(size) {
            self.now = batch[batch.len() - 1].1.span().1 - self.slept;
            self.monitor.credit(batch, self.time());
        }
    }

    /// One batch, with enough in it to be learned if it is credited.
    pub fn type_at_once(&mut self) {
        self.play_in_batches(&owner().write(1, 500), usize::MAX);
    }

    /// Too little to be judged.
    pub fn touch(&mut self) {
        self.play(&owner().write(1, 2));
    }

    pub fn idle(&mut self, batches: u32) {
        for _ in 0..batches {
            self.now += BATCH;
            self.monitor.credit(&[], self.time());
        }
    }

    /// Lets a stranger work, and gives the trust that is left.
    pub fn doubt(&mut self) -> u8 {
        self.play(&stranger().point(1, 280));
        assert!(self.trust() < 100);
        self.trust()
    }

    pub fn user(&self, name: &str) -> UserStatus {
        let mut users = self.monitor.status(Vec::new()).users.into_iter();
        users.find(|user| user.name == name).unwrap()
    }

    pub fn trust(&self) -> u8 {
        self.user("root").trust.unwrap()
    }

    pub fn has_learned_keys(&self, name: &str) -> bool {
        self.user(name).sources.iter().any(|s| s.name == "keys")
    }

    pub fn status(&self) -> String {
        self.monitor.status(vec!["evil\x1b[2J".into()]).to_string()
    }

    /// Every file, once all that waited has been written.
    pub fn stored(&mut self) -> String {
        self.now += 1e6;
        self.idle(1);
        let files = std::fs::read_dir(self.folder.path()).unwrap();
        files
            .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
            .collect()
    }
}

pub fn session(is_locked: bool) -> Session {
    Session {
        id: "1".into(),
        uid: 0,
        began: 0.0,
        is_desktop: true,
        is_locked,
    }
}

pub fn other_session(began: f64, is_locked: bool) -> Option<Session> {
    Some(Session {
        id: "2".into(),
        began,
        ..session(is_locked)
    })
}

pub fn private_folder() -> TempDir {
    let mut folder = tempfile::Builder::new();
    let mode = Permissions::from_mode(0o700);
    folder.permissions(mode).tempdir().unwrap()
}

pub fn root() -> Account {
    Account::of(0).unwrap()
}
