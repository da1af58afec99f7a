//! What waits until the whole authentication has succeeded: clearing, learning and enrolling.

use std::path::Path;

use mousedyn_console::seat::Key;
use mousedyn_console::view::{Page, Tone};
use mousedyn_model::text::{count, duration, plain};
use mousedyn_store::codes::Codes;
use mousedyn_store::profile::Trained;
use mousedyn_store::settings::Settings;
use mousedyn_store::{Store, User};
use mousedyn_system::account::Account;

use crate::enroll::{self, Error, Plan, ROUNDS};
use crate::greeting::{Templates, additions};
use crate::host::{Host, Level};
use crate::login::Outcome;
use crate::stage::{Stage, Stop, fresh_rng};

/// Seconds for copying the recovery codes by hand.
const WRITING: f64 = 1800.0;

/// What one authentication found. It is used once, and for that user only.
pub struct Record {
    pub account: Account,
    pub outcome: Outcome,
    pub settings: Settings,
    pub is_audit: bool,
}

/// The user must enroll, and has not.
#[derive(Debug, PartialEq, Eq)]
pub struct MustEnroll;

struct After<'a> {
    host: &'a dyn Host,
    record: &'a Record,
    store: &'a Path,
}

impl Record {
    pub fn finish(self, host: &dyn Host, store: &Path) -> Result<(), MustEnroll> {
        let record = &self;
        let after = After {
            host,
            record,
            store,
        };
        match &self.outcome {
            Outcome::NotEnrolled => return after.first_enrollment(),
            Outcome::Matched(_) if self.is_audit => after.report(after.first_codes()),
            Outcome::Matched(_) | Outcome::Recovered { .. } => after.report(after.welcome()),
            // Another module let them in, which says nothing of who made the failed tries.
            _ => {}
        }
        Ok(())
    }
}

impl After<'_> {
    fn welcome(&self) -> Result<(), Error> {
        let store = Store::open(self.store)?;
        let Some(user) = store.user(self.record.account.name())? else {
            return Ok(());
        };
        if let (failures @ 1.., latest) = user.change_tries(|tries| tries.clear())? {
            let failures = count(failures, "failed try", "failed tries");
            let ago = duration(self.host.date().saturating_sub(latest));
            self.host.tell(&format!(
                "{failures} since your last login, the latest {ago} ago."
            ));
        }
        if let Outcome::Matched(matched) = &self.record.outcome {
            if self.record.settings.learn
                && let Err(error) = user.learn(
                    matched.device,
                    &matched.movements,
                    matched.key.as_ref(),
                    &mut fresh_rng().map_err(Stop::Seat)?,
                )
            {
                self.host
                    .log(Level::Error, &format!("nothing learned: {error}"));
            }
            if !matched.wants_menu && user.has_codes() {
                return Ok(());
            }
        }
        self.on_stage(|stage| self.menu(stage, &store, &user))
    }

    /// A trial period is the time to get codes, for someone who was imported without any.
    fn first_codes(&self) -> Result<(), Error> {
        let store = Store::open(self.store)?;
        match store.user(self.record.account.name())? {
            Some(user) if !user.has_codes() => {
                self.on_stage(|stage| self.menu(stage, &store, &user))
            }
            _ => Ok(()),
        }
    }

    fn menu(&self, stage: &mut Stage<'_>, store: &Store, user: &User) -> Result<(), Error> {
        loop {
            let left = user.codes().map_or(0, |codes| codes.left());
            let page = Page::new("You are in")
                .tone(Tone::Good)
                .line("1  Enroll again, or add a device")
                .line(format!("2  Get new recovery codes ({left} left)"));
            let answers = [Key::Enter, Key::Character('1'), Key::Character('2')];
            match stage.ask(&page, &[("Enter", "go on to your session")], &answers) {
                Ok(Key::Character('1')) => {
                    let trained = self.enroll(stage, &enroll::enrolled(user))?;
                    let codes = enroll::save(store, &self.record.account, &trained)?;
                    self.host.log(
                        Level::Notice,
                        &format!("enrolled the {} at login", trained.profile().device),
                    );
                    if let Some(codes) = codes {
                        show_codes(stage, &codes);
                    }
                    return Ok(());
                }
                Ok(Key::Character('2')) => {
                    let (codes, shown) = Codes::issue(&mut stage.rng());
                    user.replace_codes(&codes)?;
                    self.host
                        .log(Level::Notice, "made new recovery codes at login");
                    show_codes(stage, &shown);
                }
                // Whatever keeps the menu from showing has been told already.
                _ => return Ok(()),
            }
        }
    }

    fn first_enrollment(&self) -> Result<(), MustEnroll> {
        let Record {
            account,
            settings,
            is_audit,
            ..
        } = self.record;
        let is_named = account.is_among(&settings.require_enrollment);
        if !is_named && !account.is_among(&settings.offer_enrollment) {
            return Ok(());
        }
        // With no mouse at hand, root would otherwise have no way in at all.
        let is_required = is_named && !is_audit && !account.is_root();
        if !is_required && self.host.check_local().is_err() {
            return Ok(());
        }
        let enrolled = self.on_stage(|stage| {
            let (heading, keys): (_, &[_]) = match is_required {
                true => (
                    "This machine requires a second factor",
                    &[("Enter", "enroll"), ("Esc", "log out")],
                ),
                false => (
                    "Add a second factor to your login?",
                    &[("Enter", "enroll"), ("Esc", "not now")],
                ),
            };
            let page = Page::new(heading)
                .line("After your password you will click a few targets,")
                .line("and the way that your hand moves will show that it is you.")
                .line("Enrolling takes about four minutes.");
            stage.ask(&page, keys, &[Key::Enter])?;
            let trained = self.enroll(stage, &Templates::new())?;
            let (codes, shown) = Codes::issue(&mut fresh_rng().map_err(Stop::Seat)?);
            // Never `save`: someone may have enrolled meanwhile, and a password replaces nothing.
            Store::open(self.store)?.add(account.name(), &trained, &codes)?;
            self.host.log(
                Level::Notice,
                &format!("enrolled the {} at first login", trained.profile().device),
            );
            show_codes(stage, &shown);
            Ok(())
        });
        let is_refused = is_required && enrolled.is_err();
        self.report(enrolled);
        if is_refused {
            self.host.log(Level::Notice, "must enroll, and did not");
            self.host
                .tell("You must enroll, at this machine's own console, before you can log in.");
            return Err(MustEnroll);
        }
        Ok(())
    }

    /// Only root can take an addition away.
    fn enroll(&self, stage: &mut Stage<'_>, enrolled: &Templates) -> Result<Trained, Error> {
        let plan = Plan {
            rounds: ROUNDS,
            additions: additions(enrolled),
            enrolled,
            settings: &self.record.settings,
            date: self.host.date(),
        };
        enroll::enroll(stage, &plan)
    }

    fn on_stage(&self, act: impl FnOnce(&mut Stage<'_>) -> Result<(), Error>) -> Result<(), Error> {
        let mut seat = self.host.seat().map_err(Stop::Seat)?;
        act(&mut Stage::new(
            &mut *seat,
            plain(self.record.account.name()),
            None,
        )?)
    }

    fn report(&self, result: Result<(), Error>) {
        match result {
            Ok(()) | Err(Error::Stopped(Stop::Escaped | Stop::Interrupted)) => {}
            Err(error) => {
                self.host
                    .log(Level::Notice, &format!("after login: {error}"));
                self.host.tell(&format!("Nothing was changed: {error}."));
            }
        }
    }
}

fn show_codes(stage: &mut Stage<'_>, codes: &[String]) {
    stage.allow(WRITING);
    let page = Page::new("Your recovery codes")
        .line("Each lets you in once without the mouse: press Esc at the task.")
        .line("Write them down now. They are not shown again.")
        .line("");
    let page = codes.iter().fold(page, Page::line);
    // They are stored already, so however the page ends, the enrollment stands.
    drop(stage.ask(
        &page,
        &[("Enter", "I have written them down")],
        &[Key::Enter],
    ));
}
