//! The words for how an attempt differs.

use mousedyn_model::journal::Journal;
use mousedyn_model::movement::{Movement, Sample};
use mousedyn_model::task::ROUND;
use mousedyn_model::template::Template;
use mousedyn_model::verifier::MOST;

use crate::people::{attempts, template};

#[test]
fn the_explanation_names_what_changed() {
    let mut attempt = attempts(1, 1, 1, MOST).concat();
    for movement in &mut attempt {
        for (click, release) in movement.releases.iter_mut().enumerate() {
            release.time += 0.1 * (click + 1) as f64;
            movement.presses[click].time += 0.1 * click as f64;
        }
    }
    let explanation = template(1).explain(&attempt);
    assert_eq!(explanation.differences[0], "holds the button longer");
    assert_eq!(explanation.speed.len(), explanation.usual_speed.len());
    let way = explanation.usual_speed.iter().sum::<f64>() * explanation.seconds
        / explanation.speed.len() as f64;
    assert!(
        (350.0..550.0).contains(&way),
        "{way} pixels under the curve"
    );
}

#[test]
fn the_explanation_names_unevenness_and_another_response_to_the_targets() {
    let names = |attempt: &[Movement], start: &str| {
        let differences = template(1).explain(attempt).differences;
        differences.iter().any(|one| one.starts_with(start))
    };
    let patchwork: Vec<_> = (2..26)
        .flat_map(|by| attempts(by, 1, 1, 1).concat())
        .collect();
    assert!(names(&patchwork, "varies more"));
    assert!(!names(&attempts(1, 1, 1, MOST).concat(), "varies more"));

    // A simulated hand is alike in all directions, so this one is made to bend up or down.
    let bent = |seed, count, bend: f64| {
        let mut made = attempts(1, seed, count, ROUND);
        for movement in made.iter_mut().flatten() {
            let (from, to) = (movement.path[0].at.x, movement.presses[0].at.x);
            for Sample { at, .. } in &mut movement.path {
                at.y += bend * (at.x - from) * (to - at.x) / (to - from).abs().max(100.0);
            }
        }
        made
    };
    let template = Template::train(&Journal::new(bent(0, 8, 1.0))).unwrap();
    let adapts = |bend| {
        let differences = template.explain(&bent(1, 3, bend).concat()).differences;
        (differences.iter()).any(|one| one.starts_with("adapts differently"))
    };
    assert!(adapts(-1.0) && !adapts(1.0));
}
