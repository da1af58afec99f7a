//! The store in a scratch folder, with simulated people.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::sync::{Barrier, LazyLock};
use std::thread;

use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Journal;
use mousedyn_store::codes::Codes;
use mousedyn_store::profile::{Kept, Profile, Trained};
use mousedyn_store::{Error, Rule, Store, User};
use rand::SeedableRng;
use rand::rngs::StdRng;
use tempfile::TempDir;

static TRAINED: LazyLock<Trained> = LazyLock::new(|| {
    let mut rng = StdRng::seed_from_u64(1);
    let rounds = (0..4).map(|_| Person::new(1).attempt(&mut rng, 16));
    let profile = Profile {
        device: Kind::Mouse,
        speed: Kind::Mouse.usual_speed().times(0.5),
        enrolled: 1_800_000_000,
        movements: Kept::Open(Journal::new(rounds.collect())),
    };
    profile.train().unwrap()
});

/// A store in which alice is enrolled.
struct Scratch {
    folder: TempDir,
    codes: Vec<String>,
}

impl Scratch {
    fn new() -> Self {
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new()
            .permissions(private)
            .tempdir()
            .unwrap();
        let (codes, shown) = Codes::issue(&mut StdRng::seed_from_u64(2));
        let store = Store::create(&folder.path().join("store")).unwrap();
        store.add("alice", &TRAINED, &codes).unwrap();
        let codes = shown.to_vec();
        Self { folder, codes }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder
            .path()
            .join("store")
            .join(name)
            .components()
            .collect()
    }

    fn open(&self) -> Result<Option<User>, Error> {
        Store::open(&self.path(""))?.user("alice")
    }

    fn store(&self) -> Store {
        Store::open(&self.path("")).unwrap()
    }

    fn alice(&self) -> User {
        self.open().unwrap().unwrap()
    }

    fn broken_rule(&self) -> Rule {
        match self.open() {
            Err(Error::Untrusted { rule, .. }) => rule,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn what_is_saved_comes_back_and_only_root_can_read_it() {
    let scratch = Scratch::new();
    let ready = scratch.alice().template(Kind::Mouse).unwrap();
    assert_eq!(&ready, TRAINED.ready());
    assert_eq!(ready.speed, TRAINED.profile().speed);
    assert_eq!(scratch.alice().devices().unwrap(), [Kind::Mouse]);
    for entry in fs::read_dir(scratch.path("alice")).unwrap() {
        let mode = entry.unwrap().metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o7777, 0o600);
    }
}

#[test]
fn odd_names_stay_inside_the_store_and_apart() {
    let scratch = Scratch::new();
    let store = scratch.store();
    let codes = scratch.alice().codes().unwrap();
    let mut names = vec![
        "../x",
        r"DOMAIN\user",
        ".",
        "..",
        ".draft",
        "%2E",
        "a b\n",
        "ALICE",
    ];
    for name in &names {
        assert!(store.user(name).unwrap().is_none(), "{name}");
        store.add(name, &TRAINED, &codes).unwrap();
    }
    names.push("alice");
    names.sort_unstable();
    let mut listed = store.names().unwrap();
    listed.sort();
    assert_eq!(listed, names);
    assert_eq!(fs::read_dir(scratch.folder.path()).unwrap().count(), 1);
}

#[test]
fn a_link_in_any_place_is_refused() {
    for name in ["", "alice", "alice/mouse.template.toml", "alice/tries.toml"] {
        let scratch = Scratch::new();
        let moved = scratch.folder.path().join("moved");
        fs::rename(scratch.path(name), &moved).unwrap();
        symlink(&moved, scratch.path(name)).unwrap();
        assert_eq!(scratch.broken_rule(), Rule::Link);
    }
}

#[test]
fn a_dangling_link_does_not_count_as_not_enrolled() {
    let scratch = Scratch::new();
    scratch.store().remove("alice").unwrap();
    symlink("nowhere", scratch.path("alice")).unwrap();
    assert_eq!(scratch.broken_rule(), Rule::Link);
    assert!(scratch.store().remove("alice").unwrap());
    assert!(scratch.open().unwrap().is_none());
}

#[test]
fn an_open_mode_in_any_place_is_refused() {
    for (name, mode) in [
        ("..", 0o777),
        ("", 0o755),
        ("alice", 0o770),
        ("alice/codes.toml", 0o644),
    ] {
        let scratch = Scratch::new();
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
        assert!(matches!(scratch.broken_rule(), Rule::Mode { found, .. } if found == mode));
    }
}

#[test]
fn a_first_enrollment_never_replaces_another() {
    let scratch = Scratch::new();
    let (codes, _) = Codes::issue(&mut StdRng::seed_from_u64(3));
    assert!(scratch.store().add("alice", &TRAINED, &codes).is_err());
    assert!(scratch.alice().spend(&scratch.codes[0]).unwrap().is_some());
}

#[test]
fn drafts_left_by_a_crash_are_harmless() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path(".draft")).unwrap();
    fs::write(scratch.path(".draft/codes.toml"), "half").unwrap();
    fs::write(scratch.path("alice/.draft"), "half").unwrap();
    assert_eq!(scratch.store().names().unwrap(), ["alice"]);
    scratch.alice().save(&TRAINED).unwrap();
    let codes = scratch.alice().codes().unwrap();
    scratch.store().add("bob", &TRAINED, &codes).unwrap();
}

#[test]
fn of_eight_logins_at_once_one_spends_the_code_and_three_get_a_try() {
    let (scratch, barrier) = (Scratch::new(), Barrier::new(8));
    let login = || {
        let alice = scratch.alice();
        barrier.wait();
        let spent = alice.spend(&scratch.codes[0]).unwrap();
        let begun = alice.change_tries(|tries| tries.begin(1000)).unwrap();
        (spent.is_some(), begun.is_ok())
    };
    let results = thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(login))
            .map(|t| t.join().unwrap())
    });
    assert_eq!(results.iter().filter(|(spent, _)| *spent).count(), 1);
    assert_eq!(results.iter().filter(|(_, begun)| *begun).count(), 3);
}

#[test]
fn a_damaged_template_is_named_with_its_cure_and_never_quoted() {
    let scratch = Scratch::new();
    let path = scratch.path("alice/mouse.template.toml");
    let whole = fs::read_to_string(&path).unwrap();
    let middle = whole.len() / 2;
    let changed = format!("{}SECRET{}", &whole[..middle], &whole[middle + 6..]);
    for text in [
        "",
        "version = 1\nspeed = 'SECRET'",
        &whole[..middle],
        &changed,
    ] {
        fs::write(&path, text).unwrap();
        let message = scratch
            .alice()
            .template(Kind::Mouse)
            .err()
            .unwrap()
            .to_string();
        assert!(message.contains("mouse.template.toml"), "{message}");
        assert!(
            message.contains("enroll") && !message.contains("SECRET"),
            "{message}"
        );
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let scratch = Scratch::new();
    let file = fs::File::create(scratch.path("alice/mouse.template.toml")).unwrap();
    file.set_len(1 << 36).unwrap();
    let error = scratch.alice().template(Kind::Mouse).err().unwrap();
    assert!(error.to_string().contains("larger than the limit"));
}

#[test]
fn a_file_from_a_later_release_says_so() {
    let scratch = Scratch::new();
    fs::write(scratch.path("alice/codes.toml"), "version = 2").unwrap();
    let error = scratch.alice().codes().unwrap_err();
    assert!(error.to_string().contains("later release"));
}

#[test]
fn a_damaged_count_is_an_error_until_it_is_reset() {
    let scratch = Scratch::new();
    fs::write(scratch.path("alice/tries.toml"), "").unwrap();
    assert!(
        scratch
            .alice()
            .change_tries(|tries| tries.begin(1))
            .is_err()
    );
    scratch.alice().end_wait().unwrap();
    assert_eq!(scratch.alice().tries().unwrap().counted(), 0);
}
