//! Stores that releases wrote, of a simulated person. Every later release must open them whole.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use mousedyn_flow::keeping;
use mousedyn_flow::records::enrollment::{Cache, Sealable};
use mousedyn_flow::store::{Account, Found, Records, Store as _};
use mousedyn_lab::judgement::Judgement;
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Voucher;
use mousedyn_model::movement::Click::{Double, Single};
use mousedyn_model::secret;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_store::{Error, Store, User, export};
use rand::SeedableRng;
use rand::rngs::StdRng;
use tempfile::TempDir;

fn open(format: &str) -> (TempDir, User) {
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
        fs::write(alice.join(&name), fs::read(from).unwrap()).unwrap();
        fs::set_permissions(alice.join(&name), private(0o600)).unwrap();
    }
    let user = Store::at(store.path()).user("alice").unwrap();
    (store, user.unwrap())
}

fn assert_knows_its_owner(cache: &Cache) {
    let Sealable::Open(template) = &cache.template else {
        panic!("it is sealed");
    };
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

#[test]
fn format_1_opens_whole() {
    let (_store, user) = open("1");
    let files = user.files().unwrap();
    let cache = keeping::cache(&files, Kind::Mouse.into()).unwrap();
    assert_knows_its_owner(&cache);
    assert_eq!(cache.summary.speed, Kind::Mouse.usual_speed().times(0.5));
    assert_eq!(files.cache(Kind::Mouse.into()), Some(cache));
    let Sealable::Open(journal) = files.enrollment(Kind::Mouse.into()).unwrap().journal else {
        panic!("it is sealed");
    };
    assert_eq!((journal.rounds().len(), journal.learned()), (4, 1));
    assert_eq!(files.tries().unwrap().counted(), 1);
    assert_eq!(files.seen().unwrap().all().len(), 8);
    assert_eq!(files.history().unwrap().days[0].passed, 1);
    assert_eq!(files.codes().unwrap().left(), 7);
}

#[test]
fn format_1_is_bound_to_the_first_account_that_is_found_with_its_name() {
    let (folder, _user) = open("1");
    let store = Store::at(folder.path());
    let find = |name, uid| store.find(Account { name, uid }).unwrap();
    assert!(matches!(find("alice", 1000), Found::Enrolled(_)));
    assert!(matches!(find("alice", 1001), Found::Namesake(..)));
    assert!(matches!(find("alicia", 1000), Found::Renamed(..)));
}

#[test]
fn a_sealed_enrollment_of_format_1_opens_with_its_path_and_no_other() {
    let (_store, user) = open("1");
    let cache = keeping::cache(&user.files().unwrap(), Kind::Touchpad.into()).unwrap();
    assert_eq!(
        cache.summary.additions.names(),
        ["secret", "typing", "gaze"]
    );
    let Sealable::Sealed(sealed) = cache.template else {
        panic!("it is not sealed");
    };
    let key = |first| sealed.key(&secret::Path::new([(1, first), (8, Single), (3, Double)]));
    assert!(sealed.open(&key(Single)).is_none());
    let journal = sealed.open(&key(Double)).unwrap().journal;
    assert_eq!((journal.typings().len(), journal.looks().len()), (20, 4));
    let signals = Template::train(&journal).unwrap().signals();
    assert!(signals.pointer && signals.keys && signals.gaze);
}

#[test]
fn an_export_of_format_1_opens_whole() {
    let (file, mut users) = (include_bytes!("formats/1.export.toml"), Vec::new());
    let read = export::read(&file[..], "".as_ref(), |exported| {
        assert_knows_its_owner(&exported.enrollment.train().unwrap());
        users.push(exported.user);
        Ok::<_, Error>(())
    });
    assert!(read.is_ok() && users == ["alice"]);
}

#[test]
fn format_2_opens_whole() {
    let (_store, user) = open("2");
    let files = user.files().unwrap();
    let caches = keeping::usable(&files).unwrap();
    caches.iter().for_each(assert_knows_its_owner);
    let named = |cache: &Cache| format!("{} {:?}", cache.summary.slot(), cache.summary.name);
    let names: Vec<_> = caches.iter().map(named).collect();
    assert_eq!(names, [r#"mouse Some("home")"#, r#"mouse-2 Some("work")"#]);
    assert_eq!(
        caches[0].summary.used[0].speed,
        Kind::Mouse.usual_speed().times(0.5)
    );
    let enrollment = files.enrollment(Kind::Mouse.into()).unwrap();
    let Sealable::Open(journal) = &enrollment.journal else {
        panic!("it is sealed");
    };
    let sittings = journal.sittings().iter().map(|one| (one.date, one.voucher));
    assert!(sittings.eq([
        (1_800_000_100, Voucher::Match),
        (1_800_000_200, Voucher::Code)
    ]));
    assert!(enrollment.lineage.replaced == [7] && enrollment.lineage.has_forgotten(15));
    assert_eq!(user.uid().unwrap(), Some(1000));
    assert_eq!(files.codes().unwrap().sheets().len(), 2);
}

#[test]
fn an_export_of_format_2_opens_whole() {
    let (file, mut codes) = (include_bytes!("formats/2.export.toml"), Vec::new());
    let removals = export::read(&file[..], "".as_ref(), |exported| {
        assert_knows_its_owner(&exported.enrollment.train().unwrap());
        codes.extend(exported.codes.map(|codes| codes.left()));
        Ok::<_, Error>(())
    });
    let removals = removals.unwrap();
    assert_eq!((codes, removals.of("bob").count()), (vec![8], 1));
    assert_eq!(removals.generation("bob"), 1);
}

#[test]
fn format_3_opens_whole() {
    let (_store, user) = open("3");
    let files = user.files().unwrap();
    let cache = keeping::cache(&files, Kind::Mouse.into()).unwrap();
    assert_knows_its_owner(&cache);
    let summary = files.summary(Kind::Mouse.into()).unwrap();
    let learning = summary.learning.unwrap();
    assert_eq!((learning.days(), learning.movements()), (2, 48));
    assert_eq!((summary.learned, summary.password_lessons), (Some(3), 2));
    let history = files.history().unwrap();
    let doors = history.passages.all().iter();
    assert!(
        doors
            .map(|door| (door.worked, door.blocked))
            .eq([(1, 0), (0, 1)])
    );
    assert_eq!(history.notices[0].last_told, 1_800_000_300);
}

#[test]
fn an_export_of_format_3_opens_whole() {
    let (file, mut lessons) = (include_bytes!("formats/3.export.toml"), Vec::new());
    let removals = export::read(&file[..], "".as_ref(), |exported| {
        let cache = exported.enrollment.train().unwrap();
        assert_knows_its_owner(&cache);
        lessons.push((
            cache.summary.password_lessons,
            cache.summary.learning.is_some(),
        ));
        Ok::<_, Error>(())
    });
    let removed = removals.unwrap().removed.remove(0);
    assert_eq!((lessons, removed.generation), (vec![(2, true)], Some(1)));
    assert!(removed.user == "bob" && removed.date.is_some());
}
