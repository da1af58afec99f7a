//! A match that holds for a while: when a grant is made, when one is used, and what ends them.

use super::request::{Asker, Door, Login};
use crate::host::{Message, Place};
use crate::records::grants::{Granted, Grants, Scope, TICKET_SECONDS};
use crate::screen::{Escape, Screen};
use crate::task::stage::Stop;

impl Login<'_> {
    /// Call it only where the task could be shown.
    pub(super) fn granted(&self) -> Result<Option<Granted>, Stop> {
        let granted = match self.door {
            _ if self.asker != Asker::Root => None,
            Door::Screen => None,
            Door::RestartingGreeter => self.take_ticket(self.is_audit),
            Door::Command => {
                let held = || self.take_grant(&self.hold()?, self.is_audit);
                let granted = self.take_ticket(self.is_audit).or_else(held);
                if granted.is_some() && !self.host.is_surely_local() {
                    self.prove_local()?;
                }
                granted
            }
        };
        // The greeter's first attempt opened no session, so the hold goes to this one's.
        if let Some(granted) = granted.as_ref().filter(|_| self.door != Door::Command) {
            self.grant_hold(granted.is_weak());
        }
        Ok(granted)
    }

    /// After a match or a code. A trial period has no count of tries, so its grants are weak.
    pub(super) fn grant(&self) {
        if self.asker == Asker::Rehearsal || self.host.place().is_err() {
            return;
        }
        self.grant_hold(self.is_audit);
        if self.door == Door::Command && self.host.has_caller_gone() {
            self.grant_ticket(self.is_audit);
            self.host.tell(&Message::RunAgain);
        }
    }

    /// The last step of a visit, since the ticket is short-lived.
    pub(super) fn leave_greeter(&self, is_weak: bool) {
        if self.door == Door::RestartingGreeter && self.host.place().is_ok() {
            self.grant_ticket(is_weak);
            self.host.tell(&Message::PasswordAgain);
        }
    }

    pub(super) fn take_ticket(&self, takes_weak: bool) -> Option<Granted> {
        self.take_grant(&self.ticket()?, takes_weak)
    }

    pub(super) fn end_grants(&self) {
        let mut end = |grants: &mut Grants, _: &_| *grants = Grants::default();
        self.log_if_error(|| self.host.change_grants(&mut end));
    }

    /// A window proves it by its challenge. Elsewhere, a page names the command and waits for a yes.
    fn prove_local(&self) -> Result<(), Stop> {
        self.on_stage(|stage| {
            if self.host.place() == Ok(Place::Window) {
                return Ok(());
            }
            let page = Screen::Consent(self.host.asking());
            stage.escape = if self.is_audit {
                Escape::Skip
            } else {
                Escape::Code
            };
            stage.allow(self.settings.timeout.get().into());
            stage.settle(&page).and_then(|()| stage.pause(&page))
        })
    }

    fn grant_hold(&self, is_weak: bool) {
        let seconds = 60.0 * f64::from(self.settings.hold_minutes.get());
        self.keep(self.hold(), seconds, is_weak);
    }

    fn grant_ticket(&self, is_weak: bool) {
        self.keep(self.ticket(), TICKET_SECONDS, is_weak);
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

    fn keep(&self, scope: Option<Scope>, seconds: f64, is_weak: bool) {
        let Some(scope) = scope else { return };
        let mut add =
            |grants: &mut Grants, now: &_| grants.add(scope.clone(), now, seconds, is_weak);
        self.log_if_error(|| self.host.change_grants(&mut add));
    }

    /// After a fault there is none, and the task is shown.
    fn take_grant(&self, scope: &Scope, takes_weak: bool) -> Option<Granted> {
        let mut granted = None;
        let mut take = |grants: &mut Grants, now: &_| granted = grants.take(scope, now, takes_weak);
        let stored = self.host.change_grants(&mut take);
        self.log_if_error(|| stored.clone());
        granted.filter(|_| stored.is_ok())
    }
}
