//! `mousedyn identify`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use mousedyn_flow::store::Records;
use mousedyn_lab::method::Method;
use mousedyn_lab::recognizer::Recognizer;
use mousedyn_lab::{bundle, knn};
use mousedyn_model::signals::Attempt;
use mousedyn_model::template::Strictness;
use serde::Serialize;

use crate::output::{print, say};
use crate::{files, users, verdict};

#[derive(clap::Args)]
pub struct Arguments {
    /// The attempts, each ranked alone
    recording: PathBuf,
    /// A file from `mousedyn train`, to rank in place of the enrolled users; needs no root
    #[arg(long = "template", value_name = "FILE")]
    templates: Vec<PathBuf>,
    /// How to compare with the enrolled users: `default`, `paper` or `knn`
    #[arg(
        long,
        value_name = "NAME",
        default_value_t,
        conflicts_with = "templates"
    )]
    method: Method,
    /// Print a JSON list for each attempt
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Candidate<'a> {
    name: &'a str,
    score: Option<f64>,
    accepted: bool,
    /// Only with the method `knn`.
    #[serde(skip_serializing_if = "Option::is_none")]
    votes: Option<usize>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let attempts = Attempt::all(&files::read_recording(&arguments.recording)?);
    let read = |path: &PathBuf| {
        Ok((
            path.display().to_string(),
            files::parse(path, bundle::read)?,
        ))
    };
    let candidates = match &arguments.templates[..] {
        [] => enrolled(arguments.method)?,
        paths => paths.iter().map(read).collect::<anyhow::Result<_>>()?,
    };
    ensure!(
        !candidates.is_empty(),
        "nobody is enrolled without a secret path"
    );
    ensure!(
        candidates
            .windows(2)
            .all(|two| two[0].1.method() == two[1].1.method()),
        "the templates are of different methods, whose scores do not compare"
    );
    for (number, attempt) in (1..).zip(&attempts) {
        let places = rank(&candidates, attempt);
        if arguments.json {
            print(&(serde_json::to_string(&places)? + "\n"))?;
        } else {
            say(format!("attempt {number}:"))?;
            places.iter().try_for_each(|place| say(describe(place)))?;
        }
    }
    Ok(())
}

/// A template for each device of each user, except those that a secret path seals.
fn enrolled(method: Method) -> anyhow::Result<Vec<(String, Recognizer)>> {
    let store = users::store()?;
    let mut candidates = Vec::new();
    for name in store.names()? {
        let Some(user) = store.user(&name)? else {
            continue;
        };
        let slots = user.files()?.slots()?;
        for slot in slots {
            let enrollment = user.files()?.enrollment(slot)?;
            if let Some(journal) = enrollment.journal.open() {
                let recognizer =
                    Recognizer::train(method, journal, None, None).with_context(|| name.clone())?;
                candidates.push((name.clone(), recognizer));
            }
        }
    }
    Ok(candidates)
}

/// The likeliest first, and each name once.
fn rank<'a>(candidates: &'a [(String, Recognizer)], attempt: &Attempt) -> Vec<Candidate<'a>> {
    let voters = candidates.iter().map(|(_, recognizer)| match recognizer {
        Recognizer::Knn(knn) => Some(knn),
        _ => None,
    });
    let voters: Option<Vec<_>> = voters.collect();
    let votes = voters.map(|voters| knn::votes(&voters, attempt));
    let place = |(index, (name, recognizer)): (usize, &'a (String, Recognizer))| {
        let judgement = recognizer.judge(attempt, Strictness::default());
        Candidate {
            name,
            score: judgement.score,
            accepted: judgement.accepted,
            votes: votes.as_ref().map(|votes| votes[index]),
        }
    };
    let mut places: Vec<_> = candidates.iter().enumerate().map(place).collect();
    let score = |place: &Candidate| place.score.unwrap_or(f64::NEG_INFINITY);
    places.sort_by(|a, b| b.votes.cmp(&a.votes).then(score(b).total_cmp(&score(a))));
    let mut named = BTreeSet::new();
    places.retain(|place| named.insert(place.name));
    places
}

fn describe(place: &Candidate) -> String {
    let name = place.name;
    let Some(score) = place.score else {
        return format!("  {name:<16} too little to score");
    };
    let mut line = format!(
        "  {name:<16} {score:>6.1} {}",
        verdict::word(place.accepted)
    );
    line.extend((place.votes).map(|votes| format!(", {votes} of {} votes", knn::NEIGHBOURS)));
    line
}
