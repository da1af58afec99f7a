//! Each feature, on made-up strokes whose values follow from how they are made.

mod beat;
mod click;
mod course;
mod homing;
mod made;
mod start;
mod stroke;
mod texture;

use mousedyn_model::pointer::FEATURES;

#[test]
fn every_feature_is_named_in_a_test() {
    let tests = [
        include_str!("beat.rs"),
        include_str!("click.rs"),
        include_str!("course.rs"),
        include_str!("homing.rs"),
        include_str!("start.rs"),
        include_str!("stroke.rs"),
        include_str!("texture.rs"),
    ]
    .concat();
    let names = FEATURES.iter().map(|feature| feature.name);
    let untested: Vec<_> = names
        .filter(|name| !tests.contains(&format!("\"{name}\"")))
        .collect();
    assert!(untested.is_empty(), "{untested:?}");
}
