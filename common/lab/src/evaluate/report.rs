//! The figures that a measurement ends in. Rates are percentages.

use mousedyn_model::average::mean;
use serde::Serialize;

use super::rates::{Errors, Estimate, Trial, Trials, quantile};
use super::setting::Setting;
use crate::forgery::Forgery;
use crate::study::STRIDE;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub setting: Setting,
    pub eer: Estimate,
    pub far: Estimate,
    pub frr: Estimate,
    pub hter: Estimate,
    /// The mean over people, each with their own best threshold.
    pub eer_per_person: f64,
    pub far_worst_person: f64,
    /// The part of `frr` that the check for replays causes.
    pub frr_by_checks: f64,
    /// For 3 and 5 tries, where people's probes are long enough.
    pub tries: Vec<Tries>,
    /// `None` if no owner was accepted.
    pub effort: Option<Effort>,
    /// People who enrolled.
    pub owners: usize,
    pub genuine: usize,
    pub impostor: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forgeries: Vec<ForgeryFigures>,
    #[serde(skip)]
    pub curve: Vec<Errors>,
}

/// Several tries in a row by one person on one account, which fail or succeed together more
/// often than chance would have it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tries {
    pub count: usize,
    /// An impostor is accepted in any of them.
    pub far: f64,
    /// The owner is rejected in all of them.
    pub frr: f64,
}

/// What it took an accepted owner to get in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Effort {
    pub mean_movements: f64,
    pub median_seconds: f64,
    pub p95_seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ForgeryFigures {
    pub kind: &'static str,
    pub accepted: Estimate,
    /// Without the check for replays.
    pub scorer_alone: f64,
    pub attempts: usize,
}

/// Everything that was judged under one setting.
#[derive(Default)]
pub(super) struct Judged {
    pub people: Vec<Trial>,
    /// The seconds to the verdict, for each owner's attempt that was accepted.
    pub seconds: Vec<f64>,
    /// In the order of [`Forgery::ALL`].
    pub forged: [Vec<Trial>; Forgery::ALL.len()],
}

impl Judged {
    /// `None` unless there are attempts by owners and by impostors.
    pub fn figures(mut self, setting: Setting, people: usize) -> Option<Figures> {
        let genuine = self.people.iter().filter(|trial| trial.is_own()).count();
        let impostor = self.people.len() - genuine;
        if genuine == 0 || impostor == 0 {
            return None;
        }
        let tries = [3, 5]
            .into_iter()
            .filter_map(|count| self.tries(setting, count))
            .collect();
        self.people.sort_by_key(|trial| trial.owner);
        let accounts = self.people.chunk_by_mut(|a, b| a.owner == b.owner);
        let accounts: Vec<_> = accounts.map(|own| Trials::new(own, people)).collect();
        let owners = accounts.len();
        let far_worst_person = accounts.iter().map(Trials::far).fold(0.0, f64::max);
        let eer_per_person = mean(accounts.iter().map(Trials::eer).filter(|eer| !eer.is_nan()));
        let effort = self.effort();
        let forged = Forgery::ALL.iter().zip(&mut self.forged);
        let forgeries = forged.filter_map(|((kind, _), trials)| forgery(kind, trials, people));
        let trials = Trials::new(&mut self.people, people);
        Some(Figures {
            setting,
            eer: trials.estimate(Trials::eer),
            far: trials.estimate(Trials::far),
            frr: trials.estimate(Trials::frr),
            hter: trials.estimate(|trials| (trials.far() + trials.frr()) / 2.0),
            eer_per_person: eer_per_person.unwrap_or(f64::NAN),
            far_worst_person,
            frr_by_checks: trials.percent(Trial::is_own, |trial| trial.judgement.is_replay),
            tries,
            effort,
            owners,
            genuine,
            impostor,
            forgeries: forgeries.collect(),
            curve: trials.curve().collect(),
        })
    }

    /// Needs the trials in the order of their making.
    fn tries(&self, setting: Setting, count: usize) -> Option<Tries> {
        // Cut attempts overlap, and two tries must share no movement.
        let step = setting
            .movements
            .map_or(1, |length| length.div_ceil(STRIDE));
        let admitted = |is_own: bool| {
            let pairs = self
                .people
                .chunk_by(|a, b| (a.owner, a.actor) == (b.owner, b.actor));
            let runs = pairs.flat_map(|pair| pair.windows((count - 1) * step + 1));
            let is_admitted =
                |run: &[Trial]| run.iter().step_by(step).any(|t| t.judgement.accepted);
            let runs = runs.filter(|run| run[0].is_own() == is_own);
            Some(100.0 * mean(runs.map(|run| f64::from(is_admitted(run))))?)
        };
        Some(Tries {
            count,
            far: admitted(false)?,
            frr: 100.0 - admitted(true)?,
        })
    }

    fn effort(&mut self) -> Option<Effort> {
        let own = self.people.iter().filter(|trial| trial.is_own());
        let accepted = own.map(|trial| trial.judgement).filter(|own| own.accepted);
        Some(Effort {
            mean_movements: mean(accepted.map(|judgement| judgement.movements as f64))?,
            median_seconds: quantile(&mut self.seconds, 0.5)?,
            p95_seconds: quantile(&mut self.seconds, 0.95)?,
        })
    }
}

fn forgery(kind: &'static str, trials: &mut [Trial], people: usize) -> Option<ForgeryFigures> {
    let (attempts, trials) = (trials.len(), Trials::new(trials, people));
    (attempts > 0).then(|| ForgeryFigures {
        kind,
        accepted: trials.estimate(Trials::far),
        scorer_alone: trials.percent(|_| true, |t| t.judgement.accepted || t.judgement.is_replay),
        attempts,
    })
}
