//! Reading and writing the files that are named on the command line.

use std::fs::{File, Metadata, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context, ensure};
use mousedyn_model::recording::Recording;
use tempfile::NamedTempFile;

use crate::recording::{MOST_BYTES, from_csv};

const PRIVATE: u32 = 0o600;
/// More than the longest recording that a person makes in one go.
const ROOM: usize = 4 << 20;

/// Reads a whole file, or refuses it as soon as it passes the limit.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= MOST_BYTES,
        "{} is larger than the limit of {} MiB",
        path.display(),
        MOST_BYTES >> 20
    );
    Ok(bytes)
}

pub fn read_recording(path: &Path) -> anyhow::Result<Recording> {
    let mut bytes = read(path)?;
    // A spreadsheet saves its "Unicode text" as UTF-16.
    if let Some(text) = bytes.strip_prefix(b"\xff\xfe") {
        let units = text.as_chunks().0.iter().copied().map(u16::from_le_bytes);
        bytes = String::from_utf16_lossy(&Vec::from_iter(units)).into_bytes();
    }
    from_csv(&bytes).with_context(|| path.display().to_string())
}

/// Writes a file that only its owner can read.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    write_with(path, |file| Ok(file.write_all(content.as_ref())?))
}

/// The same, for content that is too large to hold.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if !is_special(path) {
        return replace_with(path, PRIVATE, fill);
    }
    let write = || {
        let mut options = File::options();
        let mut file = options.write(true).create(true).mode(PRIVATE).open(path)?;
        // The mode comes first, so that a file which cannot be made private is left as it was.
        if file.metadata()?.is_file() {
            file.set_permissions(Permissions::from_mode(PRIVATE))?;
            file.set_len(0)?;
        }
        fill(&mut file)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Replaces a file all at once.
pub fn replace(path: &Path, content: impl AsRef<[u8]>, mode: u32) -> anyhow::Result<()> {
    replace_with(path, mode, |file| Ok(file.write_all(content.as_ref())?))
}

/// For a command that would otherwise find out after minutes of someone's work.
pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    ensure!(!path.is_dir(), "{} is a folder", path.display());
    if !is_special(path) {
        let tried = draft(path).and_then(|mut file| file.write_all(&vec![b' '; ROOM]));
        tried.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// For a command whose output would otherwise take the place of what it was made from.
pub fn check_apart(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<()> {
    let identity = |path: &Path| {
        let found = path.metadata().ok().filter(Metadata::is_file)?;
        Some((found.dev(), found.ino()))
    };
    let written = identity(output);
    let mut read = inputs.into_iter().map(|input| identity(input.as_ref()));
    ensure!(
        written.is_none() || read.all(|input| input != written),
        "{} is also an input; name another file for the output",
        output.display()
    );
    Ok(())
}

fn replace_with(
    path: &Path,
    mode: u32,
    fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let write = || {
        let mut file = draft(path)?;
        file.as_file()
            .set_permissions(Permissions::from_mode(mode))?;
        fill(file.as_file_mut())?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|failure| failure.error)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Renaming over /dev/null or /dev/stdout would replace the device or the link itself.
fn is_special(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_file())
}

fn draft(path: &Path) -> std::io::Result<NamedTempFile> {
    NamedTempFile::new_in(path.parent().unwrap_or(path))
}
