//! A real virtual terminal for the task, so that the view and the pointer's feel are login's.

use std::os::unix::net::UnixStream;

use anyhow::Context;
use mousedyn_console::local::Local;
use mousedyn_console::paint::Palette;
use mousedyn_console::vt::{Borrowed, Vt};
use mousedyn_flow::task::stage::Stage;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// Uses our own console if we are on one. Under sudo or ssh, borrows a free one meanwhile.
pub fn on_stage<T, E>(
    title: String,
    act: impl FnOnce(&mut Stage<'_>) -> Result<T, E>,
) -> anyhow::Result<T>
where
    anyhow::Error: From<E>,
{
    // A signal ends the task in good order, so that the screen is given back.
    let (cancel, raise) = UnixStream::pair()?;
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::low_level::pipe::register(signal, raise.try_clone()?)?;
    }
    let (_borrowed, vt) = match Vt::find() {
        Ok(vt) => (None, vt),
        Err(_) => {
            let needs = "the task needs this machine's own screen (`mousedyn try` does not)";
            let (borrowed, vt) = Borrowed::new().context(needs)?;
            eprintln!(
                "The task is on this machine's own screen, on tty{}.",
                vt.number()
            );
            (Some(borrowed), vt)
        }
    };
    let mut seat = Local::open(vt, title, palette(), Some(cancel.into()))?;
    Ok(act(&mut Stage::new(&mut seat, rand::make_rng()))?)
}

pub fn palette() -> Palette {
    match std::env::var_os("NO_COLOR") {
        Some(value) if !value.is_empty() => Palette::Monochrome,
        _ => Palette::Colours,
    }
}
