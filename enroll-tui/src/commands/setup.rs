//! `mousedyn setup`

mod intent;
mod preview;

use std::io::IsTerminal;

use anyhow::ensure;
use mousedyn_pamd::edit::Mode;
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::Survey;
use mousedyn_pamd::{FOLDER, memory};

use self::intent::{Intent, Request, guard, undo};
use crate::output::{Answer, agrees, say};
use crate::service::{self, UNIT};
use crate::{changes, greeter, lockers, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file in /etc/pam.d to change [default: login and all that are on trial; with --undo, all]
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// Guard every local door that is installed: login, su, sudo, polkit, greeters and lockers
    #[arg(long, conflicts_with_all = ["service", "force"])]
    all: bool,
    /// Run the task and log the outcome, but turn nobody away
    #[arg(long, conflicts_with = "undo")]
    audit: bool,
    /// With --audit, put a service that enforces the task back on trial
    #[arg(long, requires = "audit", conflicts_with = "undo")]
    weaken: bool,
    /// Take the module out again
    #[arg(long)]
    undo: bool,
    /// Also show each line that changes
    #[arg(long)]
    diff: bool,
    /// Show each line that would change, and change none
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    /// Change a service for which the task is known to break things
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    users::require_root()?;
    let mut files = Files::installed();
    let before = Survey::of(&files);
    let named = arguments.service.as_deref();
    ensure!(
        named.is_none_or(|name| files.services().contains(name)
            || before.state(name).is_some()
            || memory::read(&files).contains_key(name)),
        "there is no such service in {FOLDER}"
    );
    let Intent { mut notes, socket } = match arguments.undo {
        true => undo(&mut files, named)?,
        false => guard(&mut files, &request(arguments))?,
    };
    lockers::plan_exemption(&mut files)?;
    if !arguments.undo {
        notes.extend(lockers::openings(&files));
    }
    let socket = socket.filter(|is_on| service::has_systemd() && *is_on != service::is_on());
    notes.extend(socket.map(|is_on| match is_on {
        true => format!(
            "{UNIT} will be turned on, for screen lockers, polkit and users' own `status` and `verify`."
        ),
        false => format!("{UNIT} will be turned off."),
    }));
    let extension = greeter::due(&files);
    notes.extend(extension.map(|is_on| {
        let state = if is_on { "on" } else { "off" };
        format!("The extension that keeps gdm's greeter from asking for the password twice will be turned {state}.")
    }));
    let changes = files.changes()?;
    if changes.is_empty() && socket.is_none() && extension.is_none() {
        if !arguments.dry_run {
            lockers::tend_notes(arguments.undo);
        }
        say("Nothing to change.")?;
        return Ok(Answer::Yes);
    }
    if arguments.diff || arguments.dry_run {
        changes.iter().try_for_each(preview::diff)?;
    } else if !arguments.yes {
        notes.push("To see each line that changes, add --diff.".to_owned());
    }
    preview::table(&before, &Survey::of(&files))?;
    notes.iter().try_for_each(say)?;
    if arguments.dry_run {
        return Ok(Answer::Yes);
    }
    ensure!(
        arguments.yes || std::io::stdin().is_terminal(),
        "there is no terminal to ask on; add --yes"
    );
    if !arguments.yes && !agrees("Make this change?")? {
        say("Nothing was changed.")?;
        return Ok(Answer::No);
    }
    // A locker that needs the socket must never be without it.
    socket
        .filter(|is_on| *is_on)
        .map(service::turn)
        .transpose()?;
    changes::make_all(&changes)?;
    lockers::tend_notes(arguments.undo);
    greeter::tend();
    socket
        .filter(|is_on| !is_on)
        .map(service::turn)
        .transpose()?;
    if !arguments.undo {
        say(
            "Done. Stay logged in here until a login on another console (Ctrl-Alt-F3) has worked.",
        )?;
    }
    Ok(Answer::Yes)
}

fn request(arguments: &Arguments) -> Request<'_> {
    Request {
        service: arguments.service.as_deref(),
        is_all: arguments.all,
        mode: match (arguments.audit, arguments.weaken) {
            (false, _) => Mode::Enforce,
            (true, false) => Mode::Trial,
            (true, true) => Mode::Weaken,
        },
        is_forced: arguments.force,
    }
}
