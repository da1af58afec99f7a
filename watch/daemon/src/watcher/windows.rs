//! Gathers actions into slices, and judges each source's latest slices against the owner.

use std::collections::BTreeMap;

use mousedyn_model::device::Kind;

use super::profile::{Lesson, Profile, SLICE_KEYS, Source};
use crate::action::Action;
use crate::keys::Totals;
use crate::opinion::Opinion;
use crate::pointer::{Owner, Slice};

const REFIT_EVERY: usize = 50;

#[derive(Clone)]
pub struct Windows {
    pointers: BTreeMap<Kind, PointerWindow>,
    typing: KeyWindow,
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

impl Windows {
    pub fn new(profile: &Profile) -> Self {
        let pointing = |kind| PointerWindow {
            owner: profile.pointer(kind).and_then(Owner::fit),
            ..PointerWindow::default()
        };
        Self {
            pointers: Kind::ALL.map(|kind| (kind, pointing(kind))).into(),
            typing: KeyWindow::default(),
        }
    }

    /// Gives the slice that this action completes, which is then the latest in its window.
    pub fn gather(&mut self, kind: Kind, action: &Action) -> Option<Lesson> {
        fn push<T: Clone>(window: &mut Vec<T>, slice: T, source: Source) -> T {
            window.push(slice.clone());
            window.drain(..window.len().saturating_sub(source.window()));
            slice
        }
        match action {
            Action::Stroke(stroke) => {
                let PointerWindow { open, window, .. } = self.pointers.entry(kind).or_default();
                let slice = push(window, open.add(stroke)?, Source::Pointer(kind));
                Some(Lesson::Pointer(kind, slice))
            }
            Action::Typed(typed) => {
                let KeyWindow { open, window } = &mut self.typing;
                open.add(typed);
                let is_whole = open.keys() >= SLICE_KEYS;
                is_whole.then(|| Lesson::Keys(push(window, std::mem::take(open), Source::Keys)))
            }
        }
    }

    /// `None` while the source is not yet learned, or its window is empty.
    pub fn opinion(&self, source: Source, profile: &Profile) -> Option<Opinion> {
        let opinion = match source {
            Source::Keys => profile.keys()?.judge(&self.typed())?,
            Source::Pointer(kind) => {
                let pointing = self.pointers.get(&kind)?;
                pointing.owner.as_ref()?.judge(&pointing.window)
            }
        };
        opinion.score.is_finite().then_some(opinion)
    }

    /// How full a source's window is, from 0 to 1.
    pub fn fill(&self, source: Source) -> f64 {
        let slices = match source {
            Source::Keys => self.typing.window.len(),
            Source::Pointer(kind) => self.pointers.get(&kind).map_or(0, |p| p.window.len()),
        };
        slices as f64 / source.window() as f64
    }

    /// Counts a slice that the profile has gained, and fits the owner anew when that is due.
    pub fn note_learned(&mut self, source: Source, profile: &Profile) {
        if let Source::Pointer(kind) = source {
            let pointing = self.pointers.entry(kind).or_default();
            pointing.unfitted += 1;
            if pointing.unfitted >= REFIT_EVERY || pointing.owner.is_none() {
                pointing.refit(kind, profile);
            }
        }
    }

    /// Makes all that has been learned count at once.
    pub fn refit(&mut self, profile: &Profile) {
        for (&kind, pointing) in self.pointers.iter_mut().filter(|(_, p)| p.unfitted > 0) {
            pointing.refit(kind, profile);
        }
    }

    /// The slice that is not yet whole goes too.
    pub fn empty(&mut self, source: Source) {
        match source {
            Source::Keys => self.typing = KeyWindow::default(),
            Source::Pointer(kind) => {
                let pointing = self.pointers.entry(kind).or_default();
                pointing.open = Slice::default();
                pointing.window.clear();
            }
        }
    }

    fn typed(&self) -> Totals {
        let mut all = Totals::default();
        for totals in &self.typing.window {
            all.absorb(totals, f64::MAX);
        }
        all
    }
}

impl PointerWindow {
    fn refit(&mut self, kind: Kind, profile: &Profile) {
        self.unfitted = 0;
        self.owner = profile.pointer(kind).and_then(Owner::fit);
    }
}
