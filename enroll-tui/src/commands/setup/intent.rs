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
use crate::readiness::{self, Readiness};
use crate::{machine, remote, selinux, users};

pub struct Request<'a> {
    pub service: Option<&'a str>,
    /// Whether every door that is served is wanted, where no service is named.
    pub is_all: bool,
    pub mode: Mode,
    pub is_forced: bool,
}

/// What goes with the changes that have been planned in the files.
pub struct Intent {
    pub notes: Vec<String>,
    /// Whether the socket should be on, if that matters.
    pub socket: Option<bool>,
}

pub fn undo(files: &mut Files, service: Option<&str>) -> anyhow::Result<Intent> {
    edit::undo(files, service)?;
    Ok(Intent {
        notes: vec!["The password alone will be enough again. Templates are kept.".to_owned()],
        socket: service.is_none().then_some(false),
    })
}

pub fn guard(files: &mut Files, request: &Request<'_>) -> anyhow::Result<Intent> {
    let survey = Survey::of(files);
    let wanted = match request.service {
        Some(service) => check_service(service, request.is_forced).map(|()| vec![service])?,
        None => wanted(&survey, request),
    };
    ensure!(
        machine::module().is_some() && Path::new(PROGRAM).exists(),
        "{MODULE} or {PROGRAM} is not installed; install the package, or run `sudo make install`"
    );
    let is_alone = !request.is_all && wanted.len() == 1;
    let (enrolled, mut guarded) = (enrolled()?, Vec::new());
    for service in wanted {
        let mut draft = files.clone();
        let is_new = request.mode == Mode::Enforce && survey.state(service) != Some(State::Guarded);
        let planned = check_machine(service)
            .and_then(|()| {
                if is_new {
                    check_selinux(service, &enrolled)
                } else {
                    Ok(())
                }
            })
            .and_then(|()| Ok(edit::guard_with_twin(&mut draft, service, request.mode)?));
        match planned {
            Ok(()) => {
                *files = draft;
                guarded.push(service);
            }
            Err(why) if !is_alone => say(format!("{service} is left out: {why:#}."))?,
            Err(why) => return Err(why),
        }
    }
    ensure!(!guarded.is_empty(), "no door could be guarded");
    guarded.extend(request.service.and_then(mousedyn_pamd::twin));
    let socket = request.is_all || guarded.iter().any(|name| doors::needs_socket(name));
    let mut notes = notes(files, &guarded, &enrolled, request.mode)?;
    if request.mode == Mode::Enforce {
        notes.extend(check_readiness(&guarded, &enrolled)?);
    }
    if guarded
        .iter()
        .any(|name| doors::way(name) == Some(Way::Terminal))
    {
        notes.extend(remote::notes(&settings::load(None)?));
    }
    Ok(Intent {
        notes,
        socket: socket.then_some(true),
    })
}

/// Where no service is named, no door is left behind: a trial ends everywhere, and a guard that
/// was lost comes back, unless it needs --force.
fn wanted<'a>(survey: &'a Survey, request: &Request<'_>) -> Vec<&'a str> {
    let is_wanted = |door: &&Found| match door.state {
        State::OnTrial if request.mode == Mode::Enforce => true,
        state => machine::is_served(door.way) && (request.is_all || state == State::Lost),
    };
    let mut wanted: Vec<_> = survey
        .doors()
        .filter(is_wanted)
        .map(|door| &*door.service)
        .collect();
    if !request.is_all && !wanted.contains(&"login") {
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

/// Refuses while someone's template would turn them away. Gives the doors that have never worked.
fn check_readiness(services: &[&str], enrolled: &[String]) -> anyhow::Result<Vec<String>> {
    let mut readiness = Readiness::of(&users::store()?, enrolled, &Files::installed());
    let people: Vec<_> = readiness.people().collect();
    ensure!(
        people.is_empty(),
        "not everyone is ready, so nothing is enforced. A trial period (`setup --audit`) learns the rest.\n{}",
        people.join("\n")
    );
    readiness
        .doors
        .retain(|door| services.contains(&&*door.service));
    Ok(readiness.doors())
}

/// SELinux may bar a door's program from the store or the devices, and only a run there shows it.
fn check_selinux(service: &str, enrolled: &[String]) -> anyhow::Result<()> {
    ensure!(
        !selinux::is_enforcing() || readiness::has_worked(&users::store()?, enrolled, service),
        "SELinux is enforcing, and the task has not yet worked at {service}. Put it on trial with `sudo mousedyn setup --audit --service {service}`, and do the task there once"
    );
    Ok(())
}

/// Refuses whatever would lock everyone out.
fn check_machine(service: &str) -> anyhow::Result<()> {
    ensure!(
        service != "login" || machine::has_getty(),
        "no getty runs on a virtual terminal, nor kmscon, so the task could not be shown; on a serial console, each login would cost a recovery code"
    );
    match doors::way(service).and_then(machine::obstacle) {
        Some(why) => bail!("the task could not be shown, because {why}"),
        None => Ok(()),
    }
}

/// The users who are enrolled. Refuses if one of them would be locked out, or if there are none and
/// the settings ask nobody to enroll.
fn enrolled() -> anyhow::Result<Vec<String>> {
    let store = users::store()?;
    let settings = settings::load(None)?;
    for name in account::unknown(&settings.require_enrollment) {
        let warning = format!("\"{name}\" in require-enrollment is no user or group");
        complain("mousedyn", &warning);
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
    let mut notes = vec![
        format!(
            "After the password, the task is shown to: {}.",
            match enrolled {
                [] => "whoever enrolls".to_owned(),
                names => names.join(", "),
            }
        ),
        "Users who are not enrolled, and need not be, still log in with the password alone."
            .to_owned(),
    ];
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
