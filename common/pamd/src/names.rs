//! The names of PAM's folder, our module and some services.

pub const FOLDER: &str = "/etc/pam.d";
pub const MODULE: &str = "pam_mousedyn.so";
/// The last of the lines that `setup` adds.
pub const END: &str = "# END mousedyn";
/// libpam takes from this service each type of line that another service has none of.
pub const FALLBACK: &str = "other";
/// One program answers to both names, the second with `sudo -i` or `su -l`.
pub const TWINS: [[&str; 2]; 2] = [["sudo", "sudo-i"], ["su", "su-l"]];
/// On Debian this is a link to one of several files whose names begin with its own.
const SMARTCARD: &str = "gdm-smartcard";

/// The names by which a program may ask for the service's file.
pub fn aliases(service: &str) -> Vec<&str> {
    match TWINS.into_iter().find(|pair| pair.contains(&service)) {
        Some(pair) => pair.into(),
        None if service != SMARTCARD && service.starts_with(SMARTCARD) => vec![service, SMARTCARD],
        None => vec![service],
    }
}

/// The other name of the same program.
pub fn twin(service: &str) -> Option<&'static str> {
    let pair = TWINS.into_iter().find(|pair| pair.contains(&service))?;
    pair.into_iter().find(|name| *name != service)
}
