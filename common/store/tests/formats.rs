//! Stores that releases wrote, of a simulated person. Every later release must open them whole.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use mousedyn_lab::judgement::Judgement;
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::movement::Click::{Double, Single};
use mousedyn_model::secret;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_store::profile::Judge;
use mousedyn_store::{Store, User};
use rand::SeedableRng;
use rand::rngs::StdRng;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// Takes a change to make to each file's text.
fn open(format: &str, change: impl Fn(String) -> String) -> (TempDir, User) {
    let private = |mode| Permissions::from_mode(mode);
    let store = tempfile::Builder::new()
        .permissions(private(0o700))
        .tempdir()
        .unwrap();
    let alice = store.path().join("alice");
    fs::create_dir(&alice).unwrap();
    fs::set_permissions(&alice, private(0o700)).unwrap();
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    for entry in formats.join(format).read_dir().unwrap() {
        let (from, name) = entry
            .map(|entry| (entry.path(), entry.file_name()))
            .unwrap();
        fs::write(alice.join(&name), change(fs::read_to_string(from).unwrap())).unwrap();
        fs::set_permissions(alice.join(&name), private(0o600)).unwrap();
    }
    let user = Store::open(store.path()).unwrap().user("alice").unwrap();
    (store, user.unwrap())
}

fn assert_knows_its_owner(template: &Template) {
    let mut rng = StdRng::seed_from_u64(9);
    let mut accepted = |person| {
        let attempts = (0..10).map(|_| Person::new(person).attempt(&mut rng, 24));
        attempts
            .filter(|attempt| {
                Judgement::of(
                    template,
                    &attempt.iter().cloned().collect(),
                    Strictness::Balanced,
                )
                .accepted
            })
            .count()
    };
    assert!(accepted(1) >= 8);
    assert_eq!(accepted(2), 0);
}

fn template(user: &User, device: Kind) -> Box<Template> {
    match user.template(device).unwrap().judge {
        Judge::Template(template) => template,
        Judge::Sealed(_) => panic!("it is sealed"),
    }
}

#[test]
fn format_1_opens_whole() {
    let (_store, user) = open("1", |text| text);
    assert_knows_its_owner(&template(&user, Kind::Mouse));
    let profile = user.profile(Kind::Mouse).unwrap();
    let movements = profile.open_movements().unwrap();
    assert_eq!((movements.rounds().len(), movements.learned()), (4, 1));
    assert_eq!(profile.speed, Kind::Mouse.usual_speed().times(0.5));
    assert_eq!(user.tries().unwrap().counted(), 1);
    assert_eq!(user.seen().unwrap().len(), 8);
    assert_eq!(user.history().unwrap().days[0].passed, 1);
    assert_eq!(
        user.spend("w8mv-g43k-kaep-6d09").unwrap().unwrap().left(),
        6
    );
}

#[test]
fn a_sealed_enrollment_of_format_1_opens_with_its_path_and_no_other() {
    let (_store, user) = open("1", |text| text);
    let ready = user.template(Kind::Touchpad).unwrap();
    assert_eq!(ready.additions().names(), ["secret", "typing", "gaze"]);
    let Judge::Sealed(sealed) = ready.judge else {
        panic!("it is not sealed");
    };
    let key = |first| sealed.key(&secret::Path::new([(1, first), (8, Single), (3, Double)]));
    assert!(sealed.open(&key(Single)).is_none());
    let movements = sealed.open(&key(Double)).unwrap().movements;
    assert_eq!(
        (movements.typings().len(), movements.looks().len()),
        (20, 4)
    );
    let signals = Template::train(&movements).unwrap().signals();
    assert!(signals.pointer && signals.keys && signals.gaze);
}

#[test]
fn a_template_from_another_scorer_is_trained_again() {
    let outdate = |text: String| match text.split_once("[template]") {
        None => text,
        Some((head, _)) => {
            let checksum = hex::encode(Sha256::digest("0  "));
            format!(
                "{head}[template]\nversion = 1\nscorer = 0\npopulation = ''\nchecksum = '{checksum}'\ndata = ''\n"
            )
        }
    };
    let (store, user) = open("1", outdate);
    assert_knows_its_owner(&template(&user, Kind::Mouse));
    let saved = fs::read_to_string(store.path().join("alice/mouse.template.toml"));
    assert!(!saved.unwrap().contains("scorer = 0"));
}
