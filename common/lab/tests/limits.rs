//! What would take too much memory is refused, and what was written can be read.

use mousedyn_lab::bundle;
use mousedyn_lab::knn::{self, Knn};
use mousedyn_lab::method::Method;
use mousedyn_lab::recognizer::Recognizer;
use mousedyn_lab::refusal::Refusal;
use mousedyn_lab::simulate::Person;
use mousedyn_model::gaze::Look;
use mousedyn_model::journal::{Journal, JournalError, MOST_MOVEMENTS};
use mousedyn_model::keys::{PHRASE, Stroke, Typing};
use mousedyn_model::movement::{Click, Movement, Point, Sample};
use mousedyn_model::template::{Template, TemplateError, TrainError};
use mousedyn_simulated::Types;
use rand::SeedableRng;
use rand::rngs::StdRng;

const SAMPLE: Sample = Sample {
    time: 0.0,
    at: Point::new(0.0, 0.0),
};

fn movement(samples: usize) -> Movement {
    Movement {
        click: Click::Single,
        target: None,
        width: None,
        path: vec![SAMPLE; samples],
        presses: vec![SAMPLE],
        releases: vec![SAMPLE],
    }
}

fn reread(journal: &Journal) -> Option<JournalError> {
    Journal::from_toml(&journal.to_toml()).err()
}

fn recognizer() -> Recognizer {
    let round = Person::new(1).attempt(&mut StdRng::seed_from_u64(1), 48);
    Recognizer::train(Method::Default, &Journal::new(vec![round]), None, None).unwrap()
}

#[test]
fn movements_and_looks_are_counted_over_all_rounds_before_reading_or_training() {
    let look = Look {
        from: None,
        target: SAMPLE.at,
        samples: Vec::new(),
    };
    let half = MOST_MOVEMENTS / 2;
    let moved = |count| Journal::new(vec![vec![movement(0); count]; 2]);
    let looked = |count| Journal::new(Vec::new()).with_looks(vec![vec![look.clone(); count]; 2]);
    assert_eq!([reread(&moved(half)), reread(&looked(half))], [None, None]);
    for journal in [moved(half + 1), looked(half + 1)] {
        assert_eq!(reread(&journal), Some(JournalError::TooLarge));
        assert_eq!(Template::train(&journal), Err(TrainError::TooMany));
    }
}

#[test]
fn a_journal_that_is_too_large_to_unpack_stops_only_retraining() {
    let endless = Journal::new(vec![vec![movement(2_200_000)]]);
    assert_eq!(reread(&endless), Some(JournalError::TooLarge));
    let text = bundle::write(&recognizer(), &endless, true).unwrap();
    assert!(bundle::read(&text).is_ok());
    let damaged = text.replace("learned = 0", "learned = 1");
    assert_eq!(bundle::read(&damaged).err(), Some(TemplateError::Damaged));
}

#[test]
fn a_file_that_could_not_be_read_is_not_written() {
    let stroke = Stroke {
        key: "k".repeat(100_000),
        down: 0.0,
        up: 0.1,
    };
    let journal = Journal::new(Vec::new()).with_typing(vec![Typing::new(vec![stroke; 256])]);
    let written = bundle::write(&recognizer(), &journal, true);
    assert_eq!(written.err(), Some(Refusal::TooLarge));
}

#[test]
fn nearest_neighbours_do_not_pair_a_long_round_with_every_typing() {
    let typing = Person::new(1).typing(&mut StdRng::seed_from_u64(1), PHRASE);
    let journal = Journal::new(vec![vec![movement(1); 2000]]).with_typing(vec![typing; 256]);
    assert_eq!(Knn::train(&journal).err(), Some(knn::Error::TooMany));
}
