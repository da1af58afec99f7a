//! `pam_mousedyn.so`: arguments in, one return code out.

mod alarm;
mod handle;

use std::alloc::System;
use std::ffi::CStr;
use std::panic::{self, AssertUnwindSafe};

use mousedyn_flow::after::{MustEnroll, Record};
use mousedyn_flow::host::{Host, Level};
use mousedyn_flow::login::{self, Matched, Outcome, Request};
use mousedyn_store::arguments::Arguments;
use mousedyn_system::account::Account;
use pam::constants::PamResultCode::{self, *};
use pam::constants::{PAM_DELETE_CRED, PamFlag};
use pam::module::{PamHandle, PamHooks};
use zeroizing_alloc::ZeroAlloc;

use self::handle::{Carried, Pam};

/// Wipes every buffer when it is freed, the libraries' copies of traces and features too.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

struct Mousedyn;

#[allow(unsafe_code, clippy::undocumented_unsafe_blocks)]
mod entry_points {
    use super::Mousedyn;
    pam::pam_hooks!(Mousedyn);
}

impl PamHooks for Mousedyn {
    fn sm_authenticate(handle: &mut PamHandle, words: Vec<&CStr>, _: PamFlag) -> PamResultCode {
        let code = guarded(handle, |handle| authenticate(handle, &words));
        match words.contains(&c"audit") {
            true => PAM_IGNORE,
            false => code.unwrap_or(PAM_SYSTEM_ERR),
        }
    }

    /// This must never fail, or `login` gives up.
    fn sm_setcred(handle: &mut PamHandle, _: Vec<&CStr>, flags: PamFlag) -> PamResultCode {
        if flags & PAM_DELETE_CRED == 0 {
            guarded(handle, finish);
        }
        PAM_SUCCESS
    }

    fn sm_open_session(handle: &mut PamHandle, _: Vec<&CStr>, _: PamFlag) -> PamResultCode {
        guarded(handle, finish);
        match guarded(handle, |handle| handle::is_refused(handle)) {
            Some(false) => PAM_SUCCESS,
            Some(true) => PAM_SESSION_ERR,
            None => PAM_SYSTEM_ERR,
        }
    }

    fn sm_close_session(_: &mut PamHandle, _: Vec<&CStr>, _: PamFlag) -> PamResultCode {
        PAM_SUCCESS
    }

    // Named for the wrong type of stack, the module guards nothing, and must not seem to.
    fn acct_mgmt(_: &mut PamHandle, _: Vec<&CStr>, _: PamFlag) -> PamResultCode {
        PAM_SERVICE_ERR
    }

    fn sm_chauthtok(_: &mut PamHandle, _: Vec<&CStr>, _: PamFlag) -> PamResultCode {
        PAM_SERVICE_ERR
    }
}

fn authenticate(handle: &mut PamHandle, words: &[&CStr]) -> PamResultCode {
    // The last try on this handle may have been another user's.
    let before = handle::take(handle);
    let arguments = match Arguments::parse(words.iter().map(|word| word.to_string_lossy())) {
        Ok(arguments) => arguments,
        Err(fault) => {
            Pam::new(handle).log(Level::Error, &format!("refused: {fault}"));
            return PAM_SERVICE_ERR;
        }
    };
    if arguments.is_after_failure {
        let _ = handle::carry(handle, Carried::Failure);
        return PAM_AUTH_ERR;
    }
    if let Carried::Failure = before {
        let text = "refused: no task, because the password has failed";
        Pam::new(handle).log(Level::Info, text);
        return PAM_AUTH_ERR;
    }
    let account = match Account::find(&handle.get_user(None).unwrap_or_default()) {
        Ok(account) => account,
        Err(error) => return conclude(&Pam::new(handle), &error.into(), &arguments),
    };
    let loaded = arguments.settings();
    let settings = loaded.as_ref().cloned().unwrap_or_default();
    let pam = Pam::new(handle).about(&account, settings.debug || arguments.is_debug);
    let request = Request {
        account: &account,
        service: &pam.service(),
        store: mousedyn_store::PATH.as_ref(),
        is_audit: arguments.is_audit,
    };
    let outcome = login::authenticate(&pam, &request, loaded);
    let code = conclude(&pam, &outcome, &arguments);
    let record = Record {
        account,
        outcome,
        settings,
        is_audit: arguments.is_audit,
    };
    match handle::carry(handle, Carried::Record(record.into())) {
        Ok(()) => code,
        Err(_) => PAM_SYSTEM_ERR,
    }
}

fn conclude(pam: &Pam<'_>, outcome: &Outcome, arguments: &Arguments) -> PamResultCode {
    let mode = if arguments.is_audit {
        " (audit only)"
    } else {
        ""
    };
    pam.log(outcome.level(), &format!("{outcome}{mode}"));
    match outcome {
        Outcome::Matched(Matched { proof: _, .. }) | Outcome::Recovered { spent: _, .. } => {
            PAM_SUCCESS
        }
        Outcome::NotEnrolled if arguments.is_nouserok => PAM_IGNORE,
        Outcome::NotEnrolled => PAM_AUTHINFO_UNAVAIL,
        // An error must never pass for "not enrolled", which `nouserok` lets through.
        Outcome::NoAccount(_) | Outcome::BadStore(_) => PAM_SYSTEM_ERR,
        Outcome::NotLocal(_)
        | Outcome::Unwritable(_)
        | Outcome::NoTime
        | Outcome::Mismatched(_)
        | Outcome::Stopped(_)
        | Outcome::WrongCode(_)
        | Outcome::NoCode(_) => PAM_AUTH_ERR,
    }
}

/// Programs set credentials and open a session only once the whole stack has succeeded, but
/// differ in which comes first. Whichever does, uses up the record.
fn finish(handle: &mut PamHandle) {
    if handle::is_refused(handle) {
        return;
    }
    let Carried::Record(record) = handle::take(handle) else {
        return;
    };
    let pam = Pam::new(handle).about(&record.account, record.settings.debug);
    if !pam.is_for(&record.account) {
        return;
    }
    let _suspended = alarm::Suspended::new();
    if let Err(MustEnroll) = record.finish(&pam, mousedyn_store::PATH.as_ref()) {
        let _ = handle::carry(handle, Carried::Refusal);
    }
}

/// `None` after a panic, which the bindings would turn into `PAM_ABORT`, and that ends physlock.
fn guarded<T>(handle: &mut PamHandle, work: impl FnOnce(&mut PamHandle) -> T) -> Option<T> {
    // The hook is this library's own. The usual one writes on the console, and reads variables.
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(|| work(handle)));
    let complain = |_| Pam::new(handle).log(Level::Error, "refused: the module panicked");
    result.map_err(complain).ok()
}
