//! `mousedyn-watchd`, which the unit starts.

use std::alloc::System;
use std::process::ExitCode;

use mousedyn_command::output::complain;
use mousedyn_watchd::format::PROGRAM;
use mousedyn_watchd::service::{self, BadSettings};
use zeroizing_alloc::ZeroAlloc;

/// `EX_CONFIG`, after which the unit does not start the service again.
const BAD_SETTINGS: u8 = 78;

/// Wipes every buffer when it is freed, the libraries' copies of traces and features too.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

fn main() -> ExitCode {
    let Err(error) = service::run();
    complain(PROGRAM, &format!("{error:#}"));
    match error.is::<BadSettings>() {
        true => BAD_SETTINGS.into(),
        false => ExitCode::FAILURE,
    }
}
