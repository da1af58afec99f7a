//! Files as each released format wrote them, learned from the simulated owner. They never change.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;
use mousedyn_tests::worker::Worker;
use mousedyn_watch::model::Model;
use mousedyn_watchd::action::actions;
use mousedyn_watchd::service::Profiles;
use mousedyn_watchd::watcher::{Profile, Watcher};

use crate::machine::{private_folder, root};
use crate::watcher::raises_alarm;
use crate::{owner, stranger};

const PROFILE: &str = include_str!("../formats/1/profile.toml");
/// With the owner's strays, after one false lock. It knows only the keys.
const WITH_STRAYS: &str = include_str!("../formats/1/profile-with-strays.toml");
const MODELS: [&str; 3] = [
    include_str!("../formats/1/habits.toml"),
    include_str!("../formats/1/mkl.toml"),
    include_str!("../formats/1/images.toml"),
];

fn load(text: &str) -> Profile {
    let folder = private_folder();
    let path = folder.path().join("root.toml");
    let file = File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path);
    file.unwrap().write_all(text.as_bytes()).unwrap();
    let profiles = Profiles::open(folder.path()).unwrap();
    profiles.load(&root()).unwrap().unwrap()
}

#[test]
fn a_stored_profile_still_trusts_its_owner_and_no_stranger() {
    let profile = load(PROFILE);
    let alarms = |person: Worker| {
        [person.point(2, 400), person.write(2, 4000)].map(|rows| {
            let mut watcher = Watcher::new(profile.clone(), Strictness::Balanced);
            raises_alarm(&mut watcher, Kind::Mouse, &rows)
        })
    };
    assert_eq!(alarms(owner()), [false, false]);
    assert_eq!(alarms(stranger()), [true, true]);
}

#[test]
fn a_stored_profile_keeps_the_patience_that_a_false_lock_widened() {
    let watcher = |text| Watcher::new(load(text), Strictness::Balanced);
    assert_eq!(watcher(PROFILE).trust().patience(), 7.5);
    assert_eq!(watcher(WITH_STRAYS).trust().patience().round(), 13.0);
    let alarms = |person: Worker| {
        raises_alarm(
            &mut watcher(WITH_STRAYS),
            Kind::Mouse,
            &person.write(2, 4000),
        )
    };
    assert!(!alarms(owner()) && alarms(stranger()));
}

#[test]
fn a_stored_model_of_each_method_still_accepts_its_owner_and_no_stranger() {
    for text in MODELS {
        let model = Model::from_toml(text, Path::new("model")).unwrap();
        let accepts = |person: Worker| model.judge(&actions(&person.point(2, 100))).unwrap();
        assert!(accepts(owner()).accepted);
        assert!(!accepts(stranger()).accepted);
    }
}
