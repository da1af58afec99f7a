//! What a trial period has yet to show: people who are still being learned, and doors at which the
//! task has never worked.

use std::collections::BTreeMap;

use mousedyn_flow::overview::Overview;
use mousedyn_flow::records::learning::{DAYS, Learning, MOVEMENTS};
use mousedyn_flow::records::passages::Passage;
use mousedyn_model::text::count;
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::{State, Survey};
use mousedyn_store::Store;
use serde::Serialize;

use crate::users;

#[derive(Default, Serialize)]
pub struct Readiness {
    /// Each has a template that would turn them away most of the time.
    pub learning: Vec<Learner>,
    /// Those on trial, with all users' counts together.
    pub doors: Vec<Passage>,
}

#[derive(Serialize)]
pub struct Learner {
    pub user: String,
    pub device: String,
    pub progress: String,
}

impl Readiness {
    /// Users whose files cannot be read are left out, since `doctor` and `status` name them.
    pub fn of(store: &Store, names: &[String], files: &Files) -> Self {
        let survey = Survey::of(files);
        let on_trial = survey.doors().filter(|door| door.state == State::OnTrial);
        let untried = |service: &String| {
            (
                service.clone(),
                Passage {
                    service: service.clone(),
                    ..Passage::default()
                },
            )
        };
        let mut doors: BTreeMap<_, _> = on_trial.map(|door| untried(&door.service)).collect();
        let mut learning = Vec::new();
        for name in names {
            let Overview {
                enrollments,
                history,
                ..
            } = overview(store, name);
            learning.extend(enrollments.iter().filter_map(|summary| {
                Some(Learner {
                    user: name.clone(),
                    device: summary.slot().to_string(),
                    progress: progress(summary.learning.as_ref()?),
                })
            }));
            for own in history.passages.all() {
                if let Some(door) = doors.get_mut(&own.service) {
                    door.worked = door.worked.saturating_add(own.worked);
                    door.blocked = door.blocked.saturating_add(own.blocked);
                    door.why = own.why.clone().or(door.why.take());
                }
            }
        }
        let doors = doors.into_values().collect();
        Self { learning, doors }
    }

    pub fn has_failing_door(&self) -> bool {
        self.doors
            .iter()
            .any(|door| door.worked == 0 && door.blocked > 0)
    }

    /// A sentence for each person, with how to finish at once.
    pub fn people(&self) -> impl Iterator<Item = String> {
        self.learning.iter().map(|Learner { user, device, progress }| {
            format!(
                "{user}'s {device} is {progress}. To finish at once, run `sudo mousedyn enroll {user} --rounds 8`."
            )
        })
    }

    /// A sentence for each door that has failed, and one for all that nobody has tried.
    pub fn doors(&self) -> Vec<String> {
        let failed = self.doors.iter().filter_map(|door| {
            let (service, times) = (&door.service, count(door.blocked, "time", "times"));
            let how = if door.worked == 0 { "never" } else { "not always" };
            Some(format!(
                "The task has {how} worked at {service}, and enforcing it would have shut someone out or cost a code {times}: {}.",
                door.why.as_ref()?
            ))
        });
        let untried = self
            .doors
            .iter()
            .filter(|door| (door.worked, door.blocked) == (0, 0));
        let untried: Vec<_> = untried.map(|door| &*door.service).collect();
        let untried = (!untried.is_empty()).then(|| {
            format!(
                "The task has never worked, as far as is known, at: {}. Try those that you use while they are on trial.",
                untried.join(", ")
            )
        });
        failed.chain(untried).collect()
    }
}

/// Whether one of these users has done the task on trial at the service, or at its twin.
pub fn has_worked(store: &Store, names: &[String], service: &str) -> bool {
    let program = [Some(service), mousedyn_pamd::twin(service)];
    let is_proof = |door: &Passage| door.worked > 0 && program.contains(&Some(&door.service));
    let has_proof = |name: &String| {
        overview(store, name)
            .history
            .passages
            .all()
            .iter()
            .any(is_proof)
    };
    names.iter().any(has_proof)
}

pub fn progress(learning: &Learning) -> String {
    let (days, movements) = (
        learning.days().min(DAYS),
        learning.movements().min(MOVEMENTS),
    );
    format!("still being learned: {days} of {DAYS} days, and {movements} of {MOVEMENTS} movements")
}

fn overview(store: &Store, name: &str) -> Overview {
    let overview = users::stored(store, name).and_then(|user| Ok(Overview::of(&user.files()?)));
    overview.unwrap_or_default()
}
