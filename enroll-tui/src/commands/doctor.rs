//! `mousedyn doctor`

mod doors;
mod findings;
mod stacks;
mod store;

use mousedyn_confine::Confinement;
use mousedyn_console::view::fits;
use mousedyn_console::vt;
use mousedyn_flow::seat::Device;
use mousedyn_input::{Pointers, Receivers};
use mousedyn_pamd::MODULE;
use mousedyn_protocol::PROGRAM;

use self::findings::Findings;
use crate::output::{self, Answer};
use crate::{machine, selinux, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print a JSON array, with an object for each finding
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    users::require_root()?;
    let mut findings = Findings::default();
    findings.module();
    findings.confinement();
    findings.labels();
    findings.stacks();
    findings.doors();
    findings.console();
    let devices = findings.pointers();
    findings.store(&devices);
    output::report(arguments.json, &findings, &findings.lines())?;
    Ok(Answer::yes_if(!findings.has_problem()))
}

impl Findings {
    fn module(&mut self) {
        match machine::module() {
            Some(path) => self.fine(format!("the module is {}", path.display())),
            None => self.problem(
                format!("{MODULE} is not installed"),
                "Install the package, or run `sudo make install`.",
            ),
        }
        if rustix::fs::access(PROGRAM, rustix::fs::Access::EXEC_OK).is_err() {
            let cure = "Install the package again: without it the module refuses everyone.";
            self.problem(format!("{PROGRAM} cannot be run"), cure);
        }
    }

    /// A gap is no problem, since logins work with it.
    fn confinement(&mut self) {
        match Confinement::rehearse().as_deref() {
            Ok([]) => self.fine("mousedyn-auth confines itself, with Landlock and seccomp"),
            Ok(gaps) => (gaps.iter()).for_each(|gap| self.note(format!("mousedyn-auth {gap}"))),
            Err(error) => self.note(format!("cannot try the confinement: {error}")),
        }
    }

    fn labels(&mut self) {
        if !selinux::is_on() {
            return;
        }
        let faults = selinux::mislabelled();
        if faults.is_empty() {
            self.fine("the SELinux labels are right");
        }
        for (fact, cure) in faults {
            self.problem(fact, cure);
        }
    }

    fn console(&mut self) {
        if machine::has_getty() {
            self.fine("login runs on a virtual terminal");
        } else {
            let cure = "Run agetty on a virtual terminal, or kmscon: a serial console cannot show the task.";
            self.problem("no getty runs on a virtual terminal", cure);
        }
        for (number, size) in vt::sizes() {
            if let Err(why) = fits(size) {
                let cure = "Choose a smaller font, with setfont or in /etc/default/console-setup.";
                self.problem(format!("tty{number} is too small: {why}"), cure);
            }
        }
    }

    /// Gives the pointers that can be read.
    fn pointers(&mut self) -> Vec<Device> {
        let opened = Pointers::open(Receivers::Shared).map(|pointers| pointers.devices());
        let devices = opened.unwrap_or_else(|error| {
            self.note(format!("cannot open the devices in /dev/input: {error}"));
            Vec::new()
        });
        let (held, free): (Vec<_>, Vec<_>) = devices.into_iter().partition(|device| device.is_held);
        for Device { kind, name, .. } in &free {
            self.fine(format!("{kind}: {name}"));
        }
        for Device { kind, name, .. } in &held {
            let fact = format!("the {kind} \"{name}\" is held by another program");
            if free.iter().any(|other| other.kind == *kind) {
                self.note(format!("{fact}, which is fine if that is a remapper"));
            } else {
                self.problem(
                    fact,
                    "Find it with `sudo fuser -v /dev/input/event*`, and stop it.",
                );
            }
        }
        if free.is_empty() && held.is_empty() {
            self.problem(
                "no pointer is connected",
                "Plug in a mouse, and check that the evdev driver is loaded.",
            );
        }
        free
    }
}
