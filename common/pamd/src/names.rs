//! The names of PAM's folder, our module and some services.

pub const FOLDER: &str = "/etc/pam.d";
pub const MODULE: &str = "pam_mousedyn.so";
/// libpam takes from this service each type of line that another service has none of.
pub const FALLBACK: &str = "other";
/// One program answers to both names, the second with `sudo -i` or `su -l`.
pub const TWINS: [[&str; 2]; 2] = [["sudo", "sudo-i"], ["su", "su-l"]];

/// The other name of the same program.
pub fn twin(service: &str) -> Option<&'static str> {
    let pair = TWINS.into_iter().find(|pair| pair.contains(&service))?;
    pair.into_iter().find(|name| *name != service)
}
