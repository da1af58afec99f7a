//! What a trial period has yet to show: people who are still being learned, and doors at which the
//! task has never worked.

use mousedyn_flow::overview::Overview;
use mousedyn_flow::records::learning::{DAYS, Learning, MOVEMENTS};
use mousedyn_flow::records::passages::Passage;
use mousedyn_model::text::count;
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::{State, Survey};
use mousedyn_pamd::twin;
use mousedyn_store::{Store, User};
use serde::Serialize;

use crate::users;

#[derive(Serialize)]
pub struct Readiness {
    /// The people whose templates would turn them away most of the time.
    pub learning: Vec<Learner>,
    /// The doors on trial, with all users' counts together.
    pub doors: Vec<Passage>,
    /// The services at which someone has done the task on trial, now or earlier.
    #[serde(skip)]
    proven: Vec<String>,
}

#[derive(Serialize)]
pub struct Learner {
    pub user: String,
    pub device: String,
    pub progress: String,
}

impl Readiness {
    /// Users whose files cannot be read are left out, since `doctor` and `status` name them.
    pub fn of(store: &Store, names: &[String]) -> Self {
        let survey = Survey::of(&Files::installed());
        let on_trial = survey.doors().filter(|door| door.state == State::OnTrial);
        let untried = on_trial.map(|door| Passage {
            service: door.service.clone(),
            ..Passage::default()
        });
        let (mut learning, mut doors, mut proven) = (vec![], Vec::from_iter(untried), vec![]);
        doors.sort_by_key(|door| door.service.clone());
        for name in names {
            let read = |user: User| Ok(Overview::of(&user.files()?));
            let overview = (users::stored(store, name).and_then(read)).unwrap_or_default();
            learning.extend(overview.enrollments.iter().filter_map(|summary| {
                Some(Learner {
                    user: name.clone(),
                    device: summary.slot().to_string(),
                    progress: progress(summary.learning.as_ref()?),
                })
            }));
            for own in overview.history.passages.all() {
                proven.extend((own.worked > 0).then(|| own.service.clone()));
                if let Some(door) = doors.iter_mut().find(|door| door.service == own.service) {
                    door.worked = door.worked.saturating_add(own.worked);
                    door.blocked = door.blocked.saturating_add(own.blocked);
                    door.why = own.why.clone().or(door.why.take());
                }
            }
        }
        Self {
            learning,
            doors,
            proven,
        }
    }

    /// Whether the task has worked at the service, or at its twin.
    pub fn has_worked(&self, service: &str) -> bool {
        let is_same = |proven: &str| proven == service || Some(proven) == twin(service);
        self.proven.iter().any(|proven| is_same(proven))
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

pub fn progress(learning: &Learning) -> String {
    let (days, movements) = (
        learning.days().min(DAYS),
        learning.movements().min(MOVEMENTS),
    );
    format!("still being learned: {days} of {DAYS} days, and {movements} of {MOVEMENTS} movements")
}
