//! The PAM handle: conversation, log, and what is carried from one phase to the next.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};

use mousedyn_console::local::Local;
use mousedyn_console::paint::Palette;
use mousedyn_console::seat::{self, Seat};
use mousedyn_console::vt::{NotLocal, Vt};
use mousedyn_flow::after::Record;
use mousedyn_flow::host::{Host, Level};
use mousedyn_model::text::plain;
use mousedyn_system::account::Account;
use pam::constants::{PAM_PROMPT_ECHO_OFF, PAM_TEXT_INFO, PamMessageStyle};
use pam::conv::Conv;
use pam::items::{RUser, Service, User};
use pam::module::{PamHandle, PamResult};
use zeroize::Zeroizing;

use crate::alarm;

const KEY: &str = "pam_mousedyn";

#[link(name = "pam")]
unsafe extern "C" {
    fn pam_syslog(handle: *const PamHandle, priority: c_int, format: *const c_char, ...);
}

pub struct Pam<'a> {
    handle: &'a PamHandle,
    prefix: String,
    is_debug: bool,
}

pub enum Carried {
    Nothing,
    /// The stack has failed already, which PAM itself tells no module.
    Failure,
    Record(Box<Record>),
    /// Enrollment was required and not done, so no session may open.
    Refusal,
}

impl<'a> Pam<'a> {
    pub fn new(handle: &'a PamHandle) -> Self {
        Self {
            handle,
            prefix: String::new(),
            is_debug: false,
        }
    }

    /// Names the user in every line of the log.
    pub fn about(self, account: &Account, is_debug: bool) -> Self {
        Self {
            prefix: format!("user {}: ", plain(account.name())),
            is_debug,
            ..self
        }
    }

    pub fn service(&self) -> String {
        let service = self.handle.get_item::<Service>().ok().flatten();
        service
            .map(|name| name.0.to_string_lossy().into_owned())
            .unwrap_or_default()
    }

    /// Whether the handle still serves this account. sudo has by now made it the remote user.
    pub fn is_for(&self, account: &Account) -> bool {
        let user = self
            .handle
            .get_item::<User>()
            .ok()
            .flatten()
            .map(|name| name.0);
        let caller = self
            .handle
            .get_item::<RUser>()
            .ok()
            .flatten()
            .map(|name| name.0);
        let find = |name: &CStr| Account::find(name.to_str().ok()?).ok();
        user.into_iter()
            .chain(caller)
            .filter_map(find)
            .any(|found| found == *account)
    }

    fn converse(&self, style: PamMessageStyle, text: &str) -> Option<Zeroizing<String>> {
        let conversation = self.handle.get_item::<Conv>().ok()??;
        let answer = conversation.send(style, &plain(text)).ok()??;
        Some(Zeroizing::new(answer.as_str().ok()?.to_owned()))
    }
}

impl Host for Pam<'_> {
    fn check_local(&self) -> Result<(), NotLocal> {
        Vt::find().map(drop)
    }

    fn seat(&self) -> Result<Box<dyn Seat>, seat::Error> {
        let vt = Vt::find().map_err(|_| seat::Error::SwitchedAway)?;
        Ok(Box::new(Local::open(vt, Palette::Colours, None)?))
    }

    fn time_left(&self) -> Option<f64> {
        alarm::seconds_left()
    }

    /// Also under `PAM_SILENT`, which sudo passes: a refusal with no reason strands the owner.
    fn tell(&self, text: &str) {
        self.converse(PAM_TEXT_INFO, &format!("mousedyn: {text}"));
    }

    fn ask(&self, prompt: &str) -> Option<Zeroizing<String>> {
        self.converse(PAM_PROMPT_ECHO_OFF, prompt)
    }

    fn log(&self, level: Level, text: &str) {
        let priority = match level {
            Level::Error => libc::LOG_ERR,
            Level::Notice => libc::LOG_NOTICE,
            Level::Info => libc::LOG_INFO,
            Level::Debug if self.is_debug => libc::LOG_DEBUG,
            Level::Debug => return,
        };
        let line = CString::new(format!("{}{}", self.prefix, plain(text))).unwrap_or_default();
        // SAFETY: the handle is live, and the format takes exactly the one C string given.
        unsafe { pam_syslog(self.handle, priority, c"%s".as_ptr(), line.as_ptr()) };
    }
}

pub fn carry(handle: &mut PamHandle, carried: Carried) -> PamResult<()> {
    handle.set_data(KEY, Box::new(RefCell::new(carried)))
}

pub fn take(handle: &PamHandle) -> Carried {
    carried(handle).map_or(Carried::Nothing, |cell| cell.replace(Carried::Nothing))
}

pub fn is_refused(handle: &PamHandle) -> bool {
    carried(handle).is_some_and(|cell| matches!(*cell.borrow(), Carried::Refusal))
}

fn carried(handle: &PamHandle) -> Option<&RefCell<Carried>> {
    // SAFETY: only `carry` stores under this key, always this type, and it cannot run while the
    // handle is borrowed.
    unsafe { handle.get_data(KEY) }.ok()
}
