//! The `mousedyn-watch` command.

#![forbid(unsafe_code)]

use std::process::ExitCode;

fn main() -> ExitCode {
    mousedyn_watch::commands::main()
}
