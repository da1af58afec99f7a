//! Credits input to the user at the seat, and acts when their trust runs out.

use std::collections::BTreeMap;

use anyhow::Context;
use mousedyn_model::device::Kind;
use mousedyn_system::account::Account;
use mousedyn_system::logind::Session;

use super::log::{Priority, Trouble, log};
use super::now::Now;
use super::profiles::Profiles;
use super::sessions::Sessions;
use super::settings::Settings;
use super::status::Status;
use super::user::WatchedUser;
use super::vouch::Vouch;
use crate::action::Action;
use crate::watcher::PAUSE;

/// In a pause, logind is asked only once in this many seconds.
const SELDOM: f64 = 15.0;

pub struct Monitor<S> {
    settings: Settings,
    sessions: S,
    profiles: Profiles,
    users: BTreeMap<u32, WatchedUser>,
    /// The watched and unlocked session that was in front when logind was last asked.
    present: Option<Session>,
    /// The id of the latest session to be in front, whether watched, locked or neither.
    front: Option<String>,
    now: Now,
    /// When logind was last asked, on the monotonic clock.
    asked: Option<f64>,
    /// When a batch last had input, on the monotonic clock.
    heard: f64,
    /// When the latest action ended, by the devices' clock, which counts suspend.
    latest: Option<f64>,
    note: String,
    trouble: Trouble,
}

impl<S: Sessions> Monitor<S> {
    pub fn new(settings: Settings, sessions: S, profiles: Profiles) -> Self {
        Self {
            settings,
            sessions,
            profiles,
            users: BTreeMap::new(),
            present: None,
            front: None,
            now: Now::default(),
            asked: None,
            heard: 0.0,
            latest: None,
            note: String::new(),
            trouble: Trouble::default(),
        }
    }

    /// Takes the actions since the last call. They count only if the same session was open
    /// before and after them, so nothing typed at a login prompt or a lock screen does.
    pub fn credit(&mut self, actions: &[(Kind, Action)], now: Now) {
        self.now = now;
        let count = self.users.len();
        self.users.retain(|_, user| !user.is_stale(&self.profiles));
        if self.asked.is_none() || self.users.len() < count {
            self.admit_named();
        }
        if !actions.is_empty() {
            self.heard = now.awake;
        }
        if self.is_time_to_ask(!actions.is_empty()) {
            self.asked = Some(now.awake);
            let noted = self
                .attend(actions)
                .map_err(|e| format!("cannot watch: {e:#}"));
            self.trouble.note(noted.clone().err());
            self.note = noted.unwrap_or_else(|error| error);
        }
        let present = self.present.as_ref().map(|session| session.uid);
        for (&uid, user) in &mut self.users {
            user.save_if_due(&self.profiles, present == Some(uid), now);
        }
    }

    pub fn vouch(&mut self, vouch: &Vouch) {
        let mut users = self.users.values_mut();
        if let Some(user) = users.find(|user| user.account().name() == vouch.user) {
            user.vouch(vouch.alarms);
        }
    }

    pub fn status(&self, devices: Vec<String>) -> Status {
        Status {
            lock: self.settings.lock,
            seat: self.note.clone(),
            devices,
            users: self
                .users
                .values()
                .map(|user| user.status(self.now))
                .collect(),
        }
    }

    /// An open session is asked after even without input, since it may lock by itself. So is one
    /// whose unlock would still be a quick one.
    fn is_time_to_ask(&self, has_input: bool) -> bool {
        let awaits_unlock = self.users.values().any(|user| user.awaits_unlock(self.now));
        let now = self.now.awake;
        self.asked.is_none_or(|asked| {
            let is_due = now - self.heard < PAUSE || now - asked >= SELDOM;
            has_input || awaits_unlock || self.present.is_some() && is_due
        })
    }

    /// Says what became of the actions.
    fn attend(&mut self, actions: &[(Kind, Action)]) -> anyhow::Result<String> {
        // In a gap, and above all in suspend, the screen may have locked unseen.
        let follows_gap = self.follows_gap(actions);
        let before = self.present.take().filter(|_| !follows_gap);
        let Some(session) = self.sessions.in_front()? else {
            return Ok("no user's session is in front".to_owned());
        };
        if self.front.replace(session.id.clone()).as_ref() != Some(&session.id) {
            self.users.values_mut().for_each(WatchedUser::interrupt);
        }
        let known = self.users.remove(&session.uid);
        let user = match known {
            Some(user) if !user.is_new_login(&session) => user,
            _ => {
                let account =
                    Account::of(session.uid).with_context(|| format!("uid {}", session.uid))?;
                let name = account.name();
                let is_named = account.look_among(&self.settings.users);
                if !is_named.with_context(|| format!("the groups of {name}"))? {
                    return Ok(format!("{name} is in front, and is not watched"));
                }
                let same = known.filter(|user| *user.account() == account);
                same.map_or_else(|| self.load(account), Ok)?
            }
        };
        let user = self.users.entry(session.uid).or_insert(user);
        let was_locked = user.was_locked(&session);
        let passed = self.sessions.latest_unlock(session.uid);
        let has_authenticated = user.meet(&session, passed, self.now);
        if follows_gap {
            // A login or an unlock that is seen only now may be long past, and earns no credit.
            user.interrupt();
        }
        if session.is_locked {
            if !was_locked {
                end_held(&mut self.sessions, session.uid);
            }
            return Ok(format!("{}'s session is locked", user.account().name()));
        }
        self.present = Some(session.clone());
        if before == self.present && !has_authenticated && user.runs_out_of_trust(actions) {
            let locked = self.settings.lock.then(|| {
                // First, since the lock may fail or be slow.
                end_held(&mut self.sessions, session.uid);
                self.sessions.lock(&session)
            });
            let is_locked = matches!(locked, Some(Ok(())));
            user.note_alarm(&session, locked);
            if is_locked {
                self.present = None;
                return Ok(format!("{}'s session is locked", user.account().name()));
            }
        }
        Ok(format!("watching {}", user.account().name()))
    }

    /// The gap may lie within the actions: a stroke is known to be over only when the next begins.
    fn follows_gap(&mut self, actions: &[(Kind, Action)]) -> bool {
        let mut follows_gap = false;
        for (start, end) in actions.iter().map(|(_, action)| action.span()) {
            let latest = self.latest.unwrap_or(start);
            follows_gap |= start - latest >= PAUSE;
            self.latest = Some(latest.max(end));
        }
        follows_gap
    }

    /// Users who are named outright have a status before they sit down. A group may be too large for that.
    fn admit_named(&mut self) {
        let names = self.settings.users.iter();
        let names = names.filter(|name| *name != "*" && !name.starts_with('@'));
        for account in names.filter_map(|name| Account::find(name).ok()) {
            let uid = account.uid();
            if !self.users.contains_key(&uid) {
                match self.load(account) {
                    Ok(user) => drop(self.users.insert(uid, user)),
                    Err(error) => log(Priority::Error, &format!("{error:#}")),
                }
            }
        }
    }

    fn load(&self, account: Account) -> anyhow::Result<WatchedUser> {
        WatchedUser::load(account, &self.profiles, self.settings.strictness, self.now)
    }
}

/// A failure is only logged, since it must not keep the screen from locking.
fn end_held(sessions: &mut impl Sessions, uid: u32) {
    if let Err(error) = sessions.end_held(uid) {
        log(Priority::Critical, &format!("{error:#}"));
    }
}
