//! `mousedyn-auth`: one root process for each authentication, which the PAM module starts, or
//! systemd for a caller that is not root.
//!
//! It joins the flow to the real store and console, and speaks through the module.

mod announced;
mod authentication;
mod caller;
mod channel;
mod confinement;
mod foresight;
mod ladder;
mod machine;
mod overdue;
mod process;

use std::alloc::System;
use std::process::ExitCode;

use zeroizing_alloc::ZeroAlloc;

/// Wipes every buffer when it is freed, the libraries' copies of traces and features too.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

fn main() -> ExitCode {
    let Ok(channel) = process::isolate().and_then(channel::Channel::new) else {
        eprintln!("mousedyn-auth is only for pam_mousedyn(8) to start.");
        return ExitCode::from(2);
    };
    authentication::serve(&channel);
    ExitCode::SUCCESS
}
