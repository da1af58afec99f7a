//! One authentication, from the module's first order to the last decision.

use std::panic::{self, AssertUnwindSafe};

use mousedyn_flow::host::Level;
use mousedyn_flow::login::{Duty, Login, Matched, MustEnroll, Outcome};
use mousedyn_flow::store;
use mousedyn_protocol::{Arguments, Decision, Order, Parties, Reply};
use mousedyn_store::{PATH, Store, settings};
use mousedyn_system::account::{self, Account};

use crate::channel::Channel;
use crate::machine::Machine;
use crate::overdue;

/// Why there is no login to decide on.
struct Refusal {
    decision: Decision,
    level: Level,
    why: String,
}

pub fn serve(channel: &Channel) {
    // Unwinding gives the console back.
    let decided = panic::catch_unwind(AssertUnwindSafe(|| decide(channel)));
    let decided = decided.unwrap_or_else(|_| Err(broken("mousedyn-auth panicked")));
    let decision = decided.unwrap_or_else(|refusal| {
        channel.log(refusal.level, &format!("refused: {}", refusal.why));
        refusal.decision
    });
    channel.send(&Reply::Done(decision));
}

fn decide(channel: &Channel) -> Result<Decision, Refusal> {
    let order = channel.receive();
    match order.map_err(|fault| broken(format!("the module {fault}")))? {
        Order::Authenticate { parties, arguments } => {
            with_login(channel, &parties, &parties.user, &arguments, |login| {
                authenticate(channel, login)
            })
        }
        Order::Resume(parties) => match overdue::recall(&parties) {
            Ok(Some((user, arguments))) => {
                with_login(channel, &parties, &user, &arguments, |login| {
                    Ok(session(login.resume()))
                })
            }
            Ok(None) => Ok(Decision::Admitted),
            // A caller that is not root has no session to give that it did not have.
            Err(error) if error.is_denied() => Ok(Decision::Admitted),
            Err(error) => Err(broken(error)),
        },
        Order::Finish(_) | Order::Answer(_) => Err(broken("the module spoke out of turn")),
    }
}

fn authenticate(channel: &Channel, login: &Login<'_>) -> Result<Decision, Refusal> {
    let outcome = login.authenticate();
    let decision = decision(&outcome);
    if !decision.awaits_finish() {
        return Ok(decision);
    }
    channel.send(&Reply::Done(decision));
    // The stack may yet fail, and some hosts never say that it has not.
    let Ok(Order::Finish(parties)) = channel.receive() else {
        return Ok(Decision::Refused);
    };
    // sudo has by now made the account its remote user, and `login` may be on another try.
    for name in [&parties.user, &parties.caller] {
        match Account::find(name) {
            Ok(named) if named.uid() == login.account.uid => {
                return Ok(session(login.finish(outcome)));
            }
            Ok(_) | Err(account::Error::Unknown) => {}
            Err(error) => return Err(broken(error)),
        }
    }
    Ok(Decision::Admitted)
}

fn with_login(
    channel: &Channel,
    parties: &Parties,
    user: &str,
    arguments: &[String],
    act: impl FnOnce(&Login<'_>) -> Result<Decision, Refusal>,
) -> Result<Decision, Refusal> {
    let bad_argument = |why: String| Refusal {
        decision: Decision::BadArgument,
        ..broken(why)
    };
    let parsed = Arguments::parse(arguments).map_err(bad_argument)?;
    let (settings, fault) = match settings::load(parsed.conf.as_deref()) {
        Ok(settings) => (settings, None),
        Err(error) => (
            settings::salvage(parsed.conf.as_deref()),
            Some(error.into()),
        ),
    };
    let settings = settings.overridden(&parsed.settings);
    let settings = settings.map_err(bad_argument)?;
    let account = &Account::find(user).map_err(|error| Refusal {
        level: match error {
            account::Error::Unknown => Level::Notice,
            account::Error::Unavailable(_) => Level::Error,
        },
        ..broken(error)
    })?;
    act(&Login {
        host: &Machine {
            channel,
            account,
            parties,
            arguments,
        },
        store: &Store::at(PATH.as_ref()),
        account: store::Account {
            name: account.name(),
            uid: account.uid(),
        },
        settings: &settings,
        settings_fault: fault.as_ref(),
        is_audit: parsed.is_audit,
    })
}

fn decision(outcome: &Outcome) -> Decision {
    match outcome {
        Outcome::Matched(Matched { proof: _, .. }) | Outcome::Recovered { spent: _, .. } => {
            Decision::Admitted
        }
        Outcome::NotEnrolled(Duty::Nothing) => Decision::NotEnrolled,
        Outcome::NotEnrolled(Duty::Offered) => Decision::MayEnroll,
        Outcome::NotEnrolled(Duty::Required) => Decision::MustEnroll,
        Outcome::BadStore(_) => Decision::Broken,
        Outcome::Namesake(_)
        | Outcome::Unwritable(_)
        | Outcome::Mismatched(_)
        | Outcome::Stopped(_)
        | Outcome::WrongCode(_)
        | Outcome::NoCode(_) => Decision::Refused,
    }
}

fn session(finished: Result<(), MustEnroll>) -> Decision {
    finished.map_or(Decision::Refused, |()| Decision::Admitted)
}

fn broken(why: impl ToString) -> Refusal {
    Refusal {
        decision: Decision::Broken,
        level: Level::Error,
        why: why.to_string(),
    }
}
