//! One authentication, from the module's first order to the last decision.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use mousedyn_console::vt::Borrowed;
use mousedyn_flow::host::Level;
use mousedyn_flow::login::{Asker, Door, Duty, Login, Matched, MustEnroll, Outcome};
use mousedyn_flow::overview::Overview;
use mousedyn_flow::records::grants::Granted;
use mousedyn_flow::store::{self, Found, Store as _};
use mousedyn_pamd::doors::Way;
use mousedyn_protocol::{Arguments, Decision, Order, Parties, Reply};
use mousedyn_store::format::STORE;
use mousedyn_store::{PATH, Store, settings};
use mousedyn_system::account::{self, Account};
use mousedyn_system::process::Process;
use mousedyn_system::unlocks;

use crate::caller::{self, Caller};
use crate::channel::Channel;
use crate::foresight::Foresight;
use crate::machine::Machine;
use crate::{confinement, overdue};

/// For a locker to take the verdict, before its console returns.
const HEAD_START: Duration = Duration::from_millis(250);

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
    let receive = || {
        channel
            .receive()
            .map_err(|fault| broken(format!("the module {fault}")))
    };
    let (host, order) = match receive()? {
        Order::ActFor(pid) if channel.is_root() => (Process::of(pid), receive()?),
        order => (channel.host(), order),
    };
    match order {
        Order::Authenticate { parties, arguments } => {
            let (asker, arguments) = match channel.is_root() {
                true => (Asker::Root, arguments),
                false => (Asker::Locker, caller::arguments(&parties, arguments)),
            };
            let request = (asker, &*parties.user, &arguments[..]);
            with_login(channel, host, &parties, request, |login, machine| {
                authenticate(channel, login, machine)
            })
        }
        Order::Verify => {
            let account = Account::of(channel.uid()).map_err(broken)?;
            let parties = Parties {
                service: "verify".to_owned(),
                ..Parties::default()
            };
            let request = (Asker::Rehearsal, account.name(), &[][..]);
            with_login(channel, host, &parties, request, |login, _| {
                Ok(decision(&login.authenticate()))
            })
        }
        Order::Status => status(channel),
        Order::GiveBack => {
            confinement::enter();
            Borrowed::give_back().map_err(broken)?;
            Ok(Decision::Refused)
        }
        Order::Resume(parties) if channel.is_root() => {
            let Some((user, arguments)) = overdue::recall(&parties).map_err(broken)? else {
                return Ok(Decision::Admitted);
            };
            let request = (Asker::Root, &*user, &arguments[..]);
            with_login(channel, host, &parties, request, |login, _| {
                Ok(session(login.resume()))
            })
        }
        Order::ActFor(_) | Order::Resume(_) | Order::Finish(_) | Order::Answer(_) => {
            Err(broken("the module spoke out of turn"))
        }
    }
}

/// The decision only ends the exchange, and admits nobody.
fn status(channel: &Channel) -> Result<Decision, Refusal> {
    let account = Account::of(channel.uid()).map_err(broken)?;
    confinement::enter();
    let (name, uid) = (account.name(), account.uid());
    let store = Store::at(PATH.as_ref());
    let overview = match store.find(store::Account { name, uid }).map_err(broken)? {
        Found::Nobody => return Ok(Decision::NotEnrolled),
        Found::Enrolled(user) => Overview::of(&*user.lock().map_err(broken)?),
        Found::Renamed(_, misfit) | Found::Namesake(_, misfit) => Overview::failed(&misfit),
    };
    channel.send(&Reply::Status(STORE.encode(&overview)));
    Ok(Decision::Refused)
}

fn authenticate(
    channel: &Channel,
    login: &Login<'_>,
    machine: &Machine<'_>,
) -> Result<Decision, Refusal> {
    let outcome = login.authenticate();
    let decision = decision(&outcome);
    if outcome.is_admitted() && machine.caller.is_locker() {
        drop(unlocks::note(login.account.uid));
    }
    // A greeter that restarts needs its ticket after any visit of a trial period.
    let is_greeter = login.door == Door::RestartingGreeter;
    if !(decision.awaits_finish() || is_greeter && login.is_audit) {
        return Ok(decision);
    }
    // These hosts never say that the whole stack has succeeded, or say it too late.
    let is_mute = machine.caller.way == Some(Way::Polkit) || login.service == "physlock";
    let (outcome, decision) = match login.asker != Asker::Root || is_greeter || is_mute {
        true => (
            None,
            login
                .finish(outcome)
                .map_or(Decision::Refused, |()| decision),
        ),
        false => (Some(outcome), decision),
    };
    if login.asker != Asker::Root {
        linger(channel, machine, decision);
        return Ok(decision);
    }
    machine.leave();
    channel.send(&Reply::Done(decision));
    // The stack may yet fail, and some hosts never say that it has not.
    let Ok(Order::Finish(parties)) = channel.receive() else {
        return Ok(Decision::Refused);
    };
    // gdm switches to a running session by itself. The ticket was left all the same, because the
    // greeter may restart before the stack gets this far.
    if is_greeter && machine.caller.session().is_some() {
        login.void_ticket();
    }
    let Some(outcome) = outcome else {
        return Ok(Decision::Admitted);
    };
    // sudo has by now made the account its remote user, and `login` may be on another try.
    match machine.is_account(&parties.user) || machine.is_account(&parties.caller) {
        true => Ok(session(login.finish(outcome))),
        false => Ok(Decision::Admitted),
    }
}

/// Cinnamon's locker ends its helper when its console returns, so the verdict goes first.
fn linger(channel: &Channel, machine: &Machine<'_>, decision: Decision) {
    machine.say_the_rest();
    if machine.can_linger() {
        channel.send(&Reply::Done(decision));
        channel.close();
        std::thread::sleep(HEAD_START);
    }
}

fn with_login(
    channel: &Channel,
    host: Option<Process>,
    parties: &Parties,
    (asker, user, arguments): (Asker, &str, &[String]),
    act: impl FnOnce(&Login<'_>, &Machine<'_>) -> Result<Decision, Refusal>,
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
    if asker != Asker::Root && account.uid() != channel.uid() {
        return Err(broken(format!(
            "uid {} asked about another user",
            channel.uid()
        )));
    }
    let caller = Caller::new(asker, host, parties, account.uid());
    let store = &Store::at(PATH.as_ref());
    let foresight = Foresight::new(account, store, &settings, asker, parsed.is_audit);
    if foresight.may_be_overdue {
        overdue::prepare(parties);
    }
    for gap in confinement::enter().iter().filter(|_| settings.debug) {
        channel.log(Level::Debug, &format!("mousedyn-auth {gap}"));
    }
    let machine = Machine::new(channel, account, parties, arguments, caller, foresight);
    let login = Login {
        host: &machine,
        store,
        account: store::Account {
            name: account.name(),
            uid: account.uid(),
        },
        settings: &settings,
        settings_fault: fault.as_ref(),
        is_audit: parsed.is_audit,
        asker,
        service: &parties.service,
        door: machine.caller.door(),
    };
    let decided = act(&login, &machine);
    machine.leave();
    decided
}

fn decision(outcome: &Outcome) -> Decision {
    match outcome {
        Outcome::Matched(Matched { proof: _, .. })
        | Outcome::Recovered { spent: _, .. }
        | Outcome::Granted(Granted { .. }) => Decision::Admitted,
        Outcome::Exempt => Decision::Exempt,
        Outcome::Mismatched(_, Some(_)) => Decision::Missed,
        Outcome::NotEnrolled(Duty::Nothing) => Decision::NotEnrolled,
        Outcome::NotEnrolled(Duty::Offered) => Decision::MayEnroll,
        Outcome::NotEnrolled(Duty::Required) => Decision::MustEnroll,
        Outcome::BadStore(_) => Decision::Broken,
        Outcome::Namesake(_)
        | Outcome::Unwritable(_)
        | Outcome::Mismatched(_, None)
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
