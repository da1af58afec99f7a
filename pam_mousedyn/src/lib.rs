//! `pam_mousedyn.so`: arguments in, one return code out. `mousedyn-auth` does the rest.

mod alarm;
mod console;
mod exemption;
mod handle;
mod process;
mod relay;

use std::ffi::CStr;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use mousedyn_protocol::{Arguments, Decision, OVERDUE, Order};
use pam::constants::PamResultCode::{self, *};
use pam::constants::{PAM_DELETE_CRED, PamFlag};
use pam::module::{PamHandle, PamHooks};

use self::handle::Carried;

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
            false => code,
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
        guarded(handle, finish)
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
    // This also ends what the last try on this handle left, which may have been another user's.
    let before = handle::take(handle);
    // Before the arguments are checked, because undoing is also the way out of a mistyped one.
    if let Some(why) = exemption::find(&handle::parties(handle).service) {
        handle::log(handle, libc::LOG_NOTICE, &format!("no task: {why}"));
        return handle::carry(handle, Carried::Finished).map_or(PAM_SYSTEM_ERR, |()| PAM_IGNORE);
    }
    let words: Vec<_> = words.iter().map(|w| w.to_string_lossy().into()).collect();
    let arguments = match Arguments::parse(&words) {
        Ok(arguments) => arguments,
        Err(fault) => {
            handle::log(handle, libc::LOG_ERR, &format!("refused: {fault}"));
            return PAM_SERVICE_ERR;
        }
    };
    // It asks for the name, if no module has yet.
    let _ = handle.get_user(None);
    let parties = handle::parties(handle);
    if arguments.is_after_failure {
        let _ = handle::carry(handle, Carried::Failure(parties.user));
        return PAM_AUTH_ERR;
    }
    // An exempt user jumps over the task's line, and so leaves their failure behind.
    if matches!(before, Carried::Failure(user) if user == parties.user) {
        let line = "refused: no task, because the password has failed";
        handle::log(handle, libc::LOG_INFO, line);
        return PAM_AUTH_ERR;
    }
    let order = Order::Authenticate {
        parties,
        arguments: words,
    };
    let (decision, process) = relay::start(handle, &order);
    let carried = process.map_or(Carried::Finished, |left| Carried::Waiting(left, decision));
    match handle::carry(handle, carried) {
        Ok(()) => code(decision, arguments.is_nouserok),
        Err(_) => PAM_SYSTEM_ERR,
    }
}

fn code(decision: Decision, is_nouserok: bool) -> PamResultCode {
    use Decision::*;
    match decision {
        Admitted => PAM_SUCCESS,
        Refused | Missed => PAM_AUTH_ERR,
        Exempt => PAM_IGNORE,
        NotEnrolled | MayEnroll | MustEnroll if is_nouserok => PAM_IGNORE,
        NotEnrolled | MayEnroll | MustEnroll => PAM_AUTHINFO_UNAVAIL,
        BadArgument => PAM_SERVICE_ERR,
        // An error must never pass for "not enrolled", which `nouserok` lets through.
        Broken => PAM_SYSTEM_ERR,
    }
}

/// Programs set credentials and open a session only once the whole stack has succeeded, but
/// differ in which comes first. The first does the work, and both get its result.
fn finish(handle: &mut PamHandle) -> PamResultCode {
    let parties = handle::parties(handle);
    let is_allowed = match handle::take(handle) {
        Carried::Waiting(process, before) => {
            let (after, _) = relay::relay(handle, process, &Order::Finish(parties));
            after == Decision::Admitted || before != Decision::MustEnroll
        }
        // A host that is not root has no session to give that it did not have.
        Carried::Nothing
            if process::is_root() && !parties.caller.is_empty() && Path::new(OVERDUE).exists() =>
        {
            relay::start(handle, &Order::Resume(parties)).0 == Decision::Admitted
        }
        Carried::Nothing | Carried::Failure(_) | Carried::Finished => true,
        Carried::Refusal => false,
    };
    // sudo takes PAM_SESSION_ERR as harmless, and runs the command.
    let (carried, code) = match is_allowed {
        true => (Carried::Finished, PAM_SUCCESS),
        false => (Carried::Refusal, PAM_PERM_DENIED),
    };
    handle::carry(handle, carried).map_or(PAM_SYSTEM_ERR, |()| code)
}

/// The bindings would turn a panic into `PAM_ABORT`, and that ends physlock.
fn guarded(
    handle: &mut PamHandle,
    work: impl FnOnce(&mut PamHandle) -> PamResultCode,
) -> PamResultCode {
    // The hook is this library's own. The usual one writes on the console, and reads variables.
    panic::set_hook(Box::new(|_| {}));
    panic::catch_unwind(AssertUnwindSafe(|| work(handle))).unwrap_or_else(|_| {
        handle::log(handle, libc::LOG_ERR, "refused: the module panicked");
        PAM_SYSTEM_ERR
    })
}
