//! What `doctor` finds of the programs that ask for a password.

use mousedyn_pamd::doors::{self, Way};
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::{Found, State, Survey};
use mousedyn_pamd::{FOLDER, edit, is_enforcing};
use mousedyn_store::{PATH, Store, settings};

use super::findings::Findings;
use crate::readiness::Readiness;
use crate::service::{self, UNIT};
use crate::{lockers, machine, remote};

impl Findings {
    pub(super) fn doors(&mut self) {
        let files = Files::installed();
        for door in Survey::of(&files).doors() {
            if door.state == State::Lost {
                let (fact, cure) = machine::loss(door);
                self.problem(fact, cure);
            } else if door.has_task() {
                self.guarded_door(&files, door);
            }
        }
        if settings::load(None).is_ok_and(|settings| remote::is_bypassed(&settings)) {
            self.problem(remote::BYPASS, remote::CURE);
        }
        // What is wrong with the store is found with the users.
        let store = Store::at(PATH.as_ref());
        for sentence in Readiness::of(&store, &store.names().unwrap_or_default()).people() {
            match is_enforcing(&files) {
                true => self.problem("a door enforces a template that is not ready", sentence),
                false => self.note(sentence),
            }
        }
        for sentence in machine::openings(&files) {
            self.note(sentence);
        }
    }

    fn guarded_door(&mut self, files: &Files, door: &Found) {
        let Found { service, name, .. } = door;
        // Only systemd puts polkit's helper in a sandbox.
        let is_served = (service::has_systemd() && service::is_on())
            || (!service::has_systemd() && door.way == Some(Way::Polkit))
            || lockers::exempt(files).contains(&service.as_str());
        if let Some(why) = door.way.and_then(machine::obstacle) {
            self.problem(
                format!("{name} cannot show the task: {why}"),
                format!("Mend that, or run `sudo mousedyn setup --undo --service {service}`."),
            );
        } else if doors::needs_socket(service) && !is_served {
            let who = match door.way {
                Some(Way::Locker) => name.clone(),
                Some(Way::Polkit) => "polkit, from its version 127 on,".to_owned(),
                _ => format!("a screen locker that uses the service {service}"),
            };
            let fact = format!("{who} will open for nobody, because {UNIT} is not on");
            if service::has_systemd() {
                self.problem(fact, format!("Run `sudo systemctl enable --now {UNIT}`."));
            } else if door.way.is_some() && edit::has_block(files, service) {
                self.problem(fact, "Run `sudo mousedyn upgrade`.");
            } else {
                // Nothing says that a locker uses this service, and its lines are root's own choice.
                self.note(fact);
            }
        }
        if edit::hides_vendors_change(files, service) {
            self.problem(
                format!("{FOLDER}/{service} is a copy of a vendor's file that has changed since"),
                format!(
                    "Run `sudo mousedyn setup --undo --service {service}`, and then {}.",
                    machine::setup_command(service)
                ),
            );
        }
    }
}
