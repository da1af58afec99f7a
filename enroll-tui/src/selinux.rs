//! Whether SELinux is on, and which of our files lack the labels that etc/mousedyn.cil gives them.

use std::fs;
use std::path::{Path, PathBuf};

use mousedyn_pamd::files::entries;
use mousedyn_protocol::{OVERDUE, PROGRAM};
use mousedyn_system::unlocks::HELD;

use crate::machine;

const ENFORCE: &str = "/sys/fs/selinux/enforce";

pub fn is_on() -> bool {
    Path::new(ENFORCE).exists()
}

pub fn is_enforcing() -> bool {
    is_on() && !fs::read_to_string(ENFORCE).is_ok_and(|mode| mode.trim() == "0")
}

/// The first file in each of our places that login programs may be barred from, and the cure.
pub fn mislabelled() -> Vec<(String, String)> {
    let runtime = Path::new(HELD).parent().map(PathBuf::from);
    let places = [
        (Some(mousedyn_store::PATH.into()), "var_auth_t"),
        (Some(OVERDUE.into()), "var_auth_t"),
        (runtime, "var_auth_t"),
        (Some(PROGRAM.into()), "bin_t"),
        (machine::module(), "lib_t"),
    ];
    let command = std::env::current_exe().unwrap_or_default();
    let prefix = command.ancestors().nth(2).unwrap_or("/usr".as_ref());
    let policy = prefix.join("share/selinux/packages/mousedyn.cil");
    let check = |(place, wanted): (Option<PathBuf>, _)| {
        let (path, label) = first_in(place.clone()?, wanted)?;
        let (path, policy, place) = (path.display(), policy.display(), place.as_ref()?.display());
        Some((
            format!("{path} has the SELinux label \"{label}\", and needs the type {wanted}"),
            format!("Run `sudo semodule -X 200 -i {policy}` and `sudo restorecon -R {place}`."),
        ))
    };
    places.into_iter().filter_map(check).collect()
}

/// The first file whose type is not the wanted one, and its label.
fn first_in(path: PathBuf, wanted: &str) -> Option<(PathBuf, String)> {
    let is_folder = fs::symlink_metadata(&path).ok()?.is_dir();
    let mut bytes = [0; 256];
    let length = rustix::fs::getxattr(&path, "security.selinux", &mut bytes[..]).unwrap_or(0);
    let label = String::from_utf8_lossy(&bytes[..length]);
    let label = label.trim_end_matches('\0').to_owned();
    if label.split(':').nth(2) != Some(wanted) {
        return Some((path, label));
    }
    is_folder.then(|| entries(path).find_map(|entry| first_in(entry, wanted)))?
}
