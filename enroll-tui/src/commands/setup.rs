//! `mousedyn setup`

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use mousedyn_flow::keeping;
use mousedyn_protocol::PROGRAM;
use mousedyn_store::settings;
use mousedyn_system::account;
use similar::TextDiff;

use crate::output::{Answer, agrees, complain, say};
use crate::pam::edit::{self, Mode};
use crate::pam::files::{Change, Files};
use crate::pam::{self, FOLDER, MODULE, Stack};
use crate::{machine, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file in /etc/pam.d to change [default: login; with --undo, all]
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// Run the task and log the outcome, but turn nobody away
    #[arg(long, conflicts_with = "undo")]
    audit: bool,
    /// With --audit, put a service that enforces the task back on trial
    #[arg(long, requires = "audit", conflicts_with = "undo")]
    weaken: bool,
    /// Take the module out again
    #[arg(long)]
    undo: bool,
    /// Show the change, and make none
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
    let named = arguments.service.as_deref();
    ensure!(
        named.is_none_or(|name| files.services().contains(name)),
        "there is no such service in {FOLDER}"
    );
    let notes = match arguments.undo {
        true => {
            edit::undo(&mut files, named)?;
            vec!["The password alone will be enough again. Templates are kept.".to_owned()]
        }
        false => guard(&mut files, named.unwrap_or("login"), arguments)?,
    };
    let changes = files.changes()?;
    if changes.is_empty() {
        say("Nothing to change.")?;
        return Ok(Answer::Yes);
    }
    changes.iter().try_for_each(show)?;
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
    for change in &changes {
        if let Some(backup) = change.make()? {
            say(format!("The old file is kept as {}.", backup.display()))?;
        }
    }
    if !arguments.undo {
        say(
            "Done. Stay logged in here until a login on another console (Ctrl-Alt-F3) has worked.",
        )?;
    }
    Ok(Answer::Yes)
}

/// Plans the change, and gives the notes that go with it.
fn guard(files: &mut Files, service: &str, arguments: &Arguments) -> anyhow::Result<Vec<String>> {
    check_service(service, arguments.force)?;
    check_machine(service)?;
    let enrolled = enrolled()?;
    let mode = match (arguments.audit, arguments.weaken) {
        (false, _) => Mode::Enforce,
        (true, false) => Mode::Trial,
        (true, true) => Mode::Weaken,
    };
    edit::guard_with_twin(files, service, mode)?;
    let stack = Stack::auth(files, service)?;
    if arguments.audit && !stack.is_on_trial() {
        say(format!(
            "{service} enforces the task, and goes on doing so. To put it back on trial, add --weaken."
        ))?;
    }
    Ok(notes(files, service, &stack, &enrolled))
}

fn show(change: &Change) -> anyhow::Result<()> {
    let name = change.path.display().to_string();
    match (&change.old, &change.new) {
        (_, None) => say(format!("{name} will be deleted.")),
        (None, _) if !change.is_service() => say(format!("{name} will be written.")),
        (old, Some(new)) => {
            let difference = TextDiff::from_lines(old.as_deref().unwrap_or_default(), new);
            let shown = difference.unified_diff().header(&name, &name).to_string();
            shown.replace('\t', " ").lines().try_for_each(say)?;
            say("")
        }
    }
}

fn check_service(service: &str, is_forced: bool) -> anyhow::Result<()> {
    if service.starts_with("common-")
        || service.starts_with("system-")
        || service.ends_with("-auth")
        || service == "other"
    {
        bail!(
            "{service} is shared with services that have no console, such as ssh; name one service"
        );
    }
    let harm = match service {
        "login" | "physlock" => return Ok(()),
        "sudo" | "sudo-i" | "su" | "su-l" => {
            "only a text console can show the task, so in a terminal window, tmux or ssh, each use would cost an enrolled user a recovery code"
        }
        "sshd" => {
            "the task cannot be shown over ssh, so each login with a password would cost an enrolled user a recovery code"
        }
        _ => {
            "the task needs root and a text console. A display manager or screen locker would ask for a recovery code at best, and may lock out every enrolled user"
        }
    };
    ensure!(
        is_forced,
        "for {service}, {harm}.\nTo do it anyway, add --force."
    );
    Ok(())
}

/// Refuses whatever would lock everyone out.
fn check_machine(service: &str) -> anyhow::Result<()> {
    ensure!(
        machine::module().is_some() && Path::new(PROGRAM).exists(),
        "{MODULE} or {PROGRAM} is not installed; install the package, or run `sudo make install`"
    );
    ensure!(
        service != "login" || machine::has_getty(),
        "no getty runs on a virtual terminal, so the task could not be shown; under kmscon or on a serial console, each login would cost a recovery code"
    );
    Ok(())
}

/// The users who are enrolled. Refuses if one of them would be locked out, or there are none.
fn enrolled() -> anyhow::Result<Vec<String>> {
    let store = users::store()?;
    for name in account::unknown(&settings::load(None)?.require_enrollment) {
        let warning = format!("\"{name}\" in require-enrollment is no user or group");
        complain("mousedyn", &warning);
    }
    let names = store.names()?;
    for name in &names {
        let templates = keeping::usable(&users::stored(&store, name)?.files()?);
        templates.with_context(|| format!("{name} would be locked out"))?;
    }
    ensure!(
        !names.is_empty(),
        "nobody has enrolled and passed a trial login yet; run `sudo mousedyn enroll USER`"
    );
    Ok(names)
}

fn notes(files: &Files, service: &str, stack: &Stack, enrolled: &[String]) -> Vec<String> {
    let services: Vec<_> = [service].into_iter().chain(pam::twin(service)).collect();
    let mut notes = vec![
        format!(
            "After the password, {} will show the task to: {}.",
            services.join(" and "),
            enrolled.join(", ")
        ),
        "Users who are not enrolled still log in with the password alone.".to_owned(),
        match stack.is_on_trial() {
            true => "This is a trial period: outcomes are logged, and nobody is turned away.",
            false => "Where the task cannot be shown, as on a serial console, enrolled users need a recovery code.",
        }
        .to_owned(),
    ];
    let ways_around = stack.simulate().ways_around.into_iter();
    notes.extend(ways_around.map(|name| format!("{name} can take the place of the task.")));
    let doors = machine::open_doors(files);
    if !doors.is_empty() {
        notes.push(format!(
            "The password alone still opens: {}.",
            doors.join(", ")
        ));
    }
    notes
}
