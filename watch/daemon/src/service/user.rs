//! A user who is watched: their trust, what restores it, and the saving of what is learned.

use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;
use mousedyn_system::account::Account;
use mousedyn_system::logind::Session;

use super::log::{Priority, log};
use super::now::Now;
use super::profiles::{Profiles, Stamp};
use super::status::{SourceStatus, UserStatus, rounded};
use crate::action::Action;
use crate::watcher::{Source, Watcher};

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
    /// Whether a desktop that the watch locked has not been found locked since.
    is_lock_fresh: bool,
    /// When they last unlocked or logged in, or else when the watch began, in seconds since boot.
    admitted: f64,
    saved: Save,
    alarms: u32,
    last_alarm: Option<String>,
}

struct Save {
    /// The watcher's count of lessons at that time.
    lessons: u64,
    time: f64,
}

impl WatchedUser {
    pub fn load(
        account: Account,
        from: &Profiles,
        strictness: Strictness,
        now: Now,
    ) -> anyhow::Result<Self> {
        let stored = from.load(&account)?;
        let is_new = stored.is_none();
        let profile = stored.unwrap_or_default();
        if is_new {
            // The service hears of `forget` by the file's removal, so there must be a file.
            from.save(&account, &profile)?;
        }
        log(Priority::Info, &format!("watching {}", account.name()));
        Ok(Self {
            watcher: Watcher::new(profile, strictness),
            stamp: from.stamp(&account),
            account,
            seen: now.awake,
            locked: None,
            is_lock_fresh: false,
            admitted: now.since_boot,
            saved: Save {
                lessons: 0,
                time: now.awake,
            },
            alarms: 0,
            last_alarm: None,
        })
    }

    pub fn account(&self) -> &Account {
        &self.account
    }

    /// Whether `teach` or `forget` has changed the profile's file.
    pub fn is_stale(&self, profiles: &Profiles) -> bool {
        profiles.stamp(&self.account) != self.stamp
    }

    /// A session that was open already proves nothing: anyone can switch to it.
    pub fn is_new_login(&self, session: &Session) -> bool {
        session.began > self.seen
    }

    pub fn was_locked(&self, session: &Session) -> bool {
        self.locked.as_ref() == Some(&session.id)
    }

    pub fn awaits_unlock(&self, now: Now) -> bool {
        self.watcher.awaits_unlock(now.since_boot)
    }

    /// Takes note of their session in front, and says whether they have just authenticated.
    /// `passed` is when mousedyn last admitted them at a locker.
    ///
    /// Only a login or an unlock restores trust. A lock does not, since the stranger may go on in
    /// another session that is still open.
    pub fn meet(&mut self, session: &Session, passed: Option<f64>, now: Now) -> bool {
        let is_login = self.is_new_login(session);
        self.seen = now.awake.max(session.began);
        if is_login {
            self.watcher.log_in(now.since_boot);
        }
        let is_lock_fresh = std::mem::take(&mut self.is_lock_fresh);
        if session.is_locked {
            self.locked = Some(session.id.clone());
            return is_login;
        }
        let has_opened = self.locked.take_if(|id| *id == session.id).is_some();
        let passed = passed.filter(|&time| time > self.admitted);
        if has_opened && is_lock_fresh && passed.is_none() {
            // This is too soon for a password. A locker with a grace period opens to any motion.
            self.watcher.interrupt();
        }
        let unlock = passed.or(has_opened.then_some(now.since_boot));
        if let Some(time) = unlock {
            self.admitted = now.since_boot.max(time);
            if self.watcher.unlock(time) {
                self.note_false_alarm("unlocked at once");
            }
        }
        is_login || unlock.is_some()
    }

    /// The seat may have changed hands.
    pub fn interrupt(&mut self) {
        self.watcher.interrupt();
    }

    /// Learns from the latest alarm, if it is still the one with this number.
    pub fn vouch(&mut self, alarms: u32) {
        if alarms == self.alarms && self.watcher.vouch() {
            self.note_false_alarm("vouched for");
        }
    }

    pub fn runs_out_of_trust(&mut self, actions: &[(Kind, Action)]) -> bool {
        let known: Vec<_> = self.watcher.profile().learned().collect();
        let observe = |(kind, action): &(Kind, Action)| self.watcher.observe(*kind, action);
        let has_run_out = actions.iter().any(observe);
        let name = self.account.name();
        let learned = self.watcher.profile().learned();
        for source in learned.filter(|source| !known.contains(source)) {
            log(
                Priority::Info,
                &format!("{name}: {source} learned, and judged from now on"),
            );
        }
        if has_run_out {
            let reason = |source| Some(format!("{source} {}", self.watcher.opinion(source)?));
            let reasons = Vec::from_iter(Source::all().filter_map(reason)).join("; ");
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
            self.is_lock_fresh = session.is_desktop;
        }
        self.watcher.raise_alarm();
        self.alarms += 1;
        self.last_alarm = Some(outcome);
    }

    /// A full disk costs what was learned, and not the watch.
    pub fn save_if_due(&mut self, profiles: &Profiles, is_present: bool, now: Now) {
        let (lessons, time) = (self.watcher.lessons(), now.awake);
        let is_due = !is_present || time - self.saved.time >= SAVE_EVERY;
        if !is_due || lessons == self.saved.lessons {
            return;
        }
        if let Err(error) = profiles.save(&self.account, self.watcher.profile()) {
            log(Priority::Error, &error.to_string());
        }
        self.stamp = profiles.stamp(&self.account);
        self.saved = Save { lessons, time };
    }

    pub fn status(&self, now: Now) -> UserStatus {
        let (watcher, can_judge) = (&self.watcher, self.watcher.profile().can_judge());
        let minutes_since = |time| ((now.since_boot - time) / 60.0) as u32;
        let sources = Source::all().filter_map(|source| SourceStatus::of(source, watcher));
        UserStatus {
            name: self.account.name().to_owned(),
            trust: can_judge.then(|| (100.0 * watcher.trust().level()).round() as u8),
            alarms: self.alarms,
            last_alarm: self.last_alarm.clone(),
            minutes_since_alarm: watcher.alarm_time().map(minutes_since),
            outlook: can_judge.then(|| rounded(watcher.outlook())),
            sources: sources.collect(),
        }
    }

    fn note_false_alarm(&mut self, proof: &str) {
        let outcome = format!("{proof}, so the doubted input was learned");
        let name = self.account.name();
        log(Priority::Info, &format!("{name}: {outcome}"));
        self.last_alarm = Some(outcome);
        // The owner has paid for this lesson, so a restart must not lose it.
        self.saved.time = f64::MIN;
    }
}
