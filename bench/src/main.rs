//! What login and training cost, in password checks. docs/research/speed.md has the figures.

mod module;
mod password;

use std::alloc::System;
use std::hint::black_box;

use anyhow::{Context, ensure};
use mousedyn_flow::keeping;
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::{Enrollment, Sealable};
use mousedyn_flow::records::lineage::Lineage;
use mousedyn_flow::records::seen::Seen;
use mousedyn_flow::store::{self, Found, Store as _};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::{Journal, MOST_MATCHES, MOST_TAUGHT, Sitting, Voucher};
use mousedyn_model::movement::Movement;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::task::ROUND;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::{MOST, Verdict, Verifier};
use mousedyn_store::Store;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;
use zeroizing_alloc::ZeroAlloc;

use self::module::Stack;
use self::password::Shadow;

/// That of `mousedyn-auth`, since wiping what is freed takes time.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

const RUNS: usize = 41;
const ALICE: store::Account<'_> = store::Account {
    name: "alice",
    uid: 1000,
};
const DEVICE: Kind = Kind::Mouse;
/// Rounds, and logins learned from: a new enrollment, one at its full size, and ten times the first.
const SIZES: [(usize, usize); 3] = [(8, 0), (8, MOST_MATCHES + MOST_TAUGHT), (80, 0)];

/// A simulated owner in a store of their own, with as many earlier movements as it keeps.
struct Account {
    store: Store,
    journal: Journal,
    _folder: TempDir,
}

fn main() -> anyhow::Result<()> {
    ensure!(!cfg!(debug_assertions), "run this with --release");
    let shadow = Shadow::new()?;
    println!(
        "Median CPU time of {RUNS} runs, each beside a password check with {}.",
        shadow.setting()
    );
    let module = std::env::args_os().nth(1).context("name the module")?;
    let stack = Stack::new(module.as_ref())?;
    measure("not enrolled, through libpam", &shadow, || {
        stack.authenticate()
    })?;
    for (rounds, logins) in SIZES {
        let mut rng = StdRng::seed_from_u64(1);
        let owner = Person::new(1);
        let account = Account::new(&mut rng, &owner, rounds, logins)?;
        let attempts = account.quickest_and_slowest(&mut rng, &owner)?;
        println!("\n{rounds} rounds and {logins} logins");
        measure("train", &shadow, || Ok(Template::train(&account.journal)?))?;
        measure("load", &shadow, || account.load())?;
        for attempt in attempts {
            let name = format!("start, load and decide on {}", attempt.len());
            measure(&name, &shadow, || {
                stack.authenticate()?;
                let (template, earlier) = account.load()?;
                admit(&template, &earlier, &attempt).context("the owner was rejected")
            })?;
        }
    }
    Ok(())
}

impl Account {
    fn new(rng: &mut StdRng, owner: &Person, rounds: usize, logins: usize) -> anyhow::Result<Self> {
        let mut journal = Journal::new((0..rounds).map(|_| owner.attempt(rng, ROUND)).collect());
        for login in 0..logins {
            let voucher = if login < MOST_TAUGHT {
                Voucher::Code
            } else {
                Voucher::Match
            };
            journal.learn(Sitting::undated(voucher, owner.attempt(rng, MOST)));
        }
        let enrollment = Enrollment {
            device: DEVICE,
            index: 0,
            name: None,
            speed: DEVICE.usual_speed(),
            enrolled: 0,
            lineage: Lineage::default(),
            learning: None,
            journal: Sealable::Open(journal.clone().into()),
        };
        let folder = TempDir::new()?;
        let store = Store::create(&folder.path().join("store"))?;
        store.add(ALICE, &enrollment, &enrollment.train()?, &Codes::default())?;
        let made = owner.attempt(rng, 2000);
        let made: Vec<_> = made.iter().filter_map(Fingerprint::of).collect();
        let mut seen = Seen::default();
        seen.add(&made[..1500], true);
        seen.add(&made[1500..], false);
        let user = store.user(ALICE.name)?.context("not enrolled")?;
        store::Records::set_seen(&user.files()?, &seen)?;
        Ok(Self {
            store,
            journal,
            _folder: folder,
        })
    }

    fn load(&self) -> anyhow::Result<(Box<Template>, Vec<Fingerprint>)> {
        let Found::Enrolled(user) = self.store.find(ALICE)? else {
            anyhow::bail!("not enrolled");
        };
        let records = user.lock()?;
        let Sealable::Open(template) = keeping::usable(&*records)?.remove(0).template else {
            anyhow::bail!("the template is sealed");
        };
        Ok((template, records.seen()?.all()))
    }

    /// Two attempts that match, since only a match goes through the check for replays too.
    fn quickest_and_slowest(
        &self,
        rng: &mut StdRng,
        owner: &Person,
    ) -> anyhow::Result<[Vec<Movement>; 2]> {
        let (template, earlier) = self.load()?;
        let mut matches = Vec::new();
        for seed in 0..400 {
            // Some movements by a stranger keep the evidence undecided for longer.
            let mut attempt = owner.attempt(rng, MOST);
            let foreign = Person::new(seed).attempt(rng, 12);
            let count = rng.random_range(0..=foreign.len());
            attempt[..count].clone_from_slice(&foreign[..count]);
            let needed = admit(&template, &earlier, &attempt);
            matches.extend(needed.map(|needed| attempt[..needed].to_vec()));
        }
        matches.sort_by_key(Vec::len);
        let ends = matches.first().cloned().zip(matches.pop());
        ends.map(Into::into).context("no attempt matched")
    }
}

/// The movements that a match took.
fn admit(template: &Template, earlier: &[Fingerprint], attempt: &[Movement]) -> Option<usize> {
    let mut verifier = Verifier::new(template, Strictness::default(), earlier);
    let verdict = attempt
        .iter()
        .find_map(|made| verifier.add(made.clone().into()))?;
    matches!(verdict, Verdict::Matched(_)).then(|| verifier.movements().len())
}

/// Takes turns with the password check, which leaves the caches as cold as a login finds them.
fn measure<T>(
    name: &str,
    shadow: &Shadow,
    work: impl Fn() -> anyhow::Result<T>,
) -> anyhow::Result<()> {
    let (mut checks, mut works) = ([0.0; RUNS], [0.0; RUNS]);
    for run in 0..RUNS {
        let start = milliseconds();
        ensure!(shadow.check(), "the password check failed");
        let middle = milliseconds();
        black_box(work()?);
        (checks[run], works[run]) = (middle - start, milliseconds() - middle);
    }
    let (check, work) = (median(checks), median(works));
    println!(
        "  {name:<32} {work:7.2} ms {:7.3} checks of {check:.1} ms",
        work / check
    );
    Ok(())
}

/// The CPU time of this process and its children, which other programs disturb less than the wall
/// clock.
#[allow(unsafe_code)]
fn milliseconds() -> f64 {
    let spent = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
        // SAFETY: zeroes are a valid `rusage`, and the pointer is to a live one.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|t| t.tv_sec as f64 * 1e3 + t.tv_usec as f64 / 1e3)
    });
    spent.as_flattened().iter().sum()
}

fn median(mut times: [f64; RUNS]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}
