//! A match that holds for a while: when a grant is made, when one is used, and what ends them.

use super::request::{Asker, Door, Login};
use crate::host::{Message, Place};
use crate::records::grants::{Granted, Grants, Moment, Scope, TICKET_SECONDS};
use crate::screen::Screen;
use crate::task::stage::Stop;

impl Login<'_> {
    /// The ticket that the last visit to a greeter has left. Whatever has kept that visit from a
    /// task must not keep this password from the ticket, or the greeter would restart for ever.
    pub(super) fn greeters_ticket(&self) -> Option<Granted> {
        let is_due = self.door == Door::RestartingGreeter && self.host.place().is_ok();
        let granted = is_due.then(|| self.take_ticket(self.is_audit))??;
        // The first attempt has opened no session, so the hold goes to this one's.
        self.grant_hold(granted.is_weak());
        Some(granted)
    }

    /// A command's ticket or hold. Call it only where the task could be shown.
    pub(super) fn commands_grant(&self) -> Result<Option<Granted>, Stop> {
        if self.door != Door::Command || self.asker != Asker::Root {
            return Ok(None);
        }
        let ticket = self.take_ticket(self.is_audit);
        let is_ticket = ticket.is_some();
        let Some(granted) = ticket.or_else(|| self.take_grant(&self.hold()?, self.is_audit)) else {
            return Ok(None);
        };
        let is_local = self.host.is_surely_local() || self.prove_local(is_ticket)?;
        Ok(is_local.then_some(granted))
    }

    /// After a match or a code. A trial period has no count of tries, so its grants are weak.
    pub(super) fn grant(&self) {
        if self.asker != Asker::Rehearsal && self.host.place().is_ok() {
            self.grant_hold(self.is_audit);
        }
    }

    /// For a caller that will not take the verdict. It is the last step of a visit, since a ticket
    /// is short-lived and a command may give up at any time before.
    pub(super) fn leave_ticket(&self, is_weak: bool) {
        let keep = || self.keep(self.ticket(), TICKET_SECONDS, is_weak);
        match self.door {
            _ if self.host.place().is_err() => {}
            Door::RestartingGreeter if keep() => self.host.tell(&Message::PasswordAgain),
            Door::Command if self.host.has_caller_gone() => {
                self.host.tell(&match keep() {
                    true => Message::RunAgain,
                    false => Message::UseSudo,
                });
            }
            _ => {}
        }
    }

    /// For a visit that has got in after all, so that no second password will use its ticket.
    pub fn void_ticket(&self) {
        self.take_ticket(true);
    }

    pub(super) fn take_ticket(&self, takes_weak: bool) -> Option<Granted> {
        self.take_grant(&self.ticket()?, takes_weak)
    }

    pub(super) fn end_grants(&self) {
        self.change_grants(&mut |grants, _| *grants = Grants::default());
    }

    /// A window proves it by its challenge. A yes on another screen proves little, since anyone
    /// here can give it for a command from afar. It is enough only for a ticket, which the owner
    /// has earned seconds ago.
    fn prove_local(&self, is_ticket: bool) -> Result<bool, Stop> {
        let is_window = || self.host.place() == Ok(Place::Window);
        if !is_window() && !is_ticket {
            return Ok(false);
        }
        self.on_stage(|stage| {
            if is_window() || !is_ticket {
                return Ok(is_window());
            }
            stage.allow(TICKET_SECONDS);
            stage
                .confirm(&Screen::Consent(self.host.asking()))
                .map(|()| true)
        })
    }

    fn grant_hold(&self, is_weak: bool) {
        let seconds = 60.0 * f64::from(self.settings.hold_minutes.get());
        self.keep(self.hold(), seconds, is_weak);
    }

    fn hold(&self) -> Option<Scope> {
        let session = self.host.session();
        let session = session.filter(|_| self.settings.hold_minutes.get() > 0)?;
        Some(Scope::Hold { session })
    }

    fn ticket(&self) -> Option<Scope> {
        let session = match self.door {
            Door::Command => Some(self.host.session()?),
            Door::Screen | Door::RestartingGreeter => None,
        };
        let service = self.service.to_owned();
        Some(Scope::Ticket { service, session })
    }

    /// Tells whether the grant was stored.
    fn keep(&self, scope: Option<Scope>, seconds: f64, is_weak: bool) -> bool {
        let Some(scope) = scope else { return false };
        self.change_grants(&mut |grants, now| grants.add(scope.clone(), now, seconds, is_weak))
    }

    /// After a fault there is none, and the task is shown.
    fn take_grant(&self, scope: &Scope, takes_weak: bool) -> Option<Granted> {
        let mut granted = None;
        let mut take = |grants: &mut Grants, now: &_| granted = grants.take(scope, now, takes_weak);
        let is_stored = self.change_grants(&mut take);
        granted.filter(|_| is_stored)
    }

    /// Tells whether the change was stored, and logs why not.
    fn change_grants(&self, change: &mut dyn FnMut(&mut Grants, &Moment)) -> bool {
        let stored = self.host.change_grants(change);
        self.log_if_error(|| stored.clone());
        stored.is_ok()
    }
}
