//! What login and the watch tell each other about a locked screen, through root's files in /run.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use rustix::time::ClockId;

use crate::clock;

/// The matches that still hold for sudo: one file for each user, named by the decimal uid.
pub const HELD: &str = "/run/mousedyn-auth/held";
/// When each user last passed a locker, in files that are named in the same way.
pub const UNLOCKED: &str = "/run/mousedyn-auth/unlocked";

/// Notes that a locker has just admitted this user.
pub fn note(uid: u32) -> io::Result<()> {
    write(UNLOCKED.as_ref(), uid, clock::read(ClockId::Boottime))
}

/// When a locker last admitted this user, in seconds since boot, suspend included.
pub fn latest(uid: u32) -> Option<f64> {
    read(UNLOCKED.as_ref(), uid)
}

/// Ends the matches that still hold for this user, if there are any.
pub fn end_held(uid: u32) -> io::Result<()> {
    match fs::remove_file(Path::new(HELD).join(uid.to_string())) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn write(folder: &Path, uid: u32, time: f64) -> io::Result<()> {
    let mut folders = DirBuilder::new();
    folders.recursive(true).mode(0o700).create(folder)?;
    let mut options = File::options();
    options.write(true).create(true).truncate(true).mode(0o600);
    let mut file = options.open(folder.join(uid.to_string()))?;
    file.write_all(format!("{time}\n").as_bytes())
}

/// The newline shows that the writer has finished.
fn read(folder: &Path, uid: u32) -> Option<f64> {
    let text = fs::read_to_string(folder.join(uid.to_string())).ok()?;
    text.strip_suffix('\n')?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_users_own_latest_whole_note_is_read() {
        let run = tempfile::tempdir().unwrap();
        let folder = run.path().join("not/there");
        assert_eq!(read(&folder, 1000), None);
        write(&folder, 1000, 1234.5678).unwrap();
        write(&folder, 1000, 2000.5).unwrap();
        assert_eq!(read(&folder, 1000), Some(2000.5));
        assert_eq!(read(&folder, 1001), None);
        fs::write(folder.join("1000"), "20").unwrap();
        assert_eq!(read(&folder, 1000), None);
    }
}
