//! An authentication through real libpam, the module and `mousedyn-auth`, for a user who is not
//! enrolled. `make bench` gives it a private store and /usr/libexec.

#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;

use anyhow::ensure;
use tempfile::TempDir;

const PAM_AUTHINFO_UNAVAIL: c_int = 9;

#[link(name = "pam")]
unsafe extern "C" {
    fn pam_start_confdir(
        service: *const c_char,
        user: *const c_char,
        conversation: *const [usize; 2],
        folder: *const c_char,
        handle: *mut *mut c_void,
    ) -> c_int;
    fn pam_authenticate(handle: *mut c_void, flags: c_int) -> c_int;
    fn pam_end(handle: *mut c_void, status: c_int) -> c_int;
}

/// A private pam.d.
pub struct Stack(TempDir);

impl Stack {
    pub fn new(module: &Path) -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        let line = format!("auth required {}\n", module.canonicalize()?.display());
        std::fs::write(folder.path().join("bench"), line)?;
        Ok(Self(folder))
    }

    pub fn authenticate(&self) -> anyhow::Result<()> {
        let folder = CString::new(self.0.path().as_os_str().as_encoded_bytes())?;
        let (service, user, mut handle) = (c"bench".as_ptr(), c"root".as_ptr(), ptr::null_mut());
        // SAFETY: all pointers are live, the conversation has no function and is never used, and
        // libpam checks for a null handle.
        let code = unsafe {
            pam_start_confdir(service, user, &[0; 2], folder.as_ptr(), &mut handle);
            let code = pam_authenticate(handle, 0);
            pam_end(handle, code);
            code
        };
        ensure!(
            code == PAM_AUTHINFO_UNAVAIL,
            "the module gave {code}; use `make bench`"
        );
        Ok(())
    }
}
