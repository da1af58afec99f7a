//! Seeded sequences of enrollments, removals and imports on three machines.

use std::collections::{BTreeMap, BTreeSet};

use mousedyn_flow::enroll::Error;
use mousedyn_flow::importing::Change;
use mousedyn_flow::merging::Merged;
use mousedyn_flow::records::removals::Mark;
use mousedyn_model::device::Kind;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::fake::machine::{By, Export, Machine, NO_CODES, REPLACE};

const SEQUENCES: u64 = 400;
const STEPS: usize = 30;
const POINTERS: [(Kind, &str); 4] = [
    (Kind::Mouse, "home"),
    (Kind::Mouse, "work"),
    (Kind::Touchpad, "pad"),
    (Kind::Stick, "stick"),
];

/// The machines, and an account of what happened that owes nothing to their records.
struct Lab {
    machines: [Machine; 3],
    rng: StdRng,
    /// Whether a first enrollment waits until no machine has alice and all know why.
    is_orderly: bool,
    /// Every export so far, with the number of its machine.
    files: Vec<(usize, Export)>,
    /// Each enrollment's first enrollment, by its date. It is exact only in an orderly lab.
    firsts: BTreeMap<Mark, u64>,
    removed_firsts: BTreeSet<u64>,
    removed: BTreeSet<Mark>,
    /// What each machine has had, and lost by a removal.
    lost: [BTreeSet<Mark>; 3],
    lost_sheets: [BTreeSet<String>; 3],
    steps: Vec<String>,
}

#[test]
fn all_machines_converge_and_nothing_removed_comes_back() {
    for seed in 0..SEQUENCES {
        let mut lab = Lab::new(seed);
        for _ in 0..STEPS {
            lab.step();
        }
        lab.settle();
        for mark in lab.machines[0].marks() {
            lab.check(!lab.removed.contains(&mark), "a removed enrollment is back");
            let is_back = lab.is_orderly && lab.removed_firsts.contains(&lab.firsts[&mark]);
            lab.check(!is_back, "a removed user is back");
        }
        // No past removal may stand in the way of a new enrollment, nor any old file undo it.
        let at = lab.rng.random_range(0..3);
        let mark = lab.enroll(at, By::Root);
        lab.settle();
        for (from, file) in lab.files.clone() {
            lab.import((from + 1) % 3, &file);
        }
        let has_it = |machine: &Machine| machine.marks().contains(&mark);
        lab.check(lab.machines.iter().all(has_it), "a new enrollment is lost");
    }
}

impl Lab {
    fn new(seed: u64) -> Self {
        Self {
            machines: Machine::three(),
            rng: StdRng::seed_from_u64(seed),
            is_orderly: seed.is_multiple_of(2),
            files: Vec::new(),
            firsts: BTreeMap::new(),
            removed_firsts: BTreeSet::new(),
            removed: BTreeSet::new(),
            lost: Default::default(),
            lost_sheets: Default::default(),
            steps: vec![format!("seed {seed}")],
        }
    }

    fn step(&mut self) {
        let at = self.rng.random_range(0..3);
        let (marks, is_enrolled) = (self.machines[at].marks(), self.machines[at].is_enrolled());
        let (first, date) = (marks.first().map(|mark| self.firsts[mark]), self.date());
        let has_other_first = |mark: &Mark| !self.removed_firsts.contains(&self.firsts[mark]);
        let has_heard = self.machines.iter().all(|one| {
            one.removals.borrow().generation("alice")
                <= self.machines[at].removals.borrow().generation("alice")
        });
        let is_gone = !(self.machines.iter()).any(|one| one.marks().iter().any(has_other_first));
        match self.rng.random_range(0..12) {
            0..3 if is_enrolled || !self.is_orderly || is_gone && has_heard => {
                let by = *[By::Root, By::Alice].choose(&mut self.rng).unwrap();
                self.enroll(at, by);
            }
            3 if is_enrolled => self.act(at, "new codes", |one| one.new_codes(date)),
            4 if is_enrolled => {
                self.removed_firsts.extend(first);
                self.removed.extend(marks);
                self.act(at, &format!("remove on {date}"), |one| one.remove(date));
            }
            5 if marks.len() > 1 => {
                let all = self.machines[at].export().alice.enrollments;
                let one = all.choose(&mut self.rng).unwrap();
                self.removed.insert(Mark::of(one));
                let what = format!("remove {:?}", Mark::of(one));
                self.act(at, &what, |machine| machine.remove_device(one.slot()));
            }
            6 => {
                let others: Vec<_> = self.files.iter().filter(|file| file.0 != at).collect();
                if let Some((from, file)) = others.choose(&mut self.rng).copied().cloned() {
                    self.steps.push(format!("an old file of {from}"));
                    self.import(at, &file);
                }
            }
            _ => {
                let from = (at + self.rng.random_range(1..3)) % 3;
                self.pass(from, at);
            }
        }
    }

    /// No clock is right, so dates come in any order. They are never the same twice.
    fn date(&mut self) -> u64 {
        self.rng.random_range(1..1000) * 1_000_000 + 10 * self.steps.len() as u64
    }

    fn enroll(&mut self, at: usize, by: By) -> Mark {
        let (&(device, pointer), enrolled) = (POINTERS.choose(&mut self.rng).unwrap(), self.date());
        let (mark, marks) = (Mark { device, enrolled }, self.machines[at].marks());
        let first = marks.first().map_or(enrolled, |mark| self.firsts[mark]);
        self.firsts.insert(mark, first);
        let what = format!("{by:?} enrolls {pointer} on {enrolled}");
        self.act(at, &what, |one| one.enroll(by, device, pointer, enrolled));
        mark
    }

    fn pass(&mut self, from: usize, to: usize) -> Vec<Change> {
        let file = self.machines[from].export();
        self.steps.push(format!("{from} exports"));
        let changes = self.import(to, &file);
        self.files.push((from, file));
        changes
    }

    fn import(&mut self, at: usize, file: &Export) -> Vec<Change> {
        let was_enrolled = self.machines[at].is_enrolled();
        let changes = self.act(at, "import", |one| one.try_import(file, NO_CODES).unwrap());
        let machine = &self.machines[at];
        let was_removed = machine.removals.borrow().generation("alice") > 0;
        let is_open = was_enrolled && machine.marks().is_empty();
        self.check(!is_open || was_removed, "only the password is left");
        changes
    }

    /// Gathers and hands out until nothing changes. Root does what each refusal asks for.
    fn settle(&mut self) {
        for _ in 0..10 {
            let mut is_quiet = true;
            for (from, to) in [(1, 0), (2, 0), (0, 1), (0, 2)] {
                let changes = self.pass(from, to);
                let has = |is_it: fn(&Change) -> bool| changes.iter().any(is_it);
                if has(|one| matches!(one, Change::NotRemoved(Error::LastDevice))) {
                    self.enroll(to, By::Root);
                } else if has(|one| matches!(one, Change::LeftOut(_, Error::Foreign))) {
                    let mut file = self.machines[from].export();
                    let is_foreign = |one: &_| !self.machines[to].marks().contains(&Mark::of(one));
                    file.alice.enrollments.retain(|one| {
                        let is_removed = self.machines[to]
                            .removals
                            .borrow()
                            .has("alice", Mark::of(one));
                        is_foreign(one) && one.lineage.founded.is_some() && !is_removed
                    });
                    self.act(to, "--replace", |one| {
                        one.try_import(&file, REPLACE).unwrap()
                    });
                }
                is_quiet &= !has(|one| !matches!(one, Change::Merged(_, Merged::Unchanged)));
            }
            if is_quiet {
                let [hub, others @ ..] = &self.machines;
                let is_same = |one: &Machine| one.marks() == hub.marks();
                return self.check(others.iter().all(is_same), "the machines differ");
            }
        }
        self.check(false, "the machines never settle");
    }

    fn act<T>(&mut self, at: usize, what: &str, act: impl FnOnce(&Machine) -> T) -> T {
        let machine = &self.machines[at];
        let (marks, sheet) = (machine.marks(), machine.sheet());
        let result = act(machine);
        let (new_marks, new_sheet) = (machine.marks(), machine.sheet());
        (self.steps).push(format!("{at}: {what}, and has {:?}", machine.dates()));
        let is_removed = |mark: &Mark| machine.removals.borrow().has("alice", *mark);
        let lost = marks.into_iter().filter(|mark| !new_marks.contains(mark));
        self.lost[at].extend(lost.filter(is_removed));
        self.lost_sheets[at].extend(sheet.filter(|old| Some(old) != new_sheet.as_ref()));
        let is_back = new_marks.iter().any(|mark| self.lost[at].contains(mark));
        self.check(!is_back, "an enrollment is back");
        let is_known = new_marks.iter().all(|mark| self.firsts.contains_key(mark));
        self.check(is_known, "an enrollment is back under another date");
        let is_back = new_sheet.is_some_and(|sheet| self.lost_sheets[at].contains(&sheet));
        self.check(!is_back, "a sheet of codes is back");
        result
    }

    #[track_caller]
    fn check(&self, holds: bool, fault: &str) {
        assert!(holds, "{fault} after\n{}", self.steps.join("\n"));
    }
}
