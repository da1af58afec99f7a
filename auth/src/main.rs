//! `mousedyn-auth`: one root process for each authentication, which the PAM module starts.
//!
//! It joins the flow to the real store and console, and speaks through the module.

mod authentication;
mod channel;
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
    let Ok(socket) = process::isolate() else {
        eprintln!("mousedyn-auth is only for pam_mousedyn(8) to start.");
        return ExitCode::from(2);
    };
    authentication::serve(&channel::Channel::new(socket));
    ExitCode::SUCCESS
}
