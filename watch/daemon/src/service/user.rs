//! A user who is watched: their trust, what restores it, and the saving of what is learned.

use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;
use mousedyn_system::account::Account;
use mousedyn_system::logind::Session;

use super::log::{Priority, log};
use super::profiles::{Profiles, Stamp};
use super::status::{UserStatus, describe};
use crate::action::Action;
use crate::watcher::{Finding, Source, Watcher};

/// Seconds for which what was learned may wait to be written.
const SAVE_EVERY: f64 = 600.0;

pub struct WatchedUser {
    account: Account,
    watcher: Watcher,
    stamp: Stamp,
    /// When a session of theirs was last in front, or else when the watch over them began.
    seen: f64,
    /// The id of their session that was last seen locked.
    locked: Option<String>,
    /// The watcher's count of lessons at the last save, and the time of it.
    saved: (u64, f64),
    alarms: u32,
    last_alarm: Option<String>,
}

impl WatchedUser {
    pub fn load(
        account: Account,
        from: &Profiles,
        strictness: Strictness,
        now: f64,
    ) -> anyhow::Result<Self> {
        let stored = from.load(&account)?;
        let is_new = stored.is_none();
        let profile = stored.unwrap_or_default();
        if is_new {
            // So that `forget` has a file to remove, which is how we hear of it.
            from.save(&account, &profile)?;
        }
        log(Priority::Info, &format!("watching {}", account.name()));
        Ok(Self {
            watcher: Watcher::new(profile, strictness),
            stamp: from.stamp(&account),
            account,
            seen: now,
            locked: None,
            saved: (0, now),
            alarms: 0,
            last_alarm: None,
        })
    }

    pub fn account(&self) -> &Account {
        &self.account
    }

    /// Whether `teach` or `forget` has changed the file under us.
    pub fn is_stale(&self, profiles: &Profiles) -> bool {
        profiles.stamp(&self.account) != self.stamp
    }

    /// A session that was open already proves nothing: anyone can switch to it.
    pub fn is_new_login(&self, session: &Session) -> bool {
        session.began > self.seen
    }

    /// Takes note of their session in front. Only a login or an unlock restores trust. A lock
    /// does not, since the stranger may go on in another session that is still open.
    pub fn meet(&mut self, session: &Session, now: f64) {
        let is_unlock = !session.is_locked && self.locked.take_if(|id| *id == session.id).is_some();
        if is_unlock || self.is_new_login(session) {
            self.watcher.start_afresh();
        }
        if session.is_locked {
            self.locked = Some(session.id.clone());
        }
        self.seen = now.max(session.began);
    }

    pub fn runs_out_of_trust(&mut self, actions: &[(Kind, Action)]) -> bool {
        let is_learned = |watcher: &Watcher, source| watcher.profile().progress(source) == 1.0;
        let learning: Vec<_> = Source::all()
            .filter(|&s| !is_learned(&self.watcher, s))
            .collect();
        let mut findings = actions
            .iter()
            .map(|(kind, action)| self.watcher.observe(*kind, action));
        let has_run_out = findings.any(|finding| finding == Some(Finding::OutOfTrust));
        let name = self.account.name();
        for source in learning
            .into_iter()
            .filter(|&s| is_learned(&self.watcher, s))
        {
            log(
                Priority::Info,
                &format!("{name}: {source} learned, and judged from now on"),
            );
        }
        if has_run_out {
            let opinions = self.watcher.opinions();
            let reasons = opinions
                .iter()
                .map(|o| format!("{} {}", o.source, describe(o)));
            let reasons = reasons.collect::<Vec<_>>().join("; ");
            log(
                Priority::Warning,
                &format!("{name}: trust has run out: {reasons}"),
            );
        }
        has_run_out
    }

    /// `locked` is `None` while locking is off.
    pub fn note_alarm(&mut self, session: &Session, locked: Option<anyhow::Result<()>>) {
        let (priority, outcome) = match &locked {
            None => (
                Priority::Warning,
                "not locked, since locking is off".to_owned(),
            ),
            Some(Ok(())) => (Priority::Warning, "locked".to_owned()),
            Some(Err(error)) => (Priority::Critical, format!("NOT LOCKED: {error:#}")),
        };
        log(priority, &format!("{}: {outcome}", self.account.name()));
        if let Some(Ok(())) = locked {
            self.locked = Some(session.id.clone());
        }
        self.watcher.reprieve();
        self.alarms += 1;
        self.last_alarm = Some(outcome);
    }

    /// A full disk costs what was learned, and not the watch.
    pub fn save_if_due(&mut self, profiles: &Profiles, is_present: bool, now: f64) {
        let is_due = !is_present || now - self.saved.1 >= SAVE_EVERY;
        if !is_due || self.watcher.lessons() == self.saved.0 {
            return;
        }
        if let Err(error) = profiles.save(&self.account, self.watcher.profile()) {
            log(Priority::Error, &error.to_string());
        }
        self.stamp = profiles.stamp(&self.account);
        self.saved = (self.watcher.lessons(), now);
    }

    pub fn status(&self) -> UserStatus {
        UserStatus {
            alarms: self.alarms,
            last_alarm: self.last_alarm.clone(),
            ..UserStatus::new(self.account.name(), &self.watcher)
        }
    }
}
