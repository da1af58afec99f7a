//! Does what the screen asks.

use std::thread::sleep;
use std::time::Duration;

use anyhow::ensure;
use mousedyn_lab::simulate::Person;
use mousedyn_system::clock;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::device::Device;
use crate::hand::Player;
use crate::screen::Screen;
use crate::talents::Body;

/// Seconds for which a screen may stay the same before we give up, or act on it again.
const STUCK: f64 = 60.0;
const AGAIN: f64 = 4.0;
const POLL: Duration = Duration::from_millis(40);

pub fn play(
    device: &mut Device,
    body: &Body,
    mut player: Player<'_>,
    most: Option<usize>,
    until: Option<&str>,
) -> anyhow::Result<usize> {
    let (mut made, mut acted) = (0, clock::now());
    let (mut last_target, mut last_text) = (None, String::new());
    // When the target on screen appeared, if our own last click brought it.
    let (mut shown, mut mirror) = (None, None);
    loop {
        let screen = Screen::read(&mut mirror)?;
        let has_ended = !screen.is_mousedyn() && !last_text.is_empty();
        if has_ended || until.is_some_and(|words| screen.has(words)) {
            return Ok(made);
        }
        let idle = clock::now() - acted;
        ensure!(
            idle < STUCK,
            "stuck at: {}",
            screen.text.split_whitespace().collect::<Vec<_>>().join(" ")
        );
        let is_new = screen.text != last_text || idle > AGAIN;
        if let Some(target) = screen
            .target
            .filter(|target| Some(*target) != last_target || idle > AGAIN)
        {
            let is_counted = !target.is_start && !screen.has("Practice");
            if is_counted && Some(made) == most {
                return Ok(made);
            }
            if target.is_start {
                device.home()?;
            }
            let movement = if is_counted {
                made += 1;
                player.movement(device.at(), target)?
            } else {
                Person::new(0).movement(&mut StdRng::seed_from_u64(0), device.at(), target)
            };
            let start = shown.filter(|_| !target.is_start && idle < AGAIN);
            shown = Some(body.perform(
                device,
                &movement,
                start.unwrap_or_else(clock::now),
                screen.size,
            )?);
        } else if screen.has("Click go, then") && is_new {
            device.home()?;
            let mut time = clock::now();
            for target in body.path() {
                let movement = player.movement(device.at(), target)?;
                time = body.perform(device, &movement, time, screen.size)?;
            }
        } else if screen.has("Type this phrase") && is_new {
            body.type_phrase()?;
            // Until the last key has been seen, the page looks as if it were asking again.
            sleep(Duration::from_millis(500));
        } else if screen.has("Once more")
            || (screen.is_mousedyn() && is_new && answer_page(device, &screen)?)
        {
            shown = None;
            sleep(POLL);
        } else {
            sleep(POLL);
            continue;
        }
        (last_target, last_text, acted) = (screen.target, screen.text, clock::now());
    }
}

pub fn wait_for(words: &str) -> anyhow::Result<()> {
    let began = clock::now();
    while !Screen::read(&mut None)?.has(words) {
        ensure!(clock::now() - began < STUCK, "{words:?} did not come");
        sleep(POLL);
    }
    Ok(())
}

/// False for a page that asks nothing of the pointer.
fn answer_page(device: &mut Device, screen: &Screen) -> anyhow::Result<bool> {
    if screen.has("Move the ") || screen.has("and move it") {
        device.nudge()?;
    } else if screen.has("Click the ") {
        // A spare console takes no click at first.
        sleep(Duration::from_millis(700));
        device.click_to_begin()?;
    } else if screen.has("Warm-up") {
        device.sweep()?;
    } else if screen.has("Click or Enter") {
        sleep(Duration::from_secs(1));
        device.click()?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
