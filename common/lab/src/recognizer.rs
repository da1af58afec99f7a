//! What any of the methods makes of one person's journal.

use mousedyn_model::journal::Journal;
use mousedyn_model::pointer::Population;
use mousedyn_model::signals::{Attempt, Statistics};
use mousedyn_model::template::{Strictness, Template};
use serde::{Deserialize, Serialize};

use crate::judgement::Judgement;
use crate::knn::Knn;
use crate::method::Method;
use crate::paper::Paper;
use crate::refusal::Refusal;
use crate::taskless::Taskless;

/// Files number the variants in this order.
#[derive(Serialize, Deserialize)]
pub enum Recognizer {
    Login(Template),
    Paper(Box<Paper>),
    Knn(Knn),
    Taskless(Taskless),
}

impl Recognizer {
    /// `None` stands for the shipped statistics.
    pub fn train(
        method: Method,
        journal: &Journal,
        population: Option<&Population>,
        statistics: Option<&Statistics>,
    ) -> Result<Self, Refusal> {
        Ok(match method {
            Method::Default if Taskless::suits(journal) => {
                Self::Taskless(Taskless::train(journal, statistics)?)
            }
            Method::Default => Self::Login(Template::train_with(journal, population, statistics)?),
            Method::Paper => Self::Paper(Paper::train(journal.rounds())?.into()),
            Method::Knn => Self::Knn(Knn::train(journal)?),
        })
    }

    pub fn method(&self) -> Method {
        match self {
            Self::Login(_) | Self::Taskless(_) => Method::Default,
            Self::Paper(_) => Method::Paper,
            Self::Knn(_) => Method::Knn,
        }
    }

    /// The baselines take the whole attempt, and have one threshold only.
    pub fn judge(&self, attempt: &Attempt, strictness: Strictness) -> Judgement {
        let judged = match self {
            Self::Login(template) => return Judgement::of(template, attempt, strictness),
            Self::Taskless(taskless) => return taskless.judge(attempt, strictness),
            Self::Paper(paper) => paper.judge(&attempt.movements),
            Self::Knn(knn) => knn.judge(attempt),
        };
        Judgement {
            score: judged.map(|(score, _)| score),
            accepted: judged.is_some_and(|(_, accepted)| accepted),
            movements: attempt.movements.len(),
            is_replay: false,
        }
    }
}
