//! What a match or a code still opens without a task: a hold on its session, or a ticket.
//!
//! They are root's own record, and are kept only until the machine restarts.

use serde::{Deserialize, Serialize};

/// Seconds for typing the password again.
pub const TICKET_SECONDS: f64 = 30.0;

/// One user's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grants {
    #[serde(default, rename = "grant")]
    list: Vec<Grant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Grant {
    scope: Scope,
    until: Moment,
    /// It rests on no counted match or code, and so opens only what the password alone opens.
    is_weak: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Any number of commands in one session.
    Hold { session: String },
    /// One further password at a door that could not take the verdict. A greeter has no session.
    Ticket {
        service: String,
        session: Option<String>,
    },
}

/// A time that no setting of the clock moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// Differs after each restart.
    pub boot: String,
    /// Since then, time asleep included.
    pub seconds: f64,
}

/// Proof that a grant covers this request. Only [`Grants::take`] makes one.
#[derive(Debug)]
pub struct Granted {
    is_weak: bool,
}

impl Grants {
    /// It takes the place of one with the same scope and strength.
    pub fn add(&mut self, scope: Scope, now: &Moment, seconds: f64, is_weak: bool) {
        let is_replaced = |old: &Grant| old.scope == scope && old.is_weak == is_weak;
        self.list
            .retain(|old| old.is_live(now) && !is_replaced(old));
        let until = Moment {
            seconds: now.seconds + seconds,
            ..now.clone()
        };
        self.list.push(Grant {
            scope,
            until,
            is_weak,
        });
    }

    /// A ticket is used up, so the proof must not leave the crate before the change is stored.
    pub(crate) fn take(
        &mut self,
        scope: &Scope,
        now: &Moment,
        takes_weak: bool,
    ) -> Option<Granted> {
        self.list.retain(|grant| grant.is_live(now));
        let covers = |grant: &&Grant| grant.scope == *scope && (takes_weak || !grant.is_weak);
        let is_weak = self
            .list
            .iter()
            .filter(covers)
            .map(|grant| grant.is_weak)
            .min()?;
        if matches!(scope, Scope::Ticket { .. }) {
            self.list.retain(|grant| grant.scope != *scope);
        }
        Some(Granted { is_weak })
    }
}

impl Grant {
    fn is_live(&self, now: &Moment) -> bool {
        self.until.boot == now.boot && now.seconds < self.until.seconds
    }
}

impl Granted {
    pub(crate) fn is_weak(&self) -> bool {
        self.is_weak
    }
}
