//! What is trained from an enrollment, and judges attempts.

mod bundle;
mod choices;
mod explain;
mod file;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::choices::{Method, Strictness, UnknownChoice};
use self::explain::Speeds;
pub use self::explain::{Difference, Explanation};
pub use self::file::{MOST_BYTES, TemplateError};
use crate::clicks::FEWEST_CLICKS;
use crate::gaze::FEWEST_ENROLLED_LOOKS;
use crate::journal::{FEWEST_ENROLLED, Journal, LOOSEST, Lessons};
use crate::keys::FEWEST_TYPINGS;
use crate::knn::{Knn, NEIGHBOURS};
use crate::movement::Movement;
use crate::paper::{self, Paper};
use crate::pointer::{Population, Scorer};
use crate::replay::Known;
use crate::signals::{Attempt, Scorers, Signals, Statistics};
use crate::verifier::Verifier;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Template {
    model: Model,
    others: Scorers,
    speeds: Speeds,
    /// Whether it goes out of date with the shipped population statistics.
    follows_shipped: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Model {
    Default(Box<Scorer>, Known),
    Paper(Box<Paper>),
    Knn(Knn),
    /// The default method without the task's pointer, which only recordings are judged by.
    Others,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Judgement {
    /// Of the whole attempt, and higher for the owner. `None` if there is too little in it.
    pub score: Option<f64>,
    /// What login would decide.
    pub accepted: bool,
    /// How many movements login would have asked for.
    pub movements: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TrainError {
    #[error("{0} usable movements, where training needs {FEWEST_ENROLLED}; record more rounds")]
    TooFew(usize),
    #[error(
        "the movements differ so much that the template would admit strangers; enroll again, at a steady pace"
    )]
    TooLoose,
    #[error("training needs {FEWEST_TYPINGS} whole typings of one phrase; record more")]
    FewTypings,
    #[error(
        "training needs {FEWEST_ENROLLED_LOOKS} looks in which the eyes are seen to jump to the target; calibrate the tracker, and enroll again"
    )]
    FewLooks,
    #[error("training needs {FEWEST_CLICKS} clicks; record more")]
    FewClicks,
    #[error("this method needs more than {NEIGHBOURS} attempts with keys or clicks; record more")]
    FewSamples,
    #[error(transparent)]
    Paper(#[from] paper::Error),
}

impl Template {
    /// The same enrollment always gives the same template.
    #[inline(always)]
    pub fn train(method: Method, enrollment: &Journal) -> Result<Self, TrainError> {
        Self::train_with_all(method, enrollment, None, None)
    }

    /// Trains with other population statistics, as cross-validation must.
    pub fn train_with(
        method: Method,
        enrollment: &Journal,
        population: &Population,
    ) -> Result<Self, TrainError> {
        Self::train_with_all(method, enrollment, Some(population), None)
    }

    /// Also takes other statistics of typing, clicks and gaze. `None` stands for the shipped ones.
    // Inlined, like `train`, so that a caller who names the default method links no baseline.
    #[inline(always)]
    pub fn train_with_all(
        method: Method,
        enrollment: &Journal,
        population: Option<&Population>,
        statistics: Option<&Statistics>,
    ) -> Result<Self, TrainError> {
        let (model, others) = match method {
            Method::Default => train_default(enrollment, population, statistics)?,
            Method::Paper => {
                let paper = Paper::train(enrollment.rounds())?;
                (Model::Paper(Box::new(paper)), Scorers::default())
            }
            Method::Knn => {
                let knn = Knn::train(enrollment).ok_or(TrainError::FewSamples)?;
                (Model::Knn(knn), Scorers::default())
            }
        };
        Ok(Self {
            model,
            others,
            speeds: Speeds::usual(&movements(enrollment)),
            follows_shipped: population.is_none() && statistics.is_none(),
        })
    }

    pub fn method(&self) -> Method {
        match self.model {
            Model::Default(..) | Model::Others => Method::Default,
            Model::Knn(_) => Method::Knn,
            Model::Paper(_) => Method::Paper,
        }
    }

    /// What an attempt must have. Free clicks are not the pointer that a login needs.
    pub fn signals(&self) -> Signals {
        match &self.model {
            Model::Knn(knn) => knn.signals(),
            model => Signals {
                pointer: !matches!(model, Model::Others),
                keys: self.others.keys.is_some(),
                gaze: self.others.gaze.is_some(),
            },
        }
    }

    /// Judges an attempt that has nothing but movements.
    pub fn judge(&self, attempt: &[Movement], strictness: Strictness) -> Judgement {
        let attempt = Attempt {
            movements: attempt.to_vec(),
            ..Attempt::default()
        };
        self.judge_all(&attempt, strictness)
    }

    /// Plays a recorded attempt to the verifier that login uses.
    ///
    /// The baselines take the whole attempt instead, and have one threshold only.
    pub fn judge_all(&self, attempt: &Attempt, strictness: Strictness) -> Judgement {
        let judged = match &self.model {
            Model::Paper(paper) => paper.judge(&attempt.movements),
            Model::Knn(knn) => knn.judge(attempt),
            Model::Default(..) | Model::Others => {
                return Verifier::new(self, strictness, &[]).play(attempt);
            }
        };
        Judgement {
            score: judged.map(|(score, _)| score),
            accepted: judged.is_some_and(|(_, accepted)| accepted),
            movements: attempt.movements.len(),
        }
    }

    /// `None` for a template of another method.
    pub fn knn(&self) -> Option<&Knn> {
        match &self.model {
            Model::Knn(knn) => Some(knn),
            _ => None,
        }
    }

    /// How an attempt differs from the owner's usual movements. For administrators only.
    pub fn explain(&self, attempt: &[Movement]) -> Explanation {
        Explanation::of(
            &self.speeds,
            self.pointer().map(|(scorer, _)| scorer),
            attempt,
        )
    }

    /// `None` for a template that must guard no login.
    pub(crate) fn pointer(&self) -> Option<(&Scorer, &Known)> {
        match &self.model {
            Model::Default(scorer, known) => Some((scorer, known)),
            Model::Paper(_) | Model::Knn(_) | Model::Others => None,
        }
    }

    pub(crate) fn others(&self) -> &Scorers {
        &self.others
    }
}

/// Leaves the numbers out, so that no log or panic can show them.
impl fmt::Debug for Template {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Template({})", self.method())
    }
}

fn movements(enrollment: &Journal) -> Vec<Movement> {
    [enrollment.rounds().concat(), enrollment.logins().concat()].concat()
}

fn train_default(
    enrollment: &Journal,
    population: Option<&Population>,
    statistics: Option<&Statistics>,
) -> Result<(Model, Scorers), TrainError> {
    let others = Scorers::train(enrollment, statistics)?;
    let movements = movements(enrollment);
    if movements.is_empty() && !others.is_empty() {
        return Ok((Model::Others, others));
    }
    let scorer = train_scorer(
        enrollment,
        population.unwrap_or_else(|| Population::shipped()),
    )?;
    Ok((
        Model::Default(Box::new(scorer), Known::of(&movements)),
        others,
    ))
}

fn train_scorer(enrollment: &Journal, population: &Population) -> Result<Scorer, TrainError> {
    let lessons = Lessons::of(enrollment, population);
    let owner = lessons.owner.ok_or(TrainError::TooFew(lessons.movements))?;
    let is_tight = owner.looseness <= LOOSEST;
    is_tight
        .then(|| Scorer::train(owner))
        .flatten()
        .ok_or(TrainError::TooLoose)
}
