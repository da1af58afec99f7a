//! The PAM handle: conversation, log, and what is carried from one phase to the next.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_int};

use mousedyn_protocol::{Decision, Parties, Zeroizing};
use pam::constants::{PAM_PROMPT_ECHO_OFF, PAM_TEXT_INFO, PamMessageStyle};
use pam::conv::Conv;
use pam::items::{RHost, RUser, Service, Tty, User};
use pam::module::{PamHandle, PamResult};

use crate::process::Process;

const KEY: &str = "pam_mousedyn";

#[link(name = "pam")]
unsafe extern "C" {
    fn pam_syslog(handle: *const PamHandle, priority: c_int, format: *const c_char, ...);
}

#[derive(Default)]
pub enum Carried {
    /// Nobody has authenticated through this module.
    #[default]
    Nothing,
    /// The stack has failed already for this user, which PAM itself tells no module.
    Failure(String),
    /// The process waits to hear that the whole stack has succeeded.
    Waiting(Process, Decision),
    Finished,
    /// Enrollment was required and not done, so no session may open.
    Refusal,
}

pub fn carry(handle: &mut PamHandle, carried: Carried) -> PamResult<()> {
    handle.set_data(KEY, Box::new(Cell::new(carried)))
}

pub fn take(handle: &PamHandle) -> Carried {
    // SAFETY: only `carry` stores under this key, always this type, and it cannot run while the
    // handle is borrowed.
    let cell = unsafe { handle.get_data::<Cell<Carried>>(KEY) };
    cell.map(Cell::take).unwrap_or_default()
}

/// A name that is not UTF-8 becomes empty, and so can pass for nobody else's.
pub fn parties(handle: &PamHandle) -> Parties {
    let text = |item: Option<&CStr>| {
        item.and_then(|item| item.to_str().ok())
            .unwrap_or("")
            .into()
    };
    let host: String = text(handle.get_item::<RHost>().ok().flatten().map(|s| s.0));
    // lightdm names no host, but gives the X display as the terminal.
    let display: String = text(handle.get_item::<Tty>().ok().flatten().map(|s| s.0));
    let shown_at = display.rsplit_once(':').map(|(host, _)| host.to_owned());
    Parties {
        service: text(handle.get_item::<Service>().ok().flatten().map(|s| s.0)),
        user: text(handle.get_item::<User>().ok().flatten().map(|s| s.0)),
        caller: text(handle.get_item::<RUser>().ok().flatten().map(|s| s.0)),
        host: shown_at.filter(|_| host.is_empty()).unwrap_or(host),
    }
}

/// Also under `PAM_SILENT`, which sudo passes: a refusal with no reason strands the owner.
pub fn tell(handle: &PamHandle, text: &str) {
    converse(handle, PAM_TEXT_INFO, &format!("mousedyn: {text}"));
}

pub fn ask(handle: &PamHandle, prompt: &str) -> Option<Zeroizing<String>> {
    converse(handle, PAM_PROMPT_ECHO_OFF, prompt)
}

pub fn log(handle: &PamHandle, priority: c_int, line: &str) {
    let line = CString::new(harmless(line)).unwrap_or_default();
    // SAFETY: the handle is live, and the format takes exactly the one C string given.
    unsafe { pam_syslog(handle, priority, c"%s".as_ptr(), line.as_ptr()) };
}

fn converse(handle: &PamHandle, style: PamMessageStyle, text: &str) -> Option<Zeroizing<String>> {
    let conversation = handle.get_item::<Conv>().ok()??;
    let answer = conversation.send(style, &harmless(text)).ok()??;
    Some(answer.as_str().ok()?.to_owned().into())
}

/// Nothing that is relayed may act on a terminal, or start a line in the log.
fn harmless(text: &str) -> String {
    text.replace(char::is_control, "?")
}
