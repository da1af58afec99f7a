//! From kernel events to files, status and locks, with a made-up seat in place of logind.

use std::cell::RefCell;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::rc::Rc;

use mousedyn_model::recording::Row;
use mousedyn_system::account::Account;
use mousedyn_system::logind::Session;
use mousedyn_watch::simulate::{Worker, mouse, reports};
use mousedyn_watchd::service::{
    BATCH, Interpreter, Monitor, Now, Profiles, Sessions, Settings, UserStatus, Vouch,
};
use tempfile::TempDir;

use crate::watcher::LEARNED;
use crate::{owner, stranger};

#[derive(Default)]
struct Screen {
    session: Option<Session>,
    ignores_requests: bool,
    requests: u32,
    questions: u32,
    /// When mousedyn last admitted the user at a locker.
    passed: Option<f64>,
    has_held_match: bool,
}

struct MadeUpSeat(Rc<RefCell<Screen>>);

struct Machine {
    folder: TempDir,
    screen: Rc<RefCell<Screen>>,
    monitor: Monitor<MadeUpSeat>,
    now: f64,
    /// Seconds for which it has been suspended.
    slept: f64,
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
    fn new(users: &[&str], lock: bool) -> Self {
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

    fn that_knows_the_owner(lock: bool) -> Self {
        let machine = Self::new(&["root"], lock);
        machine.profiles().save(&root(), LEARNED.profile()).unwrap();
        machine
    }

    fn profiles(&self) -> Profiles {
        Profiles::open(self.folder.path()).unwrap()
    }

    fn show(&self, session: Option<Session>) {
        self.screen.borrow_mut().session = session;
    }

    fn time(&self) -> Now {
        Now {
            awake: self.now,
            since_boot: self.now + self.slept,
        }
    }

    /// Someone unlike the owner works until the next alarm, and no longer.
    fn raise_alarm(&mut self) {
        self.touch();
        let alarms = self.user("root").alarms;
        let is_raised = |sitting| {
            self.play_in_batches(&stranger().point(sitting, 6), usize::MAX);
            self.user("root").alarms > alarms
        };
        assert!((1..60).any(is_raised));
    }

    /// Whether the stored profile is any other than the one that it started with.
    fn has_learned(&self) -> bool {
        self.profiles().load(&root()).unwrap().unwrap() != *LEARNED.profile()
    }

    fn play(&mut self, rows: &[Row]) {
        self.play_in_batches(rows, 3);
    }

    fn play_in_batches(&mut self, rows: &[Row], size: usize) {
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
    fn type_at_once(&mut self) {
        self.play_in_batches(&owner().write(1, 500), usize::MAX);
    }

    /// Too little to be judged.
    fn touch(&mut self) {
        self.play(&owner().write(1, 2));
    }

    fn idle(&mut self, batches: u32) {
        for _ in 0..batches {
            self.now += BATCH;
            self.monitor.credit(&[], self.time());
        }
    }

    /// Lets a stranger work, and gives the trust that is left.
    fn doubt(&mut self) -> u8 {
        self.play(&stranger().point(1, 280));
        assert!(self.trust() < 100);
        self.trust()
    }

    fn user(&self, name: &str) -> UserStatus {
        let mut users = self.monitor.status(Vec::new()).users.into_iter();
        users.find(|user| user.name == name).unwrap()
    }

    fn trust(&self) -> u8 {
        self.user("root").trust.unwrap()
    }

    fn has_learned_keys(&self, name: &str) -> bool {
        self.user(name).sources.iter().any(|s| s.name == "keys")
    }

    fn status(&self) -> String {
        self.monitor.status(vec!["evil\x1b[2J".into()]).to_string()
    }

    /// Every file, once all that waited has been written.
    fn stored(&mut self) -> String {
        self.now += 1e6;
        self.idle(1);
        let files = std::fs::read_dir(self.folder.path()).unwrap();
        files
            .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
            .collect()
    }
}

fn session(is_locked: bool) -> Session {
    Session {
        id: "1".into(),
        uid: 0,
        began: 0.0,
        is_desktop: true,
        is_locked,
    }
}

fn other_session(began: f64, is_locked: bool) -> Option<Session> {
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

#[test]
fn the_owner_is_left_alone_and_a_stranger_is_locked_out_once() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.play(&owner().point(2, 400));
    assert_eq!(machine.screen.borrow().requests, 0);
    assert!(
        machine
            .status()
            .contains("root: trust 100 %\n  mouse: like the owner")
    );
    let is_doubted = |sitting| {
        machine.play(&stranger().point(sitting, 6));
        machine.status().contains("mouse: unlike the owner")
    };
    assert!((10..30).any(is_doubted));
    machine.play(&stranger().point(2, 400));
    assert_eq!(machine.screen.borrow().requests, 1);
    assert!(machine.status().contains("root's session is locked"));
    assert!(!machine.status().contains('\x1b'));
}

#[test]
fn until_locking_is_turned_on_an_alarm_is_only_noted() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.play(&stranger().point(1, 280));
    assert_eq!(machine.screen.borrow().requests, 0);
    assert!(
        machine
            .status()
            .contains("not locked, since locking is off")
    );
}

#[test]
fn a_lock_that_does_not_take_is_reported_and_asked_for_again() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.screen.borrow_mut().ignores_requests = true;
    machine.play(&stranger().point(1, 500));
    assert!(machine.screen.borrow().requests >= 2);
    assert!(machine.status().contains("NOT LOCKED: no answer"));
}

#[test]
fn input_counts_only_in_the_open_session_of_a_user_who_is_watched() {
    let mut unwatched = Machine::new(&["@no such group"], true);
    unwatched.play(&owner().write(1, 500));
    assert_eq!(unwatched.stored(), "");

    let mut machine = Machine::new(&["root"], true);
    machine.play(&owner().write(1, 3));
    let empty = machine.stored();
    for in_front in [None, Some(session(true))] {
        machine.show(in_front);
        machine.play(&owner().write(1, 500));
        assert_eq!(machine.stored(), empty);
    }
    machine.show(Some(session(false)));
    machine.play(&owner().write(1, 500));
    assert!(
        machine
            .status()
            .contains("learning, not yet protected\n  keys: ")
    );
    assert_ne!(machine.stored(), empty);
}

#[test]
fn a_user_has_a_status_before_there_is_any_input() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.show(None);
    machine.idle(1);
    assert!(machine.status().contains("mouse: learned"));
}

#[test]
fn each_of_two_users_has_their_own_trust_and_profile() {
    let mut machine = Machine::new(&["*"], false);
    machine.profiles().save(&root(), LEARNED.profile()).unwrap();
    let left = machine.doubt();
    machine.show(Some(Session {
        id: "2".into(),
        uid: Account::find("nobody").unwrap().uid(),
        began: machine.now + 0.1,
        ..session(false)
    }));
    machine.type_at_once();
    assert!(!machine.has_learned_keys("nobody"));
    machine.type_at_once();
    assert!(machine.has_learned_keys("nobody"));
    machine.show(Some(session(false)));
    machine.touch();
    assert_eq!(machine.trust(), left);
    assert!(!machine.has_learned_keys("root"));
}

#[test]
fn a_new_login_restores_trust() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.doubt();
    machine.show(other_session(machine.now + 0.1, false));
    machine.touch();
    assert_eq!(machine.trust(), 100);
}

#[test]
fn an_unlock_within_one_batch_restores_trust() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.doubt();
    machine.idle(100);
    machine.show(Some(session(true)));
    machine.idle(10);
    machine.show(Some(session(false)));
    machine.touch();
    assert_eq!(machine.trust(), 100);
}

#[test]
fn neither_switching_sessions_nor_waiting_restores_trust() {
    let mut machine = Machine::that_knows_the_owner(false);
    let left = machine.doubt();
    let others = [None, other_session(0.5, false), other_session(0.5, true)];
    for other in others {
        machine.show(other);
        machine.touch();
        machine.show(Some(session(false)));
        machine.touch();
        assert_eq!(machine.trust(), left);
    }
    machine.idle(1000);
    machine.touch();
    assert_eq!(machine.trust(), left);
}

#[test]
fn a_stranger_who_is_locked_out_stays_in_doubt_until_the_unlock() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.play(&stranger().point(1, 500));
    assert_eq!(machine.screen.borrow().requests, 1);
    machine.show(other_session(0.5, false));
    machine.touch();
    assert!(machine.trust() < 100);
    machine.show(Some(session(false)));
    machine.touch();
    assert_eq!(machine.trust(), 100);
}

#[test]
fn the_batch_that_may_hold_a_password_is_never_credited() {
    let logs_in: fn(&mut Machine) = |machine| machine.show(other_session(machine.now, false));
    let unlocks: fn(&mut Machine) = |machine| {
        machine.show(Some(session(true)));
        machine.idle(1);
        machine.show(Some(session(false)));
    };
    let wakes: fn(&mut Machine) = |machine| machine.slept += 3600.0;
    for returns in [logs_in, unlocks, wakes] {
        let mut machine = Machine::new(&["root"], true);
        machine.touch();
        returns(&mut machine);
        machine.type_at_once();
        assert!(!machine.has_learned_keys("root"));
        machine.type_at_once();
        assert!(machine.has_learned_keys("root"));
    }
}

#[test]
fn an_idle_seat_is_seldom_asked_and_a_locked_one_never() {
    let mut machine = Machine::new(&["root"], true);
    machine.idle(1000);
    assert!(machine.screen.borrow().questions < 250);
    machine.show(Some(session(true)));
    machine.idle(10);
    let questions = machine.screen.borrow().questions;
    machine.idle(1000);
    assert_eq!(machine.screen.borrow().questions, questions);
}

#[test]
fn a_damaged_profile_is_reported_and_kept_until_it_is_forgotten() {
    let mut machine = Machine::that_knows_the_owner(true);
    std::fs::write(machine.folder.path().join("root.toml"), "rubbish").unwrap();
    machine.play(&owner().write(1, 150));
    assert!(machine.status().contains("run `mousedyn-watch forget`"));
    assert_eq!(machine.stored(), "rubbish");
    for _ in 0..2 {
        machine.profiles().remove("root").unwrap();
        machine.touch();
        assert!(!machine.has_learned_keys("root"));
        machine.type_at_once();
        assert!(machine.has_learned_keys("root"));
    }
}

/// Two passwords with no letter in common leave the very same bytes, so neither can be read.
#[test]
fn a_password_cannot_be_read_from_anything_stored() {
    let left_behind = |password: &str, times| {
        let mut machine = Machine::new(&["root"], true);
        machine.play(&owner().type_in(1, &format!("{password} ").repeat(times)));
        (machine.stored(), machine.status())
    };
    let often = left_behind("hunter2", 40);
    assert_eq!(often, left_behind("plywas7", 40));
    assert!(often.1.contains("keys: "));
    // Typed only a few times, not even its length or its rhythm is stored.
    assert_eq!(left_behind("hunter2", 5), left_behind("qq", 3));
}

#[test]
fn a_quick_unlock_is_learned_and_saved_even_if_no_input_follows() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.raise_alarm();
    let before = machine.user("root").outlook.unwrap();
    machine.idle(4);
    machine.show(Some(session(false)));
    machine.idle(1);
    assert!(machine.has_learned());
    assert!(machine.user("root").outlook.unwrap().minutes_to_lock > before.minutes_to_lock);
    let status = machine.status();
    assert!(status.contains("the last: unlocked at once"), "{status}");
    assert!(status.contains("a stranger would last about"), "{status}");
}

#[test]
fn an_unlock_teaches_nothing_if_the_seat_may_have_changed_hands() {
    let waits: fn(&mut Machine) = |machine| machine.idle(15);
    let sleeps: fn(&mut Machine) = |machine| {
        machine.idle(1);
        machine.slept += 3600.0;
    };
    let opens_by_itself: fn(&mut Machine) = |_| {};
    let switches: fn(&mut Machine) = |machine| {
        machine.idle(1);
        machine.show(other_session(0.5, false));
        machine.idle(1);
    };
    for between in [waits, sleeps, switches, opens_by_itself] {
        let mut machine = Machine::that_knows_the_owner(true);
        machine.raise_alarm();
        between(&mut machine);
        machine.show(Some(session(false)));
        machine.touch();
        assert_eq!(machine.trust(), 100);
        machine.stored();
        assert!(!machine.has_learned());
    }
}

#[test]
fn a_match_at_a_locker_that_is_not_seen_is_an_unlock_once() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.screen.borrow_mut().ignores_requests = true;
    machine.screen.borrow_mut().passed = Some(0.5);
    machine.raise_alarm();
    machine.idle(3);
    assert!(machine.trust() < 100 && !machine.has_learned());
    machine.screen.borrow_mut().passed = Some(machine.now);
    // The password is in this batch.
    machine.play_in_batches(&owner().write(1, 150), usize::MAX);
    assert_eq!(machine.trust(), 100);
    assert!(machine.has_learned() && !machine.has_learned_keys("root"));
    machine.idle(30);
    machine.play(&Worker::new(3).point(1, 280));
    assert!(machine.trust() < 100);
}

#[test]
fn a_lock_ends_held_matches_even_if_it_fails_and_a_mere_log_line_does_not() {
    for lock in [true, false] {
        let mut machine = Machine::that_knows_the_owner(lock);
        machine.screen.borrow_mut().ignores_requests = true;
        machine.screen.borrow_mut().has_held_match = true;
        machine.raise_alarm();
        assert_eq!(machine.screen.borrow().has_held_match, !lock);
        machine.show(Some(session(true)));
        machine.idle(1);
        assert!(!machine.screen.borrow().has_held_match);
    }
}

#[test]
fn root_can_vouch_for_the_latest_alarm_and_for_no_other() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.idle(1);
    let quiet = machine.user("root").outlook.unwrap();
    machine.raise_alarm();
    machine.raise_alarm();
    machine.idle(200);
    let outlook = machine.user("root").outlook.unwrap();
    assert!(outlook.false_locks_in_40_hours > quiet.false_locks_in_40_hours);
    let offer = "10 min ago, run `sudo mousedyn-watch vouch root`";
    for (user, alarms, is_learned) in [("root", 1, false), ("nobody", 2, false), ("root", 2, true)]
    {
        let user = user.into();
        machine.monitor.vouch(&Vouch { user, alarms });
        machine.idle(1);
        assert_eq!(machine.has_learned(), is_learned);
        assert_eq!(machine.status().contains(offer), !is_learned);
    }
}

#[test]
fn an_unlock_that_is_seen_late_gives_whoever_comes_then_no_credit() {
    let trust_after = |batches| {
        let mut machine = Machine::that_knows_the_owner(true);
        machine.show(Some(session(true)));
        machine.touch();
        machine.show(Some(session(false)));
        machine.idle(batches);
        machine.play(&stranger().point(1, 40));
        machine.trust()
    };
    assert_eq!(trust_after(1), 100);
    assert!(trust_after(40) < 100);
}
