//! `mousedyn export --study`: everyone's movements as recordings, with no name, device or date.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::{Context, ensure};
use mousedyn_command::recording::to_csv;
use mousedyn_flow::overview::Overview;
use mousedyn_flow::records::enrollment::{Sealable, Summary};
use mousedyn_flow::store::Records;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Journal;
use mousedyn_model::recording::Recording;
use mousedyn_model::text::count;
use mousedyn_store::Store;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::output::say;
use crate::{files, users};

/// Everyone in a study is the others' stranger, so it has only the commonest kind of pointer.
pub fn write(store: &Store, names: &[String], folder: &Path) -> anyhow::Result<()> {
    let mut people = Vec::new();
    for name in names {
        let mut own = Overview::of(&users::stored(store, name)?.files()?).enrollments;
        own.retain(|summary| summary.learned > Some(0));
        people.push((name, own));
    }
    let has = |own: &[Summary], kind| own.iter().any(|summary| summary.device == kind);
    let having = |kind: &Kind| people.iter().filter(|(_, own)| has(own, *kind)).count();
    let kind = Kind::ALL
        .into_iter()
        .rev()
        .max_by_key(having)
        .unwrap_or(Kind::Mouse);
    people.retain(|(_, own)| has(own, kind));
    ensure!(
        !people.is_empty(),
        "nobody has a login that was learned, so there is nothing to measure"
    );
    people.shuffle(&mut rand::make_rng::<StdRng>());
    make_folder(folder)?;
    for (number, (name, own)) in (1..).zip(&people) {
        let alike = own.iter().filter(|summary| summary.device == kind);
        let richest = alike
            .max_by_key(|summary| summary.learned)
            .context("no enrollment")?;
        let enrollment = users::stored(store, name)?
            .files()?
            .enrollment(richest.slot())?;
        if let Sealable::Open(journal) = &enrollment.journal {
            write_person(journal, &folder.join(format!("{number:04}")))?;
        }
    }
    say(format!(
        "Wrote {} with a {kind} to {}. Left out: {}, who have no learned login with one.",
        count(people.len(), "person", "people"),
        folder.display(),
        names.len() - people.len(),
    ))?;
    say(
        "The movements are enough to imitate their owners. Publish them only with each one's consent.",
    )
}

fn write_person(journal: &Journal, folder: &Path) -> anyhow::Result<()> {
    let sittings = journal.sittings();
    let logins: Vec<_> = sittings.iter().map(|one| one.movements.clone()).collect();
    let by_day = sittings.chunk_by(|a, b| a.date / 86_400 == b.date / 86_400);
    let days = (1..)
        .zip(by_day)
        .map(|(number, day)| format!("{number}\n").repeat(day.len()));
    make_folder(folder)?;
    for (name, attempts) in [("enroll.csv", journal.rounds()), ("probe.csv", &logins)] {
        files::write(
            &folder.join(name),
            to_csv(&Recording::from_movements(attempts)),
        )?;
    }
    files::write(&folder.join("days.txt"), days.collect::<String>())
}

fn make_folder(path: &Path) -> anyhow::Result<()> {
    let made = DirBuilder::new().mode(0o700).create(path);
    made.with_context(|| format!("cannot make the folder {}", path.display()))
}
