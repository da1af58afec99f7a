//! The daemon: devices in, the right user's watcher, and a lock out.

mod attendant;
mod charge;
mod listener;
mod log;
mod logind;
mod pace;
mod profiles;
mod sense;
mod settings;
mod status;

use anyhow::Context;
use mousedyn_console::clock;

pub use self::attendant::{Attendant, Seat, Session};
use self::listener::Listener;
use self::log::{Priority, Trouble, log};
use self::logind::Logind;
pub use self::pace::Pace;
pub use self::profiles::Profiles;
pub use self::sense::Sense;
pub use self::settings::{BadSettings, Settings};
pub use self::status::{Status, UserStatus};

/// Seconds between questions to logind, while there is input.
pub const BATCH: f64 = 3.0;

/// Ends only on an error.
pub fn run() -> anyhow::Result<()> {
    let settings = Settings::load()?;
    for doubt in settings.doubts() {
        log(Priority::Warning, &doubt);
    }
    if settings.lock && !logind::has_physlock() {
        let text = "physlock is not installed, so a text console cannot be locked";
        log(Priority::Warning, text);
    }
    let folder = Status::folder().context("start it with `systemctl start mousedyn-watch`")?;
    let mut attendant = Attendant::new(settings, Logind::default(), Profiles::system()?);
    let listener = Listener::start().context("cannot start a thread")?;
    let (mut published, mut trouble) = (None, Trouble::default());
    loop {
        let heard = listener.wait()?;
        attendant.credit(&heard.actions, clock::now());
        let status = attendant.status(heard.devices);
        if published.as_ref() != Some(&status) {
            // A full /run costs the status, and not the watch.
            let error = status.publish(&folder).err();
            published = error.is_none().then_some(status);
            trouble.note(error.map(|error| error.to_string()));
        }
    }
}
