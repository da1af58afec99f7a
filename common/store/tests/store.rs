//! The store in a scratch folder, with simulated people.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;
use std::sync::{Barrier, LazyLock};
use std::thread;

use mousedyn_flow::keeping;
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::{Cache, Enrollment, Sealable};
use mousedyn_flow::records::lineage::Lineage;
use mousedyn_flow::records::seen::Seen;
use mousedyn_flow::store::{Account, Found, Records, Store as _};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Journal;
use mousedyn_model::replay::Fingerprint;
use mousedyn_store::export::{self, Exported, Writer};
use mousedyn_store::{Error, Rule, Store, User};
use rand::SeedableRng;
use rand::rngs::StdRng;
use tempfile::TempDir;

const ALICE: Account<'_> = account("alice", 1000);

static ENROLLMENT: LazyLock<Enrollment> = LazyLock::new(|| {
    let mut rng = StdRng::seed_from_u64(1);
    let rounds = (0..4).map(|_| Person::new(1).attempt(&mut rng, 16));
    Enrollment {
        device: Kind::Mouse,
        index: 0,
        name: Some("a \"mouse\"\n[template]\n".to_owned()),
        speed: Kind::Mouse.usual_speed().times(0.5),
        enrolled: 1_800_000_000,
        lineage: Lineage::default(),
        learning: None,
        journal: Sealable::Open(Journal::new(rounds.collect()).into()),
    }
});
static CACHE: LazyLock<Cache> = LazyLock::new(|| ENROLLMENT.train().unwrap());

/// A store in which alice is enrolled.
struct Scratch {
    folder: TempDir,
    store: Store,
}

const fn account(name: &str, uid: u32) -> Account<'_> {
    Account { name, uid }
}

impl Scratch {
    fn new() -> Self {
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new()
            .permissions(private)
            .tempdir()
            .unwrap();
        let store = Store::create(&folder.path().join("store")).unwrap();
        let scratch = Self { folder, store };
        assert!(scratch.add(ALICE));
        scratch
    }

    fn add(&self, account: Account<'_>) -> bool {
        let (codes, _) = Codes::issue(&mut StdRng::seed_from_u64(2));
        self.store.add(account, &ENROLLMENT, &CACHE, &codes).is_ok()
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.folder.path().join("store").join(name);
        path.components().collect()
    }

    fn alice(&self) -> User {
        self.store.user("alice").unwrap().unwrap()
    }

    fn find(&self, name: &str, uid: u32) -> &'static str {
        match self.store.find(account(name, uid)).unwrap() {
            Found::Nobody => "nobody",
            Found::Enrolled(_) => "enrolled",
            Found::Renamed(..) => "renamed",
            Found::Namesake(..) => "namesake",
        }
    }

    fn broken_rule(&self) -> Rule {
        match self.store.user("alice") {
            Err(Error::Untrusted { rule, .. }) => rule,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn what_is_saved_comes_back_and_only_root_can_read_it() {
    let scratch = Scratch::new();
    let alice = scratch.alice();
    let files = alice.files().unwrap();
    assert_eq!(files.cache(Kind::Mouse.into()).as_ref(), Some(&*CACHE));
    assert_eq!(
        files.summary(Kind::Mouse.into()).as_ref(),
        Some(&CACHE.summary)
    );
    assert_eq!(files.slots().unwrap(), [Kind::Mouse.into()]);
    for entry in fs::read_dir(scratch.path("alice")).unwrap() {
        let mode = entry.unwrap().metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o7777, 0o600);
    }
}

#[test]
fn an_enrollment_is_bound_to_both_name_and_uid() {
    let scratch = Scratch::new();
    let all = |scratch: &Scratch| {
        [
            ("alice", 1000),
            ("alicia", 1000),
            ("alice", 1001),
            ("bob", 1001),
        ]
        .map(|(name, uid)| scratch.find(name, uid))
    };
    assert_eq!(all(&scratch), ["enrolled", "renamed", "namesake", "nobody"]);
    scratch
        .store
        .rebind("alice", account("alicia", 1000))
        .unwrap();
    assert_eq!(all(&scratch), ["renamed", "enrolled", "nobody", "nobody"]);
    scratch
        .store
        .rebind("alicia", account("alice", 1001))
        .unwrap();
    assert_eq!(all(&scratch), ["namesake", "nobody", "enrolled", "renamed"]);
    scratch.store.remove("alice").unwrap();
    assert_eq!(all(&scratch), ["nobody"; 4]);
}

#[test]
fn either_half_of_a_binding_mends_the_other() {
    for name in ["alice/account.toml", ".uid-1000"] {
        let scratch = Scratch::new();
        fs::write(scratch.path(name), "").unwrap();
        assert_eq!(scratch.find("alice", 1001), "namesake");
        assert_eq!(scratch.find("alice", 1000), "enrolled");
        assert_eq!(scratch.find("alicia", 1000), "renamed");
        assert_eq!(scratch.alice().uid().unwrap(), Some(1000));
    }
}

#[test]
fn a_uid_is_found_without_its_index() {
    let scratch = Scratch::new();
    fs::write(scratch.path(".uid-1000"), "").unwrap();
    assert_eq!(scratch.find("alicia", 1000), "renamed");
    fs::remove_file(scratch.path(".uid-1000")).unwrap();
    assert_eq!(scratch.find("alicia", 1000), "renamed");
}

#[test]
fn a_template_that_a_crash_left_behind_its_movements_is_not_used() {
    let scratch = Scratch::new();
    let alice = scratch.alice();
    let files = alice.files().unwrap();
    let newer = Enrollment {
        enrolled: 7,
        ..ENROLLMENT.clone()
    };
    files.set_enrollment(&newer).unwrap();
    assert_eq!(keeping::usable(&files).unwrap()[0].summary.enrolled, 7);
}

#[test]
fn odd_names_stay_inside_the_store_and_apart() {
    let scratch = Scratch::new();
    let mut names = vec![
        "../x",
        r"DOMAIN\user",
        ".",
        "..",
        ".draft",
        ".uid-1000",
        "%2E",
        "a b\n",
        "ALICE",
    ];
    for (uid, name) in (1..).zip(&names) {
        assert_eq!(scratch.find(name, uid), "nobody", "{name}");
        assert!(scratch.add(account(name, uid)));
        assert_eq!(scratch.find("other", uid), "renamed", "{name}");
    }
    names.push("alice");
    names.sort_unstable();
    let mut listed = scratch.store.names().unwrap();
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
    scratch.store.remove("alice").unwrap();
    symlink("nowhere", scratch.path("alice")).unwrap();
    assert_eq!(scratch.broken_rule(), Rule::Link);
    assert!(scratch.store.remove("alice").unwrap());
    assert_eq!(scratch.find("alice", 1000), "nobody");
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
    assert!(!scratch.add(account("alice", 1001)));
    assert_eq!(scratch.find("alice", 1000), "enrolled");
    assert_eq!(scratch.find("bob", 1001), "nobody");
}

#[test]
fn stray_files_and_the_drafts_of_a_crash_are_harmless() {
    let scratch = Scratch::new();
    for folder in [".draft", "lost+found", "alice/old"] {
        fs::create_dir(scratch.path(folder)).unwrap();
    }
    let drafts = [".draft/codes.toml", "alice/.draft-file", "alice/.outgoing"];
    for name in drafts
        .into_iter()
        .chain(["notes.txt", "alice/notes.txt", "alice/codes.toml~"])
    {
        fs::write(scratch.path(name), "half").unwrap();
    }
    symlink("/etc/passwd", scratch.path("alice/link")).unwrap();
    assert_eq!(scratch.store.names().unwrap(), ["alice"]);
    let alice = scratch.alice();
    let files = alice.files().unwrap();
    files.set_enrollment(&ENROLLMENT).unwrap();
    files.set_seen(&Seen::default()).unwrap();
    assert_eq!(files.codes().unwrap().left(), 8);
    assert!(scratch.add(account("bob", 1001)));
}

#[test]
fn of_eight_logins_at_once_three_get_a_try() {
    let (scratch, barrier) = (Scratch::new(), Barrier::new(8));
    let login = || {
        let alice = scratch.alice();
        barrier.wait();
        let files = alice.files().unwrap();
        let mut tries = files.tries().unwrap();
        let begun = tries.begin(1000);
        files.set_tries(&tries).unwrap();
        begun.is_ok()
    };
    let results = thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(login))
            .map(|t| t.join().unwrap())
    });
    assert_eq!(results.iter().filter(|begun| **begun).count(), 3);
}

#[test]
fn remembering_the_most_movements_takes_no_new_room() {
    let scratch = Scratch::new();
    let room = || {
        let files = ["alice/seen.toml", "alice/.seen.toml.spare"].map(|name| scratch.path(name));
        let mut room = files.map(|path| path.metadata().map(|m| (m.ino(), m.len())).unwrap());
        room.sort_unstable();
        room
    };
    let made = Person::new(1).attempt(&mut StdRng::seed_from_u64(1), 50);
    let made: Vec<_> = made.iter().filter_map(Fingerprint::of).collect();
    let (before, mut seen) = (room(), Seen::default());
    for login in 0..60 {
        seen.add(&made, login % 2 == 0);
    }
    scratch.alice().files().unwrap().set_seen(&seen).unwrap();
    assert_eq!(scratch.alice().files().unwrap().seen().unwrap(), seen);
    assert_eq!(room(), before);
}

#[test]
fn a_damaged_template_is_trained_again_from_its_movements() {
    let scratch = Scratch::new();
    let path = scratch.path("alice/mouse.template.toml");
    let whole = fs::read_to_string(&path).unwrap();
    let middle = whole.len() / 2;
    let changed = format!("{}SECRET{}", &whole[..middle], &whole[middle + 6..]);
    let trained = || {
        let caches = keeping::usable(&scratch.alice().files().unwrap()).unwrap();
        assert_eq!(caches[0].summary, CACHE.summary);
        assert_eq!(fs::read_to_string(&path).unwrap().len(), whole.len());
    };
    for text in ["", "version = 9", &whole[..middle], &changed] {
        fs::write(&path, text).unwrap();
        trained();
    }
    fs::File::create(&path).unwrap().set_len(1 << 36).unwrap();
    trained();
    fs::remove_file(&path).unwrap();
    trained();
}

#[test]
fn damaged_movements_are_named_with_their_cure_and_never_quoted() {
    let scratch = Scratch::new();
    let alice = scratch.alice();
    let files = alice.files().unwrap();
    for text in ["", "version = 1\nspeed = 'SECRET'"] {
        fs::write(scratch.path("alice/mouse.movements.toml"), text).unwrap();
        let message = files.enrollment(Kind::Mouse.into()).unwrap_err().text;
        assert!(message.contains("mouse.movements.toml") && message.contains("enroll"));
        assert!(!message.contains("SECRET"), "{message}");
        assert!(files.summary(Kind::Mouse.into()).is_none() && keeping::usable(&files).is_ok());
    }
}

#[test]
fn a_file_that_is_huge_or_from_a_later_release_says_so() {
    let scratch = Scratch::new();
    let fault = || scratch.alice().files().unwrap().codes().unwrap_err().text;
    fs::write(scratch.path("alice/codes.toml"), "version = 9").unwrap();
    assert!(fault().contains("later release"));
    let file = fs::File::create(scratch.path("alice/codes.toml")).unwrap();
    file.set_len(1 << 36).unwrap();
    assert!(fault().contains("larger than the limit"));
}

fn exported(users: &[&str]) -> String {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, &Default::default()).unwrap();
    for user in users {
        let (user, enrollment) = ((*user).to_owned(), ENROLLMENT.clone());
        writer
            .add(&Exported {
                user,
                enrollment,
                codes: None,
            })
            .unwrap();
    }
    writer.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

fn users_in(file: impl std::io::BufRead) -> Result<Vec<String>, String> {
    let mut users = Vec::new();
    let read = export::read(file, "lab.toml".as_ref(), |one| {
        users.push(one.user);
        Ok::<_, Error>(())
    });
    read.map(|_| users).map_err(|error| error.to_string())
}

#[test]
fn an_export_reads_the_same_however_it_was_saved() {
    let text = exported(&["alice", "bob"]);
    for saved in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        format!(
            "# the lab\n{}\n\n",
            text.replace("[[template]]", " [[template]] # one")
        ),
        text.trim_end().to_owned(),
    ] {
        assert_eq!(users_in(saved.as_bytes()).unwrap(), ["alice", "bob"]);
    }
}

#[test]
fn an_export_that_is_cut_after_any_line_is_refused() {
    let text = exported(&["alice", "bob"]);
    for (end, _) in text.trim_end().match_indices('\n') {
        assert!(users_in(&text.as_bytes()[..=end]).is_err(), "at {end}");
    }
    let before_bob = &text.as_bytes()[..text.rfind("[[template]]").unwrap()];
    assert!(users_in(before_bob).unwrap_err().contains("cut short"));
}

#[test]
fn a_fault_in_an_export_is_named_with_its_line() {
    let text = exported(&["alice", "bob"]).replace("\"bob\"", "bob");
    let line = 1 + text.lines().position(|line| line == "user = bob").unwrap();
    for (bytes, words) in [
        (text.as_bytes(), format!("damaged at line {line};")),
        (b"version = 9\n[[template]]\n", "later release".to_owned()),
        (b"\xff\xfev\0", "saved as UTF-16".to_owned()),
        (b"# \xe9\n", "not UTF-8".to_owned()),
    ] {
        let fault = users_in(bytes).unwrap_err();
        assert!(fault.contains(&words), "{fault}");
    }
    let endless = std::io::BufReader::new(std::io::repeat(b'a'));
    assert!(users_in(endless).unwrap_err().contains("limit of 16 MiB"));
}
