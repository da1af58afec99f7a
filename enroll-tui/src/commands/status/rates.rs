//! `mousedyn status --rates`

use mousedyn_flow::keeping;
use mousedyn_flow::records::additions::Additions;
use mousedyn_flow::store::Records;
use mousedyn_lab::evaluate::Estimate;
use mousedyn_lab::evaluate::cohort::{Member, Rates, cross};
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::template::Strictness;
use mousedyn_model::text::count;
use mousedyn_model::verifier::MOST;
use mousedyn_store::{Store, settings};
use mousedyn_system::clock;
use serde::Serialize;

use super::advice::{Advice, DAYS, Passes, WEAK, is_telling};
use crate::output::{self, complain};
use crate::readiness::Readiness;
use crate::users;

/// Movements held in memory, over all users.
const MOST_HELD: usize = 40_000;
const WEAKEST_SHOWN: usize = 5;

#[derive(Serialize)]
struct Report {
    strictness: Strictness,
    /// People whose movements tried another's account.
    strangers: usize,
    is_enough_to_tell: bool,
    far: [Rates; Strictness::ALL.len()],
    passes: Passes,
    pass_rate: Option<Estimate>,
    /// The weakest first.
    accounts: Vec<Account>,
    teach: Vec<String>,
    #[serde(flatten)]
    readiness: Readiness,
    advice: Advice,
}

#[derive(Serialize)]
struct Account {
    user: String,
    device: String,
    /// At the strictness in use. Unknown where it has an addition, or met no stranger.
    far: Option<f64>,
    /// The user's, on all their devices.
    passes: Passes,
}

pub fn run(names: &[String], is_json: bool) -> anyhow::Result<()> {
    let store = users::store()?;
    let names = users::chosen(&store, names)?;
    let strictness = settings::load(None)?.strictness;
    let bar = output::progress(names.len() * (1 + Strictness::ALL.len()))?;
    let (mut members, mut accounts, mut people, mut teach) = (vec![], vec![], vec![], vec![]);
    let held = (MOST_HELD / names.len().max(1)).max(MOST);
    for (person, name) in names.iter().enumerate() {
        match load(&store, name, person, held) {
            Ok((passes, own)) => {
                people.push(passes);
                teach.extend(passes.needs_teaching().then(|| name.clone()));
                for (account, member) in own {
                    accounts.push(account);
                    members.push(member);
                }
            }
            Err(fault) => bar.suspend(|| complain(format!("{name} is left out: {fault}"))),
        }
        bar.inc(1);
    }
    bar.set_length((names.len() + members.len() * Strictness::ALL.len()) as u64);
    let all = Strictness::ALL.map(|one| cross(&members, one, &|| bar.inc(1)));
    drop(bar);
    let used = all
        .iter()
        .find(|rates| rates.strictness == strictness)
        .unwrap_or(&all[0]);
    accounts
        .iter_mut()
        .zip(&used.by_member)
        .for_each(|(account, far)| account.far = *far);
    accounts.sort_by(|a, b| b.far.unwrap_or(-1.0).total_cmp(&a.far.unwrap_or(-1.0)));
    let passes = people.iter().copied().fold(Passes::default(), Passes::and);
    let readiness = Readiness::of(&store, &names);
    let advice = match Advice::new(&people, used.far, used.strangers) {
        _ if !readiness.learning.is_empty() => Advice::StillLearning,
        _ if readiness.has_failing_door() => Advice::DoorFails,
        advice => advice,
    };
    let report = Report {
        strictness,
        strangers: used.strangers,
        is_enough_to_tell: is_telling(used.strangers),
        far: all,
        passes,
        pass_rate: passes.rate(),
        accounts,
        teach,
        readiness,
        advice,
    };
    output::report(is_json, &report, &report.lines())
}

fn load(
    store: &Store,
    name: &str,
    person: usize,
    held: usize,
) -> anyhow::Result<(Passes, Vec<(Account, Member)>)> {
    let user = users::stored(store, name)?;
    let (files, mut members) = (user.files()?, Vec::new());
    let passes = Passes::of(&files.history()?, clock::date());
    for slot in files.slots()? {
        let cache = keeping::cache(&files, slot)?;
        let has_only_pointer = cache.summary.additions == Additions::default();
        let template = cache.template.open().filter(|_| has_only_pointer);
        let journal = files.enrollment(slot)?.journal;
        let account = Account {
            user: name.to_owned(),
            device: slot.to_string(),
            far: None,
            passes,
        };
        let member = Member {
            person,
            kind: slot.kind,
            template: template.cloned(),
            movements: journal.open().map_or(Vec::new(), |open| latest(open, held)),
        };
        members.push((account, member));
    }
    Ok((passes, members))
}

/// Up to `held` movements of the latest logins, and the enrollment's only for want of those.
fn latest(journal: &Journal, held: usize) -> Vec<Movement> {
    let logins = journal.sittings().iter().flat_map(|one| &one.movements);
    let wanted = match logins.count() {
        ..MOST => held,
        enough => enough.min(held),
    };
    let older = journal.movements().count().saturating_sub(wanted);
    journal.movements().skip(older).cloned().collect()
}

impl Report {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "Owners let in, at each try in the last {DAYS} days"
        )];
        let Passes { passed, tries } = self.passes;
        lines.push(match self.pass_rate {
            Some(rate) => format!("  {}, {passed} of {tries}", percent(rate)),
            None => "  Nobody has tried yet.".to_owned(),
        });
        lines.extend(self.passes.passwords_for_a_code().map(|passwords| {
            format!(
                "  Misses come in runs, so expect about one password in {passwords} to need a code."
            )
        }));
        lines.extend(["", "Strangers let in, at each try"].map(str::to_owned));
        lines.extend(self.strangers());
        lines.push(String::new());
        lines.extend(self.teach.iter().map(|name| {
            format!("{name} is often turned away: run `sudo mousedyn teach {name}` with them.")
        }));
        lines.extend(self.readiness.people().chain(self.readiness.doors()));
        lines.push(self.advice.words());
        lines
    }

    fn strangers(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for rates in &self.far {
            let (name, is_used) = (rates.strictness, rates.strictness == self.strictness);
            let mark = if is_used { ", in use" } else { "" };
            lines.extend((rates.far).map(|rate| format!("  {name:<9} {}{mark}", percent(rate))));
        }
        let people = count(self.strangers, "person", "people");
        if self.strangers == 0 {
            lines.push("  No two people have enrolled the same kind of pointer. Let a friend try `sudo mousedyn verify` a few times; it counts and learns nothing.".to_owned());
        } else if !self.is_enough_to_tell {
            lines.push(format!("  With {people}, that is too little to tell."));
        } else {
            lines.push(format!(
                "  From the movements of {people}, played at each other's accounts."
            ));
            let weakest = self.accounts.iter().take(WEAKEST_SHOWN);
            let weakest: Vec<_> = weakest
                .filter_map(|one| Some((one, one.far.filter(|far| *far > 0.0)?)))
                .collect();
            if !weakest.is_empty() {
                lines.extend(["", "Weakest accounts"].map(str::to_owned));
            }
            for (Account { user, device, .. }, far) in weakest {
                let cure = if far > WEAK {
                    ": enroll again, or add a secret path"
                } else {
                    ""
                };
                lines.push(format!("  {user}'s {device} lets in {far:.0} %{cure}"));
            }
        }
        lines
    }
}

fn percent(Estimate { value, low, high }: Estimate) -> String {
    format!("{value:.1} % (likely {low:.1} to {high:.1})")
}
