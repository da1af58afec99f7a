//! `mousedyn try`

use std::time::Duration;

use mousedyn_flow::enroll::rounds::Rounds;
use mousedyn_flow::enroll::{Error, warm_up};
use mousedyn_flow::records::enrollment::{Cache, Enrollment, Sealable};
use mousedyn_flow::records::lineage::Lineage;
use mousedyn_flow::screen::{Purpose, Screen};
use mousedyn_flow::seat::Seat;
use mousedyn_flow::task::hand::Hand;
use mousedyn_flow::task::stage::{Stage, Stop};
use mousedyn_flow::task::verdict::Attempt;
use mousedyn_input::{Pointers, Receivers};
use mousedyn_lab::simulate::Person;
use mousedyn_model::template::Strictness;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::output::say;
use crate::simulated::Simulated;
use crate::terminal::Terminal;
use crate::verdict;

const SHORT: usize = 4;
/// Seconds that a mouse has to answer in.
const PATIENCE: f64 = 10.0;
const READING: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Arguments {
    /// Watch simulated people instead
    #[arg(long)]
    simulate: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut lines = Vec::new();
    let played = match arguments.simulate {
        true => None,
        false => match Terminal::open(Pointers::open(Receivers::Shared).ok())?
            .map(|t| play(t, &mut lines))
        {
            None => explain("There is no terminal of 64x18 or more").map(|()| None)?,
            Some(Err(Error::Stopped(Stop::Missing(_)))) => {
                explain(&format!(
                    "No mouse was moved over the window in {PATIENCE} seconds"
                ))?;
                // The simulation takes the whole screen.
                std::thread::sleep(READING);
                None
            }
            played => played,
        },
    };
    let ended = played.unwrap_or_else(|| simulate(&mut lines));
    lines.iter().try_for_each(say)?;
    match ended {
        Ok(()) | Err(Error::Stopped(Stop::Escaped | Stop::Interrupted)) => say(
            "Nothing was stored. `sudo mousedyn enroll` goes on learning from your logins, and errs less.",
        ),
        Err(error) => Err(error.into()),
    }
}

fn explain(why: &str) -> anyhow::Result<()> {
    say(format!("{why}, so here are simulated people."))
}

fn play(mut terminal: Terminal, lines: &mut Vec<String>) -> Result<(), Error> {
    let stage = &mut Stage::new(&mut terminal, rand::make_rng());
    let (cache, mut hand) = enroll(stage)?;
    for (who, is_friend) in [("You", false), ("Your friend", true)].into_iter().cycle() {
        stage.pause(&Screen::Turn { is_friend })?;
        trial(stage, &mut hand, &cache, who, lines)?;
    }
    Ok(())
}

fn simulate(lines: &mut Vec<String>) -> Result<(), Error> {
    let mut terminal = Terminal::open(None).map_err(Stop::Seat)?;
    let (owner, stranger) = (Person::new(1), Person::new(2));
    let title = "a simulated owner enrolls".to_owned();
    let (cache, mut hand) = sit(&mut terminal, &owner, 0, title, enroll)?;
    lines.push(format!("A simulated owner enrolled in {SHORT} rounds."));
    let turns = [
        (owner, "The simulated owner"),
        (stranger, "A simulated stranger"),
    ];
    for (seed, (person, who)) in (1..).zip(turns) {
        let title = format!("{} logs in", who.to_lowercase());
        let act = |stage: &mut Stage<'_>| trial(stage, &mut hand, &cache, who, lines);
        sit(&mut terminal, &person, seed, title, act)?;
    }
    lines.push("Simulated people show how it works, not how accurate it is.".to_owned());
    Ok(())
}

fn sit<T>(
    terminal: &mut Option<Terminal>,
    person: &Person,
    seed: u64,
    title: String,
    act: impl FnOnce(&mut Stage<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let screen = terminal.as_mut().map(|terminal| {
        terminal.title = title;
        terminal as &mut dyn Seat
    });
    let mut seat = Simulated::new(person.clone(), seed, screen);
    act(&mut Stage::new(&mut seat, StdRng::seed_from_u64(seed)))
}

fn enroll(stage: &mut Stage<'_>) -> Result<(Cache, Hand), Error> {
    let welcome = Screen::Welcome(Purpose::Try { rounds: SHORT });
    let mut hand = warm_up::begin(stage, &welcome, Some(stage.seat.now() + PATIENCE))?;
    let journal = Rounds::record(stage, &mut hand, SHORT)?.journal();
    let enrollment = Enrollment {
        device: hand.device.kind,
        index: 0,
        name: None,
        speed: hand.speed,
        enrolled: 0,
        lineage: Lineage::default(),
        learning: None,
        journal: Sealable::Open(journal.into()),
    };
    Ok((enrollment.train()?, hand))
}

fn trial(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    cache: &Cache,
    who: &str,
    lines: &mut Vec<String>,
) -> Result<(), Error> {
    let attempt = Attempt::new(cache, Strictness::default(), &[]);
    let judged = attempt.rehearse(stage, hand)?.explain();
    lines.push(format!("{who}: {}", verdict::words(&judged)));
    Ok(stage.pause(&Screen::Verdict(judged.into()))?)
}
