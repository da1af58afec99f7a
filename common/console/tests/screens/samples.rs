//! One of each kind of screen. The people in the verdicts are simulated.

use mousedyn_flow::screen::{
    Facts, Judged, Note, Part, Progress, Purpose, Reasons, Screen, Shortfall, Trouble,
};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::{Click, Point};
use mousedyn_model::run::Slip;
use mousedyn_model::task::{ROUND, Target};
use mousedyn_model::template::Template;
use mousedyn_model::verifier::Reason;
use rand::SeedableRng;
use rand::rngs::StdRng;

const CENTRE: Point = Point::new(832.0, 256.0);
const AWAY: Point = Point::new(500.0, 440.0);
const PROGRESS: Progress = Progress { done: 3, of: 8 };
const FACTS: Facts = Facts {
    speed: 1.25,
    tries_left: Some(2),
    seconds_left: Some(14),
};

pub fn all() -> Vec<(&'static str, Screen)> {
    let greeting = |trouble, note: Option<Note>| Screen::Greeting {
        asking: note.is_none().then(|| "sudo apt upgrade".to_owned()),
        enrolled: vec![Kind::Mouse, Kind::Touchpad],
        trouble,
        is_secret: false,
        note,
        tries_left: note.map(|_| 2),
        has_menu: true,
    };
    let (pointer, clicked, part) = (AWAY, Some(3), Part::Entering(1));
    let (typed, progress, note) = (7, Some(PROGRESS), None);
    let (codes_left, needs_code) = (7, true);
    let codes = (0..8).map(|n| format!("{n}5s2-z8b6-g9qm-wvk{n}"));
    let full = "/var/lib/mousedyn/alice/mouse.journal.toml cannot be written: the disk is full";
    let absent = Trouble::Absent(vec![Kind::Mouse]);
    vec![
        ("greeting", greeting(None, None)),
        ("missed", greeting(None, Some(Note::Missed))),
        ("waiting", greeting(Some(absent), None)),
        ("start", field(Ok(target(Click::Single, true)), AWAY)),
        ("single", field(Ok(target(Click::Single, false)), AWAY)),
        ("double", field(Ok(target(Click::Double, false)), AWAY)),
        ("hit", field(Ok(target(Click::Double, false)), CENTRE)),
        (
            "unclicked",
            Screen::Field {
                target: Ok(target(Click::Single, false)),
                pointer: CENTRE,
                part: Part::Login,
                progress: PROGRESS,
                facts: FACTS,
                unclicked: Some(Kind::Touchpad),
            },
        ),
        ("slip", field(Err(Slip::NoSecondClick), AWAY)),
        (
            "pad",
            Screen::Pad {
                pointer,
                clicked,
                part,
                facts: FACTS,
            },
        ),
        (
            "phrase",
            Screen::Phrase {
                typed,
                progress,
                note,
            },
        ),
        ("checking", Screen::Checking),
        ("consent", Screen::Consent(Some("pkexec id".to_owned()))),
        ("yours", Screen::WereTheyYours(3)),
        ("stop", Screen::MayStop),
        ("said", Screen::Said(vec![full.to_owned()])),
        ("prompt", Screen::CodePrompt(vec![full.to_owned()], 19)),
        ("accepted", verdict(1, 1.0)),
        ("rejected", verdict(2, 2.0)),
        (
            "welcome",
            Screen::Welcome(Purpose::Enroll {
                rounds: 8,
                may_stop: true,
            }),
        ),
        ("sweeps", Screen::Sweeps(Kind::Touchpad, PROGRESS)),
        ("practice", Screen::Practice(Kind::Mouse)),
        ("rest", Screen::Rest(PROGRESS)),
        ("more", Screen::OneMoreRound(Shortfall::Loose)),
        ("lesson", Screen::Lesson),
        ("new", Screen::NewPointer(Kind::Mouse, PROGRESS)),
        ("same", Screen::SameOrAnother(Kind::Mouse)),
        (
            "another",
            Screen::AddAnother {
                kind: Kind::Touchpad,
                name: "SynPS/2 Synaptics TouchPad".into(),
            },
        ),
        ("trial", Screen::Trial),
        ("path", Screen::ChoosePath),
        ("again", Screen::ChooseAgain(None)),
        ("other", Screen::OtherPath),
        ("paused", Screen::Paused),
        ("unplugged", Screen::Unplugged(Kind::Mouse)),
        ("turn", Screen::Turn { is_friend: true }),
        ("offer", Screen::Offer { is_required: false }),
        (
            "menu",
            Screen::Menu {
                codes_left,
                needs_code,
            },
        ),
        ("replace", Screen::Replace(Kind::Mouse)),
        ("unsaved", Screen::NotSaved(full.into())),
        ("codes", Screen::Codes(Vec::from_iter(codes).into())),
    ]
}

pub fn field(target: Result<Target, Slip>, pointer: Point) -> Screen {
    Screen::Field {
        target,
        pointer,
        part: Part::Login,
        progress: Progress { done: 10, of: 48 },
        facts: FACTS,
        unclicked: None,
    }
}

/// Person 1 is the owner. `pace` is how many times as fast as usual the attempt is made.
pub fn verdict(person: u64, pace: f64) -> Screen {
    let mut rng = StdRng::seed_from_u64(0);
    let rounds = (0..8).map(|_| Person::new(1).attempt(&mut rng, ROUND));
    let template = Template::train(&Journal::new(rounds.collect())).unwrap();
    let mut attempt = Person::new(person).attempt(&mut rng, 8);
    for made in &mut attempt {
        let samples = made.path.iter_mut().chain(&mut made.presses);
        (samples.chain(&mut made.releases)).for_each(|sample| sample.time /= pace);
    }
    let (verdict, score) = match person {
        1 => (Ok(()), 6.2),
        _ => (Err(Reason::Unlike), -9.4),
    };
    Screen::Verdict(Box::new(Judged {
        verdict,
        movements: attempt.len(),
        reasons: Some(Reasons {
            score: Some(score),
            threshold: 2.0,
            explanation: template.explain(&attempt),
        }),
    }))
}

fn target(click: Click, is_start: bool) -> Target {
    Target {
        centre: CENTRE,
        click,
        is_start,
    }
}
