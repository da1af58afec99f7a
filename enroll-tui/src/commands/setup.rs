//! `mousedyn setup`

mod intent;
mod preview;

use std::io::IsTerminal;

use anyhow::ensure;
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::Survey;
use mousedyn_pamd::{FOLDER, edit, memory};

use self::intent::{Request, guard};
use crate::output::{Answer, declines, say};
use crate::service::{self, UNIT};
use crate::{changes, greeter, lockers, machine, users};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    request: Request,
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
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    users::require_root()?;
    let mut files = Files::installed();
    let before = Survey::of(&files);
    let named = arguments.request.service.as_deref();
    ensure!(
        named.is_none_or(|name| files.services().contains(name)
            || before.state(name).is_some()
            || memory::read(&files).contains_key(name)),
        "there is no such service in {FOLDER}"
    );
    // `socket` is whether the socket should be on, if that matters.
    let (mut notes, socket) = if arguments.undo {
        edit::undo(&mut files, named)?;
        let note = "The password alone will be enough again. Templates are kept.";
        (vec![note.to_owned()], named.is_none().then_some(false))
    } else {
        let (notes, needs_socket) = guard(&mut files, &arguments.request)?;
        (notes, needs_socket.then_some(true))
    };
    lockers::plan_exemption(&mut files)?;
    if !arguments.undo {
        notes.extend(machine::openings(&files));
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
    if !arguments.yes && declines("Make this change?")? {
        return Ok(Answer::No);
    }
    ensure!(
        files.changes()? == changes,
        "a file that was to be changed has been edited meanwhile, so nothing was changed; run this again"
    );
    // A locker that needs the socket must never be without it.
    if socket == Some(true) {
        service::turn(true)?;
    }
    changes::make_all(&changes)?;
    lockers::tend_notes(arguments.undo);
    greeter::tend();
    if socket == Some(false) {
        service::turn(false)?;
    }
    if !arguments.undo {
        say(
            "Done. Stay logged in here until a login on another console (Ctrl-Alt-F3) has worked.",
        )?;
    }
    Ok(Answer::Yes)
}
