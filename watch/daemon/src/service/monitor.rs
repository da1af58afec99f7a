//! Credits input to the user at the seat, and acts when their trust runs out.

use std::collections::BTreeMap;

use anyhow::Context;
use mousedyn_model::device::Kind;
use mousedyn_system::account::Account;
use mousedyn_system::logind::Session;

use super::log::{Priority, Trouble, log};
use super::profiles::Profiles;
use super::sessions::Sessions;
use super::settings::Settings;
use super::status::Status;
use super::user::WatchedUser;
use crate::action::Action;

/// After this many seconds without input, logind is asked only once in `SELDOM` seconds.
const GAP: f64 = 60.0;
const SELDOM: f64 = 15.0;

pub struct Monitor<S> {
    settings: Settings,
    sessions: S,
    profiles: Profiles,
    users: BTreeMap<u32, WatchedUser>,
    /// The watched and unlocked session that was in front when we last asked.
    present: Option<Session>,
    /// When we last asked, and when a batch last had input.
    asked: Option<f64>,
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
            asked: None,
            heard: 0.0,
            latest: None,
            note: String::new(),
            trouble: Trouble::default(),
        }
    }

    /// Takes the actions since the last call. They count only if the same session was open
    /// before and after them, so nothing typed at a login prompt or a lock screen does.
    ///
    /// `now` is on the monotonic clock.
    pub fn credit(&mut self, actions: &[(Kind, Action)], now: f64) {
        let count = self.users.len();
        self.users.retain(|_, user| !user.is_stale(&self.profiles));
        if self.asked.is_none() || self.users.len() < count {
            self.admit_named(now);
        }
        if !actions.is_empty() {
            self.heard = now;
        }
        if self.is_time_to_ask(!actions.is_empty(), now) {
            self.asked = Some(now);
            let noted = self
                .attend(actions, now)
                .map_err(|e| format!("cannot watch: {e:#}"));
            self.trouble.note(noted.clone().err());
            self.note = noted.unwrap_or_else(|error| error);
        }
        let present = self.present.as_ref().map(|session| session.uid);
        for (&uid, user) in &mut self.users {
            user.save_if_due(&self.profiles, present == Some(uid), now);
        }
    }

    pub fn status(&self, devices: Vec<String>) -> Status {
        Status {
            lock: self.settings.lock,
            seat: self.note.clone(),
            devices,
            users: self.users.values().map(WatchedUser::status).collect(),
        }
    }

    /// An open session is asked after even without input, since it may lock by itself.
    fn is_time_to_ask(&self, has_input: bool, now: f64) -> bool {
        self.asked.is_none_or(|asked| {
            let is_due = now - self.heard < GAP || now - asked >= SELDOM;
            has_input || self.present.is_some() && is_due
        })
    }

    /// Says what became of the actions.
    fn attend(&mut self, actions: &[(Kind, Action)], now: f64) -> anyhow::Result<String> {
        // In a gap, and above all in suspend, the screen may have locked unseen.
        let follows_gap = self.follows_gap(actions);
        let before = self.present.take().filter(|_| !follows_gap);
        let Some(session) = self.sessions.in_front()? else {
            return Ok("no user's session is in front".to_owned());
        };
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
                same.map_or_else(|| self.load(account, now), Ok)?
            }
        };
        let user = self.users.entry(session.uid).or_insert(user);
        user.meet(&session, now);
        if session.is_locked {
            return Ok(format!("{}'s session is locked", user.account().name()));
        }
        self.present = Some(session.clone());
        if before == self.present && user.runs_out_of_trust(actions) {
            let locked = self.settings.lock.then(|| self.sessions.lock(&session));
            let is_locked = matches!(locked, Some(Ok(())));
            user.note_alarm(&session, locked);
            if is_locked {
                self.present = None;
                return Ok(format!("{}'s session is locked", user.account().name()));
            }
        }
        Ok(format!("watching {}", user.account().name()))
    }

    /// It may lie within them: a stroke is known to be over only when the next begins.
    fn follows_gap(&mut self, actions: &[(Kind, Action)]) -> bool {
        let mut follows_gap = false;
        for (start, end) in actions.iter().map(|(_, action)| action.span()) {
            let latest = self.latest.unwrap_or(start);
            follows_gap |= start - latest >= GAP;
            self.latest = Some(latest.max(end));
        }
        follows_gap
    }

    /// Those named outright have a status before they sit down. A group may be too large for that.
    fn admit_named(&mut self, now: f64) {
        let names = self.settings.users.iter();
        let names = names.filter(|name| *name != "*" && !name.starts_with('@'));
        for account in names.filter_map(|name| Account::find(name).ok()) {
            let uid = account.uid();
            if !self.users.contains_key(&uid) {
                match self.load(account, now) {
                    Ok(user) => drop(self.users.insert(uid, user)),
                    Err(error) => log(Priority::Error, &format!("{error:#}")),
                }
            }
        }
    }

    fn load(&self, account: Account, now: f64) -> anyhow::Result<WatchedUser> {
        WatchedUser::load(account, &self.profiles, self.settings.strictness, now)
    }
}
