//! What `doctor` finds of the programs that ask for a password.

use mousedyn_pamd::doors::Way;
use mousedyn_pamd::files::Files;

use super::findings::Findings;
use crate::{machine, service};

impl Findings {
    pub(super) fn doors(&mut self) {
        let files = Files::installed();
        for door in machine::doors(&files).filter(|door| machine::is_guarded(&files, door)) {
            let (name, undo) = (
                door.name,
                format!("sudo mousedyn setup --undo --service {}", door.service),
            );
            if let Some(why) = machine::obstacle(door.way) {
                self.problem(
                    format!("{name} cannot show the task: {why}"),
                    format!("Mend that, or run `{undo}`."),
                );
            } else if door.way.is_locker() && !service::is_on() {
                self.problem(
                    format!(
                        "{name} will open for nobody, because {} is not on",
                        service::UNIT
                    ),
                    format!("Run `sudo systemctl enable --now {}`.", service::UNIT),
                );
            } else if door.way == Way::Gdm {
                self.note("gdm's greeter cannot show the task, and asks for a recovery code");
            }
        }
        if let Some(line) = machine::open_doors(&files) {
            self.note(line);
        }
    }
}
