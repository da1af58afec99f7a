//! Which services `setup` changes, whether it may, and what the administrator should know.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use mousedyn_flow::keeping;
use mousedyn_pamd::doors::{self, Way};
use mousedyn_pamd::edit::{self, Mode};
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::{self, Found, State, Survey};
use mousedyn_pamd::{MODULE, Stack};
use mousedyn_protocol::PROGRAM;
use mousedyn_store::settings;
use mousedyn_system::account;

use crate::output::{complain, say};
use crate::readiness::Readiness;
use crate::{machine, remote, selinux, users};

#[derive(clap::Args)]
pub struct Request {
    /// The file in /etc/pam.d to change [default: login and all that are on trial; with --undo, all]
    #[arg(long, value_name = "NAME")]
    pub service: Option<String>,
    /// Guard every local door that is installed: login, su, sudo, polkit, greeters and lockers
    #[arg(long, conflicts_with_all = ["service", "force"])]
    all: bool,
    /// Run the task and log the outcome, but turn nobody away
    #[arg(long, conflicts_with = "undo")]
    audit: bool,
    /// With --audit, put a service that enforces the task back on trial
    #[arg(long, requires = "audit", conflicts_with = "undo")]
    weaken: bool,
    /// Change a service for which the task is known to break things
    #[arg(long)]
    force: bool,
}

/// Plans the changes. Gives the notes that go with them, and whether they need the socket.
pub fn guard(files: &mut Files, request: &Request) -> anyhow::Result<(Vec<String>, bool)> {
    let mode = match (request.audit, request.weaken) {
        (false, _) => Mode::Enforce,
        (true, false) => Mode::Trial,
        (true, true) => Mode::Weaken,
    };
    let (survey, named) = (Survey::of(files), request.service.as_deref());
    let wanted = match named {
        Some(service) => check_service(service, request.force).map(|()| vec![service])?,
        None => wanted(&survey, request),
    };
    ensure!(
        machine::module().is_some() && Path::new(PROGRAM).exists(),
        "{MODULE} or {PROGRAM} is not installed; install the package, or run `sudo make install`"
    );
    let is_alone = !request.all && wanted.len() == 1;
    let (enrolled, mut guarded) = (enrolled()?, Vec::new());
    let mut readiness = Readiness::of(&users::store()?, &enrolled);
    for service in wanted {
        let is_new = !request.audit && survey.state(service) != Some(State::Guarded);
        let checked = check_machine(service, is_new && !readiness.has_worked(service));
        match checked.and_then(|()| Ok(edit::guard_with_twin(files, service, mode)?)) {
            Ok(()) => guarded.push(service),
            Err(why) if !is_alone => say(format!("{service} is left out: {why:#}."))?,
            Err(why) => return Err(why),
        }
    }
    ensure!(!guarded.is_empty(), "no door could be guarded");
    guarded.extend(named.and_then(mousedyn_pamd::twin));
    let socket = request.all || guarded.iter().any(|name| doors::needs_socket(name));
    let mut notes = notes(files, &guarded, &enrolled, mode)?;
    if !request.audit {
        let people: Vec<_> = readiness.people().collect();
        ensure!(
            people.is_empty(),
            "not everyone is ready, so nothing is enforced. A trial period (`setup --audit`) learns the rest.\n{}",
            people.join("\n")
        );
        (readiness.doors).retain(|door| guarded.contains(&&*door.service));
        notes.extend(readiness.doors());
    }
    if guarded
        .iter()
        .any(|name| doors::way(name) == Some(Way::Terminal))
    {
        notes.extend(remote::notes(&settings::load(None)?));
    }
    Ok((notes, socket))
}

/// Where no service is named, no door is left behind: a trial ends everywhere, and a guard that
/// was lost comes back, unless it needs --force.
fn wanted<'a>(survey: &'a Survey, request: &Request) -> Vec<&'a str> {
    let is_wanted = |door: &&Found| match door.state {
        State::OnTrial if !request.audit => true,
        state => machine::is_served(door.way) && (request.all || state == State::Lost),
    };
    let mut wanted: Vec<_> = survey
        .doors()
        .filter(is_wanted)
        .map(|door| &*door.service)
        .collect();
    if !request.all && !wanted.contains(&"login") {
        wanted.insert(0, "login");
    }
    wanted
}

fn check_service(service: &str, is_forced: bool) -> anyhow::Result<()> {
    let is_shared = survey::is_shared(service) || service.ends_with("-auth") || service == "other";
    if is_shared && doors::way(service).is_none() {
        bail!(
            "{service} is shared with services that have no console, such as ssh; name one service"
        );
    }
    let harm = match doors::way(service) {
        way if machine::is_served(way) => return Ok(()),
        Some(Way::Remote) => {
            "the task cannot be shown over ssh or any other remote connection, so each login with a password would cost an enrolled user a recovery code"
        }
        _ => {
            "the program is not known. If it serves the network or cannot wait for the task, it will ask for a recovery code each time, or lock out every enrolled user"
        }
    };
    ensure!(
        is_forced,
        "for {service}, {harm}.\nTo do it anyway, add --force."
    );
    Ok(())
}

/// Refuses whatever would lock everyone out. A door `is_unproven` if it is about to enforce a task
/// that has never worked there.
fn check_machine(service: &str, is_unproven: bool) -> anyhow::Result<()> {
    ensure!(
        service != "login" || machine::has_getty(),
        "no getty runs on a virtual terminal, nor kmscon, so the task could not be shown; on a serial console, each login would cost a recovery code"
    );
    if let Some(why) = doors::way(service).and_then(machine::obstacle) {
        bail!("the task could not be shown, because {why}");
    }
    // SELinux may bar a door's program from the store or the devices, and only a run there shows it.
    ensure!(
        !is_unproven || !selinux::is_enforcing(),
        "SELinux is enforcing, and the task has not yet worked at {service}. Put it on trial with `sudo mousedyn setup --audit --service {service}`, and do the task there once"
    );
    Ok(())
}

/// The users who are enrolled. Refuses if one of them would be locked out, or if there are none and
/// the settings ask nobody to enroll.
fn enrolled() -> anyhow::Result<Vec<String>> {
    let store = users::store()?;
    let settings = settings::load(None)?;
    for name in account::unknown(&settings.require_enrollment) {
        let warning = format!("\"{name}\" in require-enrollment is no user or group");
        complain(warning);
    }
    let names = store.names()?;
    for name in &names {
        let templates = keeping::usable(&users::stored(&store, name)?.files()?);
        templates.with_context(|| format!("{name} would be locked out"))?;
    }
    ensure!(
        settings.asks_to_enroll() || !names.is_empty(),
        "nobody has enrolled and passed a trial login yet; run `sudo mousedyn enroll USER`"
    );
    Ok(names)
}

fn notes(
    files: &Files,
    services: &[&str],
    enrolled: &[String],
    mode: Mode,
) -> anyhow::Result<Vec<String>> {
    let names = match enrolled {
        [] => "whoever enrolls".to_owned(),
        names => names.join(", "),
    };
    let others =
        "Users who are not enrolled, and need not be, still log in with the password alone.";
    let shown = format!("After the password, the task is shown to: {names}.");
    let mut notes = vec![shown, others.to_owned()];
    for service in services {
        let stack = Stack::auth(files, service)?;
        let is_on_trial = edit::is_on_trial(files, service, &stack);
        if mode != Mode::Enforce && !is_on_trial {
            say(format!(
                "{service} enforces the task, and goes on doing so. To put it back on trial, add --weaken."
            ))?;
        }
        let state = match is_on_trial {
            true => "This is a trial period: outcomes are logged, and nobody is turned away.",
            false => {
                "Where the task cannot be shown, as over ssh or on a serial console, enrolled users need a recovery code."
            }
        };
        let ways_around = stack.simulate().ways_around.into_iter();
        let ways_around = ways_around.map(|name| format!("{name} can take the place of the task."));
        for note in [state.to_owned()].into_iter().chain(ways_around) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    Ok(notes)
}
