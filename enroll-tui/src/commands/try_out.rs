//! `mousedyn try`

use mousedyn_console::input::Pointers;
use mousedyn_console::seat::Seat;
use mousedyn_console::view::{Body, Page};
use mousedyn_flow::attempt::{Attempt, Rules};
use mousedyn_flow::enroll::{Error, ROUNDS};
use mousedyn_flow::hand::Hand;
use mousedyn_flow::rounds::Rounds;
use mousedyn_flow::stage::{Keys, Stage, Stop};
use mousedyn_flow::warm_up::{pick, warm_up};
use mousedyn_lab::simulate::Person;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_store::profile::{Judge, Ready};

use crate::output::say;
use crate::simulated::Simulated;
use crate::terminal::Terminal;
use crate::verdict;

const SHORT: usize = 4;
/// Seconds that a mouse has to answer in.
const PATIENCE: f64 = 10.0;
const GO_ON: Keys = &[("Click or Enter", "go on"), ("Esc", "quit")];
const TURNS: [(&str, &str, &str); 2] = [
    (
        "You",
        "Your turn",
        "Log in as yourself, at your usual pace.",
    ),
    (
        "Your friend",
        "A friend's turn",
        "Hand over the mouse, or move as someone else would.",
    ),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Watch simulated people instead
    #[arg(long)]
    simulate: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut lines = Vec::new();
    let ended = if arguments.simulate {
        simulate(&mut lines)
    } else {
        match play(&mut lines) {
            Err(Error::Stopped(Stop::Missing(why))) => {
                lines.push(format!("There is {why}, so here are simulated people."));
                simulate(&mut lines)
            }
            other => other,
        }
    };
    lines.iter().try_for_each(say)?;
    match ended {
        Ok(()) | Err(Error::Stopped(Stop::Escaped | Stop::Interrupted)) => say(format!(
            "Nothing was stored. `sudo mousedyn enroll` takes {ROUNDS} rounds, and errs less."
        )),
        Err(error) => Err(error.into()),
    }
}

fn play(lines: &mut Vec<String>) -> Result<(), Error> {
    let Some(mut terminal) = Terminal::open(Pointers::open().ok()).map_err(Stop::Seat)? else {
        return Err(Stop::Missing("no terminal of 80x24 or more".to_owned()).into());
    };
    let stage = &mut Stage::new(&mut terminal, "try".to_owned(), None)?;
    let (ready, mut hand) = enroll(stage)?;
    for (who, heading, advice) in TURNS.into_iter().cycle() {
        stage.pause(&Body::Page(Page::new(heading).line(advice)), GO_ON)?;
        trial(stage, &mut hand, &ready, who, lines)?;
    }
    Ok(())
}

fn simulate(lines: &mut Vec<String>) -> Result<(), Error> {
    let mut terminal = Terminal::open(None).map_err(Stop::Seat)?;
    let (owner, stranger) = (Person::new(1), Person::new(2));
    let (ready, mut hand) = sit(
        &mut terminal,
        &owner,
        0,
        "a simulated owner enrolls",
        enroll,
    )?;
    lines.push(format!("A simulated owner enrolled in {SHORT} rounds."));
    let turns = [
        (owner, "The simulated owner"),
        (stranger, "A simulated stranger"),
    ];
    for (seed, (person, who)) in (1..).zip(turns) {
        let title = format!("{} logs in", who.to_lowercase());
        let act = |stage: &mut Stage<'_>| trial(stage, &mut hand, &ready, who, lines);
        sit(&mut terminal, &person, seed, &title, act)?;
    }
    lines.push("Simulated people show how it works, not how accurate it is.".to_owned());
    Ok(())
}

fn sit<T>(
    terminal: &mut Option<Terminal>,
    person: &Person,
    seed: u64,
    title: &str,
    act: impl FnOnce(&mut Stage<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let screen = terminal.as_mut().map(|terminal| terminal as &mut dyn Seat);
    let mut seat = Simulated::new(person.clone(), seed, screen);
    act(&mut Stage::new(&mut seat, title.to_owned(), None)?.seeded(seed))
}

fn enroll(stage: &mut Stage<'_>) -> Result<(Ready, Hand), Error> {
    let welcome = Page::new("Move your mouse to begin")
        .line(format!(
            "{SHORT} short rounds teach mousedyn how your hand moves."
        ))
        .line("Then see whether it tells you from a friend. Nothing is stored.");
    let mut hand = pick(stage, &welcome, None, Some(stage.seat.now() + PATIENCE))?;
    warm_up(stage, &mut hand)?;
    let enrollment = Rounds::record(stage, &mut hand, SHORT, None)?.enrollment();
    let judge = Judge::Template(Template::train(&enrollment)?.into());
    let speed = hand.speed;
    Ok((Ready { speed, judge }, hand))
}

fn trial(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    ready: &Ready,
    who: &str,
    lines: &mut Vec<String>,
) -> Result<(), Error> {
    let rules = Rules {
        ready,
        strictness: Strictness::default(),
        seen: &[],
        keys: &[("Esc", "quit")],
    };
    let attempt = Attempt::make(stage, hand, &rules)?;
    lines.push(format!("{who}: {}", verdict::words(&attempt)));
    Ok(stage.pause(&verdict::picture(&attempt), GO_ON)?)
}
