//! The files in pam.d: what a stack does, and how our lines go in and come out.

mod block;
mod compare;
mod control;
pub mod dispatch;
pub mod edit;
pub mod files;
mod module;
mod parse;
mod place;
mod role;
pub mod simulate;
mod stack;

pub use self::module::Module;
pub use self::stack::Stack;

pub const FOLDER: &str = "/etc/pam.d";
pub const MODULE: &str = "pam_mousedyn.so";
/// libpam takes from this service each type of line that another service has none of.
const FALLBACK: &str = "other";
/// One program answers to both names, the second with `sudo -i` or `su -l`.
const TWINS: [[&str; 2]; 2] = [["sudo", "sudo-i"], ["su", "su-l"]];

/// The other name of the same program.
pub fn twin(service: &str) -> Option<&'static str> {
    let pair = TWINS.into_iter().find(|pair| pair.contains(&service))?;
    pair.into_iter().find(|name| *name != service)
}
