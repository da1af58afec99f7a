//! Judges one user's actions as they come, and learns from those that it is sure of.
//!
//! It has no clock and touches no file, so a replay runs exactly what the service runs.

mod probation;
mod profile;
mod trust;

use std::collections::BTreeMap;

use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;

use self::probation::Probation;
use self::profile::{Lesson, SLICE_KEYS, WINDOW};
pub use self::profile::{Profile, Source};
pub use self::trust::Trust;
use crate::action::Action;
use crate::keys::Totals;
use crate::pointer::{Owner, Slice};

/// After this many seconds without input, whoever comes back cannot vouch for whoever left.
const ABSENCE: f64 = 300.0;
const REFIT_EVERY: usize = 50;

#[derive(Clone)]
pub struct Watcher {
    profile: Profile,
    trust: Trust,
    pointers: BTreeMap<Kind, PointerWindow>,
    typing: KeyWindow,
    probation: Probation,
    latest: f64,
    lessons: u64,
}

#[derive(Clone, Default)]
struct PointerWindow {
    open: Slice,
    window: Vec<Slice>,
    owner: Option<Owner>,
    /// Slices learned since `owner` was fitted.
    unfitted: usize,
}

#[derive(Clone, Default)]
struct KeyWindow {
    open: Totals,
    window: Vec<Totals>,
}

/// What a whole slice led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// Its source is still being learned.
    Unjudged,
    Judged,
    /// No trust is left.
    OutOfTrust,
}

/// How a source's latest slices compare with the owner.
pub struct Opinion {
    pub source: Source,
    /// Above zero for the owner.
    pub score: f64,
    /// Features by name, the furthest off first, in the owner's standard deviations.
    pub departures: Vec<(String, f64)>,
}

impl Watcher {
    pub fn new(profile: Profile, strictness: Strictness) -> Self {
        let pointing = |kind| PointerWindow {
            owner: profile.pointer(kind).and_then(Owner::fit),
            ..PointerWindow::default()
        };
        Self {
            pointers: Kind::ALL.map(|kind| (kind, pointing(kind))).into(),
            profile,
            trust: Trust::full(strictness),
            typing: KeyWindow::default(),
            probation: Probation::default(),
            latest: 0.0,
            lessons: 0,
        }
    }

    /// `None` until a slice is whole. `kind` matters only to a stroke.
    pub fn observe(&mut self, kind: Kind, action: &Action) -> Option<Finding> {
        let lesson = self.gather(kind, action)?;
        let source = lesson.source();
        self.remember(&lesson);
        let score = self.score(source);
        if let Some(score) = score {
            self.trust.weigh(score);
        }
        self.consider(lesson, score);
        Some(match score {
            None => Finding::Unjudged,
            Some(_) if self.trust.level() == 0.0 => Finding::OutOfTrust,
            Some(_) => Finding::Judged,
        })
    }

    /// Learns an action without judging it, on an administrator's word.
    pub fn teach(&mut self, kind: Kind, action: &Action) {
        if let Some(lesson) = self.gather(kind, action) {
            self.learn(lesson);
        }
    }

    /// The screen is locked, so whoever goes on has authenticated, and is not who was judged.
    pub fn start_afresh(&mut self) {
        self.trust.restore();
        self.drop_unlearned();
    }

    /// Trust ran out, and the screen may or may not be locked. The doubt stays, but another
    /// alarm takes new evidence: an owner who unlocks must not pay for the stranger's input.
    pub fn reprieve(&mut self) {
        self.trust.halve();
        self.drop_unlearned();
    }

    /// A replay goes on with a recording that has a clock of its own.
    pub fn change_clock(&mut self) {
        self.latest = f64::MIN;
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Counts the changes to the profile.
    pub fn lessons(&self) -> u64 {
        self.lessons
    }

    pub fn trust(&self) -> Trust {
        self.trust
    }

    /// One for each source that has been judged.
    pub fn opinions(&self) -> Vec<Opinion> {
        let opinion = |source| {
            let score = self.score(source)?;
            let mut departures = match source {
                Source::Keys => self.profile.keys()?.departures(&self.typed()),
                Source::Pointer(kind) => {
                    let pointing = self.pointers.get(&kind)?;
                    pointing.owner.as_ref()?.departures(&pointing.window)
                }
            };
            departures.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            Some(Opinion {
                source,
                score,
                departures,
            })
        };
        Source::all().filter_map(opinion).collect()
    }

    fn drop_unlearned(&mut self) {
        self.probation.clear();
        self.typing = KeyWindow::default();
        for pointing in self.pointers.values_mut() {
            pointing.open = Slice::default();
            pointing.window.clear();
        }
    }

    fn gather(&mut self, kind: Kind, action: &Action) -> Option<Lesson> {
        let (start, end) = action.span();
        if start - self.latest > ABSENCE {
            self.probation.clear();
        }
        // A stroke that ends in a rest becomes known only with the next one, however late that is.
        self.latest = self.latest.max(end);
        match action {
            Action::Stroke(stroke) => {
                let slice = self.pointers.entry(kind).or_default().open.add(stroke)?;
                Some(Lesson::Pointer(kind, slice))
            }
            Action::Typed(typed) => {
                let open = &mut self.typing.open;
                open.add(typed);
                (open.keys() >= SLICE_KEYS).then(|| Lesson::Keys(std::mem::take(open)))
            }
        }
    }

    fn remember(&mut self, lesson: &Lesson) {
        fn push<T: Clone>(window: &mut Vec<T>, slice: &T) {
            window.push(slice.clone());
            window.drain(..window.len().saturating_sub(WINDOW));
        }
        match lesson {
            Lesson::Keys(totals) => push(&mut self.typing.window, totals),
            Lesson::Pointer(kind, slice) => {
                let window = &mut self.pointers.entry(*kind).or_default().window;
                push(window, slice);
            }
        }
    }

    fn score(&self, source: Source) -> Option<f64> {
        let score = match source {
            Source::Keys => self.profile.keys()?.score(&self.typed())?,
            Source::Pointer(kind) => {
                let pointing = self.pointers.get(&kind)?;
                pointing.owner.as_ref()?.score(&pointing.window)
            }
        };
        score.is_finite().then_some(score)
    }

    fn typed(&self) -> Totals {
        let mut all = Totals::default();
        for totals in &self.typing.window {
            all.absorb(totals, f64::MAX);
        }
        all
    }

    fn consider(&mut self, lesson: Lesson, score: Option<f64>) {
        match score {
            // The stranger sat down some time before the doubt arose.
            _ if self.trust.is_in_doubt() => self.probation.clear(),
            None if !self.profile.can_judge() => self.learn(lesson),
            None => self.probation.add(lesson),
            Some(..=0.0) => self.probation.suspect(lesson.source()),
            Some(_) => {
                let source = lesson.source();
                self.probation.add(lesson);
                for lesson in self.probation.vouch(source) {
                    self.learn(lesson);
                }
            }
        }
    }

    fn learn(&mut self, lesson: Lesson) {
        let source = lesson.source();
        self.profile.learn(lesson);
        self.lessons += 1;
        if let Source::Pointer(kind) = source {
            let pointing = self.pointers.entry(kind).or_default();
            pointing.unfitted += 1;
            if pointing.unfitted >= REFIT_EVERY || pointing.owner.is_none() {
                pointing.unfitted = 0;
                pointing.owner = self.profile.pointer(kind).and_then(Owner::fit);
            }
        }
    }
}
