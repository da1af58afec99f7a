//! `mousedyn-watchd`, which the unit starts.

use std::process::ExitCode;

use mousedyn_command::output::complain;
use mousedyn_watchd::format::PROGRAM;
use mousedyn_watchd::service::{self, BadSettings};

/// `EX_CONFIG`, after which the unit does not start the service again.
const BAD_SETTINGS: u8 = 78;

fn main() -> ExitCode {
    let Err(error) = service::run();
    complain(PROGRAM, &format!("{error:#}"));
    match error.is::<BadSettings>() {
        true => BAD_SETTINGS.into(),
        false => ExitCode::FAILURE,
    }
}
