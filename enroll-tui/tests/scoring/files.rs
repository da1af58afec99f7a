//! Templates and journals as they are stored.

use mousedyn_lab::bundle;
use mousedyn_lab::method::Method;
use mousedyn_lab::recognizer::Recognizer;
use mousedyn_model::journal::{Journal, JournalError, Sitting, Voucher};
use mousedyn_model::task::ROUND;
use mousedyn_model::template::{Strictness, Template, TemplateError, file};
use mousedyn_model::verifier::MOST;

use crate::people::{attempts, enrollment};

#[test]
fn stored_files_read_back_and_any_change_to_them_is_noticed() {
    let mut enrollment = enrollment(1);
    enrollment.learn(Sitting::undated(
        Voucher::Code,
        attempts(1, 1, 1, MOST).concat(),
    ));
    let template = Template::train(&enrollment).unwrap();
    assert!(template == Template::train(&enrollment).unwrap());
    assert!(Template::from_toml(&template.to_toml()).unwrap() == template);
    let read = Journal::from_toml(&enrollment.to_toml()).unwrap();
    assert!(read.to_toml() == enrollment.to_toml() && read.learned() == 1);
    let ends = |e: &Journal| {
        [&e.rounds()[7], &e.sittings()[0].movements].map(|made| made[15].presses[0].at)
    };
    assert_eq!(ends(&read), ends(&enrollment));

    for changed in changes(&template.to_toml()) {
        assert!(matches!(
            Template::from_toml(&changed),
            Err(TemplateError::Damaged | TemplateError::Version(_))
        ));
    }
    for changed in changes(&enrollment.to_toml()) {
        assert!(matches!(
            Journal::from_toml(&changed),
            Err(JournalError::Damaged | JournalError::Version(_))
        ));
    }
}

#[test]
fn a_template_of_the_papers_method_judges_but_never_admits() {
    let paper = Recognizer::train(Method::Paper, &enrollment(1), None, None).unwrap();
    let paper = bundle::read(&bundle::write(&paper, &enrollment(1), true).unwrap()).unwrap();
    assert_eq!(paper.method(), Method::Paper);
    let round = attempts(1, 1, 1, ROUND).concat().into_iter().collect();
    assert!(paper.judge(&round, Strictness::Balanced).score.is_some());
    assert_eq!(
        Template::from_toml(&file::write(&paper, true)),
        Err(TemplateError::Damaged)
    );
}

#[test]
fn a_template_of_version_1_from_another_scorer_is_retrained() {
    let template = bundle::read(include_str!("../fixtures/template-1.toml")).unwrap();
    assert_eq!(template.method(), Method::Default);
    let is_accepted = |person| {
        let attempt = attempts(person, 1, 1, MOST).concat().into_iter().collect();
        template.judge(&attempt, Strictness::Balanced).accepted
    };
    assert!(is_accepted(1) && !is_accepted(2));
}

/// The text with one letter or digit changed: each of the first, and some of the rest.
fn changes(text: &str) -> impl Iterator<Item = String> {
    let places = (0..200).chain((200..text.len()).step_by(997));
    places
        .filter(|&at| text.as_bytes()[at].is_ascii_alphanumeric())
        .map(|at| {
            let other = if &text[at..=at] == "7" { "8" } else { "7" };
            [&text[..at], other, &text[at + 1..]].concat()
        })
}
