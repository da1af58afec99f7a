//! The scale and the stopping rule that cost least over all studies.

use mousedyn_model::pointer::{Scale, Terms};
use mousedyn_model::task::{FEWEST, MOST};

use super::trials::{STEP, Trial, Trials};

/// The prices are in percent of owners who are turned away. This one is for the square of the
/// percentage of strangers let in, so that no study buys ease with many of them.
const STRANGER_PRICE: f64 = 1.0;
/// For each percent of patchworks let in.
const PATCHWORK_PRICE: f64 = 0.5;
/// For each movement that an owner makes.
const MOVEMENT_PRICE: f64 = 0.4;
/// A verdict is blurred over about this many points, or the search would chase single attempts.
const BLUR: f64 = 0.4;
/// The share of owners who would match in the end, and are given up on before.
const ABANDONED: f64 = 0.001;
/// The steps of the search, in points.
const STEPS: [f64; 8] = [8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.125, 0.0625];

/// Where the search starts.
pub const START: Scale = Scale {
    level: 34.0,
    shortness: 4.0,
    shortfall: 3.0,
    unevenness: 20.0,
    early_match: 3.0,
    hopeless: 0.0,
};

/// Every study must have trials of each kind.
pub fn fit(studies: &[Trials]) -> Scale {
    let total = |scale: &Scale| studies.iter().map(|study| cost(scale, study)).sum::<f64>();
    let (mut best, mut least) = (START, total(&START));
    for step in STEPS {
        loop {
            let before = least;
            for change in CHANGES {
                for step in [step, -step] {
                    let mut tried = best;
                    change(&mut tried, step);
                    let cost = total(&tried);
                    // A gain too small to matter would keep the search going without end.
                    if tried.is_sound() && cost < least - 1e-3 {
                        (best, least) = (tried, cost);
                    }
                }
            }
            if least == before {
                break;
            }
        }
    }
    Scale {
        hopeless: hopeless(&best, studies),
        ..best
    }
}

const CHANGES: [fn(&mut Scale, f64); 6] = [
    |scale, step| scale.level += step,
    |scale, step| scale.shortness += step,
    |scale, step| scale.shortfall += step,
    |scale, step| scale.unevenness += 4.0 * step,
    |scale, step| scale.early_match += step,
    // This moves only the verdict of an attempt that is cut short.
    |scale, step| {
        scale.shortness += step;
        scale.early_match += step;
    },
];

fn cost(scale: &Scale, study: &Trials) -> f64 {
    let rejected = 100.0 - percent(&study.owners, |trial| admitted(scale, trial, MOST));
    let patchworks = percent(&study.patchworks, |trial| admitted(scale, trial, MOST));
    let movements = percent(&study.owners, |trial| movements(scale, trial)) / 100.0;
    // A stranger can let the time run out, so they count at the length that suits them best.
    let ended_at = |length| percent(&study.strangers, |trial| admitted(scale, trial, length));
    let strangers = (FEWEST..=MOST).step_by(FEWEST).map(ended_at);
    rejected
        + STRANGER_PRICE * strangers.fold(0.0, f64::max).powi(2)
        + PATCHWORK_PRICE * patchworks
        + MOVEMENT_PRICE * movements
}

/// How surely an attempt that must end at `length` movements matches.
fn admitted(scale: &Scale, trial: &[Terms], length: usize) -> f64 {
    let last = ((length - FEWEST) / STEP).min(trial.len() - 1);
    let early = trial[..last].iter().map(|terms| lead(scale, terms));
    blurred(early.fold(scale.score(&trial[last]), f64::max))
}

/// How many movements it takes after the fewest.
fn movements(scale: &Scale, trial: &[Terms]) -> f64 {
    let mut best = f64::NEG_INFINITY;
    let goes_on = |terms| {
        best = best.max(lead(scale, terms));
        STEP as f64 * blurred(-best)
    };
    trial[..trial.len() - 1].iter().map(goes_on).sum()
}

/// The depth at which all but [`ABANDONED`] of the owners who match would still go on.
fn hopeless(scale: &Scale, studies: &[Trials]) -> f64 {
    let unit = Scale {
        hopeless: 1.0,
        ..*scale
    };
    let deepest = |trial: &Trial| {
        let open = trial.iter().take_while(|terms| lead(scale, terms) < 0.0);
        let open = open.filter(|terms| terms.earliness > 0.0);
        open.map(|terms| scale.score(terms) / unit.undecided(terms.earliness).start)
            .fold(0.0, f64::max)
    };
    let owners = studies.iter().flat_map(|study| &study.owners);
    let matched = owners.filter(|trial| admitted(scale, trial, MOST) >= 0.5);
    let mut depths: Vec<_> = matched.map(deepest).collect();
    depths.sort_by(|a, b| b.total_cmp(a));
    let depth = depths.get((ABANDONED * depths.len() as f64) as usize);
    depth.map_or(0.0, |depth| depth.ceil())
}

/// How far the score is above that of an early match.
fn lead(scale: &Scale, terms: &Terms) -> f64 {
    scale.score(terms) - scale.undecided(terms.earliness).end
}

fn blurred(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead / BLUR).exp())
}

fn percent(trials: &[Trial], share: impl Fn(&[Terms]) -> f64) -> f64 {
    100.0 * trials.iter().map(|trial| share(trial)).sum::<f64>() / trials.len() as f64
}

#[cfg(test)]
mod tests {
    use mousedyn_model::pointer::earliness;

    use super::*;

    /// A hundred attempts whose closeness is spread evenly over ten points.
    fn spread(lowest: f64) -> Vec<Trial> {
        let terms = |closeness, length| Terms {
            closeness,
            earliness: earliness(length),
            shortfall: 0.0,
            unevenness: 0.0,
        };
        let lengths = || (FEWEST..=MOST).step_by(STEP);
        let trial = |closeness| lengths().map(|length| terms(closeness, length)).collect();
        (0..100)
            .map(|k| trial(lowest + 0.1 * f64::from(k)))
            .collect()
    }

    #[test]
    fn the_level_follows_the_trials_and_lets_few_strangers_in() {
        for shift in [0.0, 12.0] {
            let study = Trials {
                owners: spread(shift - 30.0),
                strangers: spread(shift - 40.0),
                patchworks: spread(shift - 40.0),
            };
            let scale = fit(std::slice::from_ref(&study));
            let rate = |trials, length| percent(trials, |trial| admitted(&scale, trial, length));
            assert!(rate(&study.owners, MOST) > 85.0, "{scale:?}");
            for length in [FEWEST, 24, MOST] {
                assert!(rate(&study.strangers, length) < 2.0, "{scale:?}");
            }
        }
    }
}
