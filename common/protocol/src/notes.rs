//! What `mousedyn setup` leaves for the module, which must read it where `mousedyn-auth` cannot
//! be reached.

use std::fs;
use std::io::ErrorKind;

/// A folder with a note for each service that `setup --undo` has left without the task.
pub const UNDONE: &str = "/run/mousedyn-undone";
/// On a machine without systemd, the services at which callers that are not root get no task.
pub const NO_SOCKET: &str = "/etc/security/mousedyn.no-socket";

/// A note: the fingerprint of these files as they are now, and then their paths.
///
/// The fingerprint changes with every edit that could bring the module back into the stack, and
/// with few others, because another package's upgrade should not shut a locker again.
pub fn write(paths: &[&str]) -> Option<String> {
    let read = |path: &&str| match fs::read(path) {
        Ok(bytes) => Some(String::from_utf8_lossy(&bytes).to_ascii_lowercase()),
        Err(error) => (error.kind() == ErrorKind::NotFound).then(|| "include nothing".to_owned()),
    };
    let texts: Vec<_> = paths.iter().map(read).collect::<Option<_>>()?;
    // Any edit can steer to a line that is there, and a continued line has no keyword of its own.
    let is_delicate = |text: &String| text.contains("pam_mousedyn") || text.contains('\\');
    let counts_all = texts.iter().any(is_delicate);
    let counts = |line: &&str| counts_all || line.contains("include") || line.contains("substack");
    let lines =
        (texts.iter()).flat_map(|text| text.split_inclusive('\n').filter(counts).chain(["\0"]));
    // FNV-1a is enough, since only root writes these files.
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = lines.flat_map(str::bytes).fold(0xcbf2_9ce4_8422_2325, mix);
    Some(format!("{hash:016x}\n{}\n", paths.join("\n")))
}

/// Whether the files that a note names are still as it found them.
pub fn holds(note: &str) -> bool {
    let paths: Vec<_> = note.lines().skip(1).collect();
    !paths.is_empty() && write(&paths).is_some_and(|now| now == note)
}
