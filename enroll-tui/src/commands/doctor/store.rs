//! What `doctor` finds in the settings and the store.

use std::path::Path;

use mousedyn_console::input::Device;
use mousedyn_flow::host::date;
use mousedyn_flow::login;
use mousedyn_model::text::duration;
use mousedyn_store::settings::Settings;
use mousedyn_store::{Error, PATH, Store, User};
use mousedyn_system::account::Account;

use super::Findings;
use crate::machine;
use crate::pam::MODULE;

/// The type of file that SELinux lets login programs change.
const LABEL: &str = "var_auth_t";

impl Findings {
    pub(super) fn settings(&mut self, path: Option<&Path>, has_session_line: bool) {
        match Settings::load(path) {
            Err(error) => self.problem(error, "Until that is mended, enrolled users need a recovery code, and nobody is made to enroll."),
            Ok(settings) if !settings.require_enrollment.is_empty() && !has_session_line => {
                self.problem("require-enrollment turns nobody away", format!("Add `session requisite {MODULE}` after the auth line."));
            }
            Ok(_) => {}
        }
    }

    pub(super) fn store(&mut self, devices: &[Device]) {
        let opened = Store::open(PATH.as_ref()).and_then(|store| Ok((store.names()?, store)));
        let (names, store) = match opened {
            Ok(opened) => opened,
            Err(error @ Error::Missing(_)) => {
                return self.problem(
                    error,
                    format!(
                        "Run `sudo mkdir -m 700 {PATH}`: without it the module refuses everyone."
                    ),
                );
            }
            Err(error) => {
                return self.problem(error, "Until that is mended, the module refuses everyone.");
            }
        };
        if let Some(label) = machine::selinux_label(PATH).filter(|label| !label.contains(LABEL)) {
            let cure = format!(
                "Run `semanage fcontext -a -t {LABEL} '{PATH}(/.*)?'` and `restorecon -R {PATH}`."
            );
            self.problem(format!("{PATH} has the SELinux label \"{label}\""), cure);
        }
        if names.is_empty() {
            self.problem("nobody is enrolled", "Run `sudo mousedyn enroll USER`.");
        }
        for name in names {
            let checked = store.user(&name).and_then(|user| {
                user.map(|user| self.user(&name, &user, devices))
                    .transpose()
            });
            if let Err(error) = checked {
                self.problem(
                    error,
                    format!("Until that is mended, {name} may not get in."),
                );
            }
        }
    }

    fn user(&mut self, name: &str, user: &User, devices: &[Device]) -> Result<(), Error> {
        if !Account::find(name).is_ok_and(|account| account.name() == name) {
            let cure = format!(
                "If it was renamed, rename its folder in {PATH} too; if deleted, run `sudo mousedyn remove {name}`."
            );
            self.problem(
                format!("{name} is enrolled, but no account has that name"),
                cure,
            );
        }
        user.check_writable()?;
        let kinds = match login::templates(user) {
            Ok(templates) => templates.into_keys().collect(),
            Err(why) => {
                self.problem(
                    why,
                    format!("Until that is mended, {name} needs a recovery code."),
                );
                Vec::new()
            }
        };
        let (left, wait) = (user.codes()?.left(), user.tries()?.wait(date()));
        if devices.iter().any(|device| kinds.contains(&device.kind)) {
            self.fine(format!("{name} is enrolled"));
        } else {
            self.problem(
                format!("no device that {name} has enrolled can be used"),
                format!("Connect it, or run `sudo mousedyn enroll {name}`."),
            );
        }
        if left == 0 {
            self.problem(
                format!("{name} has no recovery codes left"),
                format!("Run `sudo mousedyn codes {name}`."),
            );
        }
        if wait > 0 {
            self.problem(
                format!("{name} must wait {} after failed tries", duration(wait)),
                format!("Run `sudo mousedyn reset {name}`."),
            );
        }
        Ok(())
    }
}
