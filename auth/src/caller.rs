//! Who asks, as the kernel and logind know them. What a caller says of itself can only count
//! against it.

use std::path::Path;

use mousedyn_flow::login::{Asker, Door};
use mousedyn_model::text::plain;
use mousedyn_pamd::Stack;
use mousedyn_pamd::doors::{self, Way};
use mousedyn_pamd::files::Files;
use mousedyn_protocol::Parties;
use mousedyn_system::process::{Home, Process};
use mousedyn_system::sessions::Session;
use mousedyn_system::ssh;

/// The characters of a command that a page shows.
const LONGEST_COMMAND: usize = 160;
/// polkit's own programs, which stand between its helper and the command that asks.
const GO_BETWEENS: [&str; 2] = ["polkit-agent-he", "pkttyagent"];

pub struct Caller {
    pub asker: Asker,
    /// Of a caller that is not root, only a claim.
    pub way: Option<Way>,
    /// The host, or the command behind polkit's helper. `None` if it has ended.
    pub process: Option<Process>,
    /// Whether the host has started this process, which then shares its terminals.
    pub is_parent: bool,
    pub has_remote_host: bool,
    home: Home,
    /// The session on the screen, from before any switch to a spare console.
    front: Option<Session>,
    /// Whether it is gdm's greeter without our extension, which starts afresh after a switch.
    restarts: bool,
    /// That of the account which is to be authenticated.
    uid: u32,
}

impl Caller {
    pub fn new(asker: Asker, host: Option<Process>, parties: &Parties, uid: u32) -> Self {
        let parent = std::os::unix::process::parent_id();
        let is_parent = host
            .as_ref()
            .is_some_and(|host| host.pid.cast_unsigned() == parent);
        let way = doors::way(&parties.service);
        let is_go_between =
            |one: &Process| way == Some(Way::Polkit) && GO_BETWEENS.contains(&&*one.name);
        let process = host.and_then(|host| host.lineage().find(|one| !is_go_between(one)));
        let front = Session::in_front();
        Self {
            asker,
            way,
            is_parent,
            has_remote_host: !matches!(&*parties.host, "" | "localhost"),
            home: process.as_ref().map_or(Home::Elsewhere, Process::home),
            process,
            restarts: way == Some(Way::Gdm) && front.is_none() && !has_greeter_extension(),
            front,
            uid,
        }
    }

    pub fn door(&self) -> Door {
        match self.way {
            _ if self.asker != Asker::Root => Door::Screen,
            Some(Way::Terminal | Way::Polkit) => Door::Command,
            _ if self.restarts => Door::RestartingGreeter,
            _ => Door::Screen,
        }
    }

    /// Whether it unlocks a session, as far as can be told.
    pub fn is_locker(&self) -> bool {
        match self.asker {
            Asker::Root => {
                matches!(self.way, Some(Way::Locker | Way::Gdm)) && self.own_front().is_some()
            }
            Asker::Locker => true,
            Asker::Rehearsal => false,
        }
    }

    /// Whether someone far away is at its terminal now.
    pub fn is_remote(&self) -> bool {
        self.way == Some(Way::Remote) || self.process.as_ref().is_some_and(ssh::has_started)
    }

    /// It may still be used from here: a tmux or a locker outlives the ssh that started it.
    pub fn is_in_remote_session(&self) -> bool {
        self.session().is_some_and(|session| session.is_remote)
    }

    /// Whether the session on the screen is neither the caller's nor that of the account.
    pub fn is_behind_another_user(&self) -> bool {
        let is_others = |front: &Session| !self.is_users(front.uid);
        self.front.as_ref().is_some_and(is_others) && self.enclosing_front().is_none()
    }

    /// The process that leads the local session which it is part of, unlocks or opens.
    pub fn leader(&self) -> Option<Process> {
        let leader = |session: &Session| Process::of(session.leader?);
        match self.door() {
            _ if self.is_remote() || self.is_in_remote_session() => None,
            _ if self.is_locker() => leader(self.own_front()?),
            // physlock opens no session, and is started from the one that it locks.
            Door::Screen | Door::RestartingGreeter => match self.session() {
                Some(session) => leader(&session),
                None => self.process.clone(),
            },
            // Whoever is logged in from afar can start a command in any of the user's sessions.
            Door::Command if Session::all().any(|one| one.is_remote && self.is_users(one.uid)) => {
                None
            }
            Door::Command if self.front.is_some() => leader(self.enclosing_front()?),
            // Without logind, a session is what descends from one `login`.
            Door::Command => (self.process.as_ref()?.lineage())
                .find(|one| one.name == "login" && one.owner() == Some(0)),
        }
    }

    /// For the page that names it. Only a command gets more from a match than its user had.
    pub fn command(&self) -> Option<String> {
        let is_screen = matches!(self.way, Some(Way::Login | Way::Greeter | Way::Gdm));
        let process = self.process.as_ref();
        let whole = plain(
            &process
                .filter(|_| self.asker != Asker::Root || !is_screen)?
                .command(),
        );
        Some(match whole.char_indices().nth(LONGEST_COMMAND) {
            Some((end, _)) => format!("{} (and more)", &whole[..end]),
            None => whole,
        })
    }

    /// The session that it runs in. gdm's worker has one only when it asks for a user's running one.
    pub fn session(&self) -> Option<Session> {
        match &self.home {
            Home::Session(id) => Session::of(id),
            Home::Manager(_) | Home::Elsewhere => None,
        }
    }

    /// Whether the uid is that of the account, or of whoever runs the caller.
    fn is_users(&self, uid: u32) -> bool {
        uid == self.uid || self.process.as_ref().and_then(Process::owner) == Some(uid)
    }

    fn own_front(&self) -> Option<&Session> {
        self.front.as_ref().filter(|front| front.uid == self.uid)
    }

    /// The session on the screen, if the caller is part of it. Desktops start their terminals from
    /// the user's service manager, where ssh can start programs too.
    fn enclosing_front(&self) -> Option<&Session> {
        self.front.as_ref().filter(|front| match &self.home {
            Home::Session(id) => *id == front.id,
            Home::Manager(uid) => *uid == front.uid,
            Home::Elsewhere => false,
        })
    }
}

/// Looks for the link that etc/gnome/extension.js keeps. A false one only takes the ticket away.
fn has_greeter_extension() -> bool {
    let sign = |greeter: Session| format!("/run/user/{}/mousedyn-greeter", greeter.uid);
    Session::active().is_some_and(|greeter| Path::new(&sign(greeter)).exists())
}

/// What is believed of a caller that is not root: the arguments that it has sent, if the stack of
/// the service that it names reaches a task with just these. Otherwise none, because `audit` or
/// `strictness=lenient` would bring free or easier tries.
pub fn arguments(parties: &Parties, sent: Vec<String>) -> Vec<String> {
    match Stack::reaches_task_with(&Files::installed(), &parties.service, &sent) {
        true => sent,
        false => Vec::new(),
    }
}
