//! The menu after a login. Every change in it takes a recovery code, because a stranger can be
//! lucky enough for one match.

use mousedyn_model::journal::Voucher;

use super::authenticate::NoCode;
use super::request::Login;
use crate::enroll::{Enrolled, Error, Plan, codes, enroll, teach};
use crate::host::Message;
use crate::keeping;
use crate::records::enrollment::additions;
use crate::screen::Screen;
use crate::seat::Key;
use crate::store::{Fault, Records, User};
use crate::task::stage::Stop;

/// Seconds for copying the recovery codes by hand.
const WRITING: f64 = 1800.0;
const ENROLL: Key = Key::Character('1');
const NEW_CODES: Key = Key::Character('2');
const TEACH: Key = Key::Character('3');

impl Login<'_> {
    pub(super) fn menu(&self, user: &dyn User, mut has_given_code: bool) -> Result<(), Error> {
        if self.host.place().is_err() {
            return Ok(());
        }
        loop {
            let menu = Screen::Menu {
                codes_left: user.lock()?.codes()?.left(),
                needs_code: !has_given_code,
            };
            let choice =
                self.on_stage(|stage| stage.ask(&menu, &[Key::Enter, ENROLL, NEW_CODES, TEACH]))?;
            if choice == Key::Enter {
                return Ok(());
            }
            // No code is spent on a change that could not be saved.
            let mut plan = Plan::new(self.store, self.account)?;
            if choice == ENROLL {
                // Only root can take an addition away.
                plan.additions = additions(&plan.enrolled);
                plan.founded = founded(&*user.lock()?, self.host.date())?;
            } else if choice == TEACH {
                keeping::teachable(&*user.lock()?)?;
            }
            has_given_code = has_given_code || self.pay_with_code(user)?;
            if !has_given_code {
                return Ok(());
            }
            if choice == NEW_CODES {
                drop(plan);
                match self.new_codes(user, true) {
                    Ok(()) | Err(Error::Stopped(Stop::Escaped)) => continue,
                    failed => return failed,
                }
            }
            let date = self.host.date();
            if choice == TEACH {
                drop(plan);
                self.lesson(user, date)?;
            } else {
                let enrolled = self.on_stage(|stage| enroll(stage, plan, self.settings, date))?;
                self.announce(&enrolled, "login");
            }
            if user.lock()?.codes()?.left() == 0 {
                self.new_codes(user, true)?;
            }
            return Ok(());
        }
    }

    pub(super) fn announce(&self, enrolled: &Enrolled, occasion: &str) {
        for summary in &enrolled.saved {
            self.notice(&format!("enrolled the {} at {occasion}", summary.device));
        }
        if let Some(why) = &enrolled.unfinished {
            self.host.tell(&Message::NotAdded(why));
        }
    }

    fn lesson(&self, user: &dyn User, date: u64) -> Result<(), Error> {
        let caches = keeping::teachable(&*user.lock()?)?;
        let taught = self.on_stage(|stage| teach(stage, user, &caches, Voucher::Code, date))?;
        self.notice(&format!("taught the {} at login", taught.device));
        self.host.tell(&Message::Taught);
        Ok(())
    }

    pub(super) fn new_codes(&self, user: &dyn User, is_noted: bool) -> Result<(), Error> {
        // Nobody should copy codes that cannot be kept.
        drop(self.store.reserve()?);
        let noted_at = is_noted.then(|| self.host.date());
        let issued = codes::issue(user, &mut self.host.rng(), noted_at, |shown| {
            self.on_stage(|stage| {
                stage.allow(WRITING);
                Ok::<_, Error>(stage.confirm(&Screen::Codes(shown))?)
            })
        });
        match &issued {
            Ok(()) => self.notice("made new recovery codes at login"),
            Err(_) => self.host.tell(&Message::CodesNotKept),
        }
        issued
    }

    fn pay_with_code(&self, user: &dyn User) -> Result<bool, Error> {
        self.host.tell(&Message::ChangeNeedsCode);
        let taken = self.take_code(user)?;
        match taken {
            Ok(_) => self.notice("recovery code accepted at the menu"),
            Err(NoCode::NotGiven) => {}
            Err(NoCode::Wrong) => self.notice("wrong recovery code at the menu"),
        }
        Ok(taken.is_ok())
    }
}

/// A code vouches for no more than the enrollment that it came with. If all enrollments are
/// damaged, nothing shows that root made one.
fn founded(records: &dyn Records, now: u64) -> Result<Option<u64>, Fault> {
    let enrollments = keeping::enrollments(records)?;
    let known = enrollments.iter().find_map(|one| one.lineage.founded);
    Ok(known.or(enrollments.is_empty().then_some(now)))
}
