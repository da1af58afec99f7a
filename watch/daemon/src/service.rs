//! The daemon: devices in, the right user's watcher, and a lock out.

mod confinement;
mod interpreter;
mod listener;
mod lockers;
mod log;
mod monitor;
mod now;
mod pace;
mod profiles;
mod sessions;
mod settings;
mod status;
mod user;
mod vouch;

use std::convert::Infallible;

use anyhow::Context;
use mousedyn_system::logind::Logind;

pub use self::interpreter::Interpreter;
pub use self::listener::BATCH;
use self::listener::Listener;
use self::log::{Priority, Trouble, log};
pub use self::monitor::Monitor;
pub use self::now::Now;
pub use self::pace::Pace;
pub use self::profiles::Profiles;
pub use self::sessions::Sessions;
pub use self::settings::{BadSettings, Settings};
pub use self::status::{Status, UserStatus};
pub use self::vouch::Vouch;

pub fn run() -> anyhow::Result<Infallible> {
    let settings = Settings::load()?;
    for doubt in settings.doubts() {
        log(Priority::Warning, &doubt);
    }
    if settings.lock && !sessions::has_physlock() {
        let text = "physlock is not installed, so a text console cannot be locked";
        log(Priority::Warning, text);
    }
    let folder = Status::folder().context("start it with `systemctl start mousedyn-watch`")?;
    let mut monitor = Monitor::new(settings, Logind::default(), Profiles::system()?);
    for gap in confinement::enter() {
        log(
            Priority::Warning,
            &format!("but for its unit, the service {gap}"),
        );
    }
    let listener = Listener::start().context("cannot listen to the devices")?;
    let (mut published, mut trouble) = (None, Trouble::default());
    loop {
        let heard = listener.wait()?;
        match Vouch::take(&folder) {
            Ok(Some(vouch)) => monitor.vouch(&vouch),
            Ok(None) => {}
            Err(error) => log(Priority::Error, &error.to_string()),
        }
        monitor.credit(&heard.actions, Now::read());
        let status = monitor.status(heard.devices);
        if published.as_ref() != Some(&status) {
            // A full /run costs the status, and not the watch.
            let error = status.publish(&folder).err();
            published = error.is_none().then_some(status);
            trouble.note(error.map(|error| error.to_string()));
        }
    }
}
