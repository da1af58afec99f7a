//! Output that is named by a link.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use mousedyn_command::files;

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
