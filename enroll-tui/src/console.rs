//! This machine's own screen for the task, so that the view and the pointer's feel are login's.

use std::os::unix::net::UnixStream;

use anyhow::{Context, ensure};
use mousedyn_console::local::Local;
use mousedyn_console::paint::Palette;
use mousedyn_console::surface::Site;
use mousedyn_console::vt::{self, Borrowed, Vt};
use mousedyn_console::window::Window;
use mousedyn_flow::task::stage::Stage;
use mousedyn_system::process::Process;
use mousedyn_system::ssh;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// Uses our own console if we are on one. Under sudo or ssh, borrows a free one meanwhile.
/// Where the kernel shows no console, it uses our terminal once that has proved to be local.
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
    let (mut _borrowed, needs) = (
        None,
        "the task needs this machine's own screen (`mousedyn try` does not)",
    );
    let site = if let Ok(vt) = Vt::find() {
        Site::Console(vt)
    } else if vt::are_shown() {
        let vt = _borrowed.insert(Borrowed::new().context(needs)?).vt()?;
        eprintln!(
            "The task is on this machine's own screen, on tty{}.",
            vt.number()
        );
        Site::Console(vt)
    } else {
        let own = Process::of(std::process::id().cast_signed());
        ensure!(
            !own.is_some_and(|own| ssh::has_started(&own)),
            "{needs}: this is a remote session"
        );
        let window = Window::open().context(needs)?;
        let proof = window.prove(&cancel)?;
        Site::Window(window, proof)
    };
    let mut seat = Local::open(site, title, palette(), Some(cancel.into()))?;
    Ok(act(&mut Stage::new(&mut seat, rand::make_rng()))?)
}

pub fn palette() -> Palette {
    match std::env::var_os("NO_COLOR") {
        Some(value) if !value.is_empty() => Palette::Monochrome,
        _ => Palette::Colours,
    }
}
