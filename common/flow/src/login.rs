//! A login, from the user's name to one outcome.

mod outcome;

use std::path::Path;

use mousedyn_console::seat;
use mousedyn_model::device::Kind;
use mousedyn_model::text::plain;
use mousedyn_model::verifier::Verdict;
use mousedyn_store::settings::Settings;
use mousedyn_store::tries::Try;
use mousedyn_store::{Error, Store, User};
use mousedyn_system::account::Account;
use rand::rngs::StdRng;

pub use self::outcome::{Matched, Obstacle, Outcome};
use crate::attempt::{Attempt, Reasons, Rules};
use crate::greeting::{Greeting, MENU_KEY, Templates, additions};
use crate::hand::SPEED_KEYS;
use crate::host::{Host, Level};
use crate::stage::{Keys, Stage, Stop};

/// Seconds before the host's alarm at which we are done, so that it can still finish.
const MARGIN: f64 = 3.0;
/// With fewer seconds than this, a slow hand could not make the fewest movements.
const SHORTEST_TASK: f64 = 20.0;

pub struct Request<'a> {
    pub account: &'a Account,
    pub service: &'a str,
    pub store: &'a Path,
    /// Runs the task, but counts no try and takes no code.
    pub is_audit: bool,
}

struct Login<'a> {
    host: &'a dyn Host,
    request: &'a Request<'a>,
    user: &'a User,
}

/// Why a task gave no match.
enum End {
    Final(Outcome),
    Blocked(Obstacle),
}

pub fn authenticate(
    host: &dyn Host,
    request: &Request<'_>,
    settings: Result<Settings, Error>,
) -> Outcome {
    let outcome = match Store::open(request.store).and_then(|s| s.user(request.account.name())) {
        Err(error) => Outcome::BadStore(error),
        Ok(None) => {
            if let Err(error) = settings {
                host.log(Level::Error, &error.to_string());
            }
            Outcome::NotEnrolled
        }
        Ok(Some(user)) => {
            let user = &user;
            Login {
                host,
                request,
                user,
            }
            .run(settings)
        }
    };
    match (outcome.message(), &outcome) {
        (Some(_), Outcome::Mismatched(_)) if request.is_audit => {
            host.tell("That did not match. This is a trial period, so it does not count.");
        }
        (Some(message), _) if !request.is_audit => host.tell(&message),
        _ => {}
    }
    outcome
}

/// Those that may be used. One that lacks what another has would be a way around it, and for
/// that reason a damaged one stops them all.
pub fn templates(user: &User) -> Result<Templates, Obstacle> {
    let load = |device| Ok((device, user.template(device)?));
    let loaded = user
        .devices()
        .and_then(|devices| devices.into_iter().map(load).collect());
    let mut templates: Templates = loaded.map_err(Obstacle::File)?;
    let all = additions(&templates);
    templates.retain(|_, ready| ready.additions() == all);
    if templates.is_empty() {
        return Err(Obstacle::NoTemplate);
    }
    Ok(templates)
}

impl Login<'_> {
    fn run(&self, settings: Result<Settings, Error>) -> Outcome {
        if let Err(why) = self.host.check_local() {
            return why.into();
        }
        if !self.request.is_audit
            && let Err(error) = self.user.check_writable()
        {
            return Outcome::Unwritable(error);
        }
        let settings = settings.map_err(|error| End::Blocked(Obstacle::File(error)));
        match settings.and_then(|settings| self.tasks(&settings)) {
            Ok(matched) => Outcome::Matched(matched),
            Err(End::Final(outcome)) => outcome,
            Err(End::Blocked(why)) if self.request.is_audit => Outcome::NoCode(why),
            Err(End::Blocked(why)) => self.recover(why),
        }
    }

    fn tasks(&self, settings: &Settings) -> Result<Matched, End> {
        let templates = templates(self.user).map_err(End::Blocked)?;
        let mut greeting = Greeting::new(self.keys(&[("Esc", "recovery code"), MENU_KEY]));
        for _ in 1..settings.max_tries.get() {
            match self.task(settings, &templates, &mut greeting) {
                Err(End::Final(missed @ Outcome::Mismatched(_))) => {
                    self.host.log(missed.level(), &missed.to_string());
                    greeting.note = Some("That did not match. Try once more.".to_owned());
                }
                other => return other,
            }
        }
        self.task(settings, &templates, &mut greeting)
    }

    fn task(
        &self,
        settings: &Settings,
        templates: &Templates,
        greeting: &mut Greeting,
    ) -> Result<Matched, End> {
        self.check_wait()?;
        let seconds = self.time_left()?.min(settings.timeout.get().into());
        self.debug(&format!("the task has {seconds:.0} seconds"));
        let mut seat = self.host.seat().map_err(Stop::Seat)?;
        self.debug(&format!("pointers: {:?}", seat.devices()));
        let title = format!(
            "{} at {}",
            plain(self.request.account.name()),
            plain(self.request.service)
        );
        let mut stage = Stage::new(&mut *seat, title, Some(seconds))?;
        let (mut hand, ready) = greeting.show(&mut stage, templates, settings)?;
        stage.allow(self.time_left()?.min(seconds));
        let counted = self.count_try()?;
        let seen = self.user.seen().inspect_err(|error| self.warn(error));
        let seen = seen.unwrap_or_default();
        let rules = Rules {
            ready,
            strictness: settings.strictness,
            seen: &seen,
            keys: self.keys(&[("Esc", "recovery code"), SPEED_KEYS]),
        };
        let attempt = Attempt::make(&mut stage, &mut hand, &rules)?;
        let mut rng = stage.rng();
        drop(seat);
        self.note(&attempt, hand.kind, &mut rng);
        match attempt.verdict {
            Verdict::Mismatched(reason) => Err(End::Final(Outcome::Mismatched(reason))),
            Verdict::Matched(proof) => {
                if let Some(own) = counted {
                    self.unless_failed(self.user.change_tries(|tries| tries.take_back(own)));
                }
                Ok(Matched {
                    proof,
                    device: hand.kind,
                    movements: attempt.movements,
                    key: attempt.key,
                    wants_menu: greeting.wants_menu,
                })
            }
        }
    }

    fn recover(&self, why: Obstacle) -> Outcome {
        if !matches!(why, Obstacle::Escaped) {
            self.host.tell(&format!("No mouse task: {why}."));
        }
        let typed = self.host.ask("Recovery code (Enter to cancel): ");
        let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) else {
            return Outcome::NoCode(why);
        };
        if let Err(why) = self.host.check_local() {
            return why.into();
        }
        match self.user.spend(&typed) {
            Ok(Some(spent)) => {
                self.unless_failed(self.user.end_wait());
                Outcome::Recovered { spent, why }
            }
            Ok(None) => Outcome::WrongCode(why),
            Err(error) => Outcome::Unwritable(error),
        }
    }

    fn time_left(&self) -> Result<f64, End> {
        match self
            .host
            .time_left()
            .map_or(f64::INFINITY, |left| left - MARGIN)
        {
            ..SHORTEST_TASK => Err(End::Final(Outcome::NoTime)),
            left => Ok(left),
        }
    }

    fn check_wait(&self) -> Result<(), End> {
        if self.request.is_audit {
            return Ok(());
        }
        let now = self.host.date();
        let tries = self.user.change_tries(|tries| {
            tries.follow_clock(now);
            *tries
        })?;
        self.debug(&format!("{} failed tries are counted", tries.counted()));
        match tries.wait(now) {
            0 => Ok(()),
            seconds => Err(wait(tries.counted(), seconds)),
        }
    }

    /// On disk before any target is shown, so that killing the login does not undo it.
    fn count_try(&self) -> Result<Option<Try>, End> {
        if self.request.is_audit {
            return Ok(None);
        }
        let now = self.host.date();
        let (begun, failures) = self
            .user
            .change_tries(|tries| (tries.begin(now), tries.counted()))?;
        begun.map(Some).map_err(|seconds| wait(failures, seconds))
    }

    fn note(&self, attempt: &Attempt, device: Kind, rng: &mut StdRng) {
        if let Some(Reasons {
            score: Some(score),
            threshold,
            ..
        }) = attempt.reasons
        {
            self.debug(&format!("score {score:.2}, threshold {threshold:.2}"));
        }
        self.unless_failed(self.user.add_verdict(self.host.date(), attempt.is_match()));
        let made = &attempt.fingerprints;
        match &attempt.key {
            _ if self.request.is_audit => {}
            Some(key) => self.unless_failed(self.user.add_sealed_seen(device, made, key, rng)),
            None => self.unless_failed(self.user.add_seen(made)),
        }
    }

    fn keys(&self, usual: Keys) -> Keys {
        if self.request.is_audit {
            &[("Esc", "skip: this is a trial period")]
        } else {
            usual
        }
    }

    /// For writes that a full disk may refuse, and that no decision waits for.
    fn unless_failed(&self, written: Result<(), Error>) {
        if let Err(error) = written {
            self.warn(&error);
        }
    }

    fn warn(&self, error: &Error) {
        self.host.log(Level::Error, &error.to_string());
    }

    fn debug(&self, text: &str) {
        self.host.log(Level::Debug, text);
    }
}

impl From<Stop> for End {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Escaped => Self::Blocked(Obstacle::Escaped),
            Stop::Missing(_)
            | Stop::Seat(seat::Error::TooSmall { .. } | seat::Error::System { .. }) => {
                Self::Blocked(Obstacle::Seat(stop.to_string()))
            }
            Stop::Interrupted
            | Stop::TimedOut
            | Stop::Unplugged
            | Stop::Seat(seat::Error::SwitchedAway) => Self::Final(Outcome::Stopped(stop)),
        }
    }
}

/// Only for faults in the count of tries.
impl From<Error> for End {
    fn from(error: Error) -> Self {
        match error {
            Error::Missing(_) | Error::Invalid { .. } => Self::Blocked(Obstacle::File(error)),
            Error::Untrusted { .. } => Self::Final(Outcome::BadStore(error)),
            Error::System { .. } => Self::Final(Outcome::Unwritable(error)),
        }
    }
}

fn wait(failures: u32, seconds: u64) -> End {
    End::Blocked(Obstacle::Wait { failures, seconds })
}
