//! Files that are named on the command line.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use mousedyn_command::files;
use mousedyn_command::recording::to_csv;

#[test]
fn a_file_behind_a_link_is_left_to_its_owner_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "older and longer").unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o644)).unwrap();
    symlink(&file, &link).unwrap();
    files::write(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), "new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(files::check_apart(&link, [&file]).is_err());
}

#[test]
fn a_recording_that_a_spreadsheet_saved_as_unicode_text_reads_the_same() {
    let clean = "time,event,x,y,name,size\n0,start,,,,\n0.5,keydown,,,é,\n";
    let saved = format!("\u{feff}Zoë\r\n{}", clean.replace(',', "\t"));
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&file, bytes).unwrap();
    assert_eq!(to_csv(&files::read_recording(file.path()).unwrap()), clean);
}
