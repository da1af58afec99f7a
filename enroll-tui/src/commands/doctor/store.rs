//! What `doctor` finds in the settings and the store.

use std::path::Path;

use mousedyn_flow::keeping;
use mousedyn_flow::records::fit::best_fit;
use mousedyn_flow::seat::Device;
use mousedyn_flow::store::{Records, Store as _};
use mousedyn_model::text::duration;
use mousedyn_pamd::MODULE;
use mousedyn_store::{Error, PATH, Store, settings};
use mousedyn_system::{account, clock};

use super::findings::Findings;
use crate::users;

impl Findings {
    pub(super) fn settings(&mut self, path: Option<&Path>, has_session_line: bool) {
        let settings = settings::load(path).unwrap_or_else(|error| {
            let salvaged = settings::salvage(path);
            let more = match salvaged.require_enrollment == ["*"] {
                true => ", and everyone else but root must enroll",
                false => "",
            };
            let effect =
                format!("Until that is mended, enrolled users need a recovery code{more}.");
            self.problem(error, effect);
            salvaged
        });
        if !settings.require_enrollment.is_empty() && !has_session_line {
            let cure = format!("Put `session requisite {MODULE}` before the other session lines.");
            self.problem("require-enrollment turns nobody away", cure);
        }
        for (key, names) in [
            ("require-enrollment", &settings.require_enrollment),
            ("offer-enrollment", &settings.offer_enrollment),
        ] {
            for name in account::unknown(names) {
                self.problem(
                    format!("\"{name}\" in {key} is no user or group"),
                    "Give each its own quotes, as [\"alice\", \"@staff\"], and mind the case.",
                );
            }
        }
    }

    pub(super) fn store(&mut self, devices: &[Device]) {
        let store = Store::at(PATH.as_ref());
        let names = match store.names() {
            Ok(names) => names,
            Err(error @ Error::Missing(_)) => {
                let cure = format!(
                    "Run `sudo mkdir -m 700 {PATH}`: without it the module refuses everyone."
                );
                return self.problem(error, cure);
            }
            Err(error) => {
                return self.problem(error, "Until that is mended, the module refuses everyone.");
            }
        };
        if let Err(fault) = store.reserve() {
            self.problem(
                fault,
                "Until that is mended, nothing is learned and nobody can enroll.",
            );
        }
        if names.is_empty() && settings::load(None).is_ok_and(|s| s.asks_to_enroll()) {
            self.note("nobody is enrolled yet, and users will be asked to");
        } else if names.is_empty() {
            self.problem("nobody is enrolled", "Run `sudo mousedyn enroll USER`.");
        }
        for name in names {
            if let Err(error) = self.user(&store, &name, devices) {
                self.problem(
                    error,
                    format!("Until that is mended, {name} may not get in."),
                );
            }
        }
    }

    fn user(&mut self, store: &Store, name: &str, devices: &[Device]) -> anyhow::Result<()> {
        let Some(user) = store.user(name)? else {
            return Ok(());
        };
        if let Some(misfit) = users::stray(store, name, &user) {
            self.problem(misfit, "Until then, no account can use it for the task.");
        }
        let files = user.files()?;
        files.check_writable()?;
        let caches = files.seen().and_then(|_| keeping::usable(&files));
        let caches = caches.unwrap_or_else(|fault| {
            self.problem(
                fault,
                format!("Until that is mended, {name} needs a recovery code."),
            );
            Vec::new()
        });
        for cache in &caches {
            if let Err(fault) = files.enrollment(cache.summary.slot()) {
                self.problem(
                    fault,
                    "The template works, but learns nothing and will not outlast an upgrade.",
                );
            }
        }
        let is_enrolled = |device: &Device| best_fit(&caches, device).is_some();
        if devices.iter().any(is_enrolled) {
            self.fine(format!("{name} is enrolled"));
        } else {
            self.problem(
                format!("no device that {name} has enrolled can be used"),
                format!("Connect it, or run `sudo mousedyn enroll {name}`."),
            );
        }
        if files.codes()?.left() == 0 {
            self.problem(
                format!("{name} has no recovery codes left"),
                format!("Run `sudo mousedyn codes {name}`."),
            );
        }
        if let wait @ 1.. = files.tries()?.wait(clock::date()) {
            self.problem(
                format!("{name} must wait {} after failed tries", duration(wait)),
                format!("Run `sudo mousedyn reset {name}`."),
            );
        }
        Ok(())
    }
}
