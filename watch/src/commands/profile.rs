//! `mousedyn-watch teach` and `mousedyn-watch forget`

use std::path::PathBuf;

use anyhow::ensure;
use mousedyn_command::output::say;
use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;
use mousedyn_model::text::plain;
use mousedyn_system::account::{self, Account};
use mousedyn_watchd::service::Profiles;
use mousedyn_watchd::watcher::{Source, Watcher};

use super::files;

#[derive(clap::Args)]
pub struct Teach {
    /// Whose work it is
    user: String,
    /// Their ordinary work at this machine, with positions in the mouse's own counts
    recording: PathBuf,
}

#[derive(clap::Args)]
pub struct Forget {
    /// Whom to forget
    user: String,
}

pub fn teach(arguments: Teach) -> anyhow::Result<()> {
    let (account, profiles) = (Account::find(&arguments.user)?, Profiles::system()?);
    let attempts = files::read_attempts(&arguments.recording)?;
    let profile = profiles.load(&account)?.unwrap_or_default();
    let mut watcher = Watcher::new(profile, Strictness::default());
    for action in attempts.iter().flatten() {
        watcher.teach(Kind::Mouse, action);
    }
    let path = arguments.recording.display();
    ensure!(
        watcher.lessons() > 0,
        "{path} has too little in it to learn from"
    );
    profiles.save(&account, watcher.profile())?;
    let percent = |source| (100.0 * watcher.profile().progress(source)) as u8;
    let (mouse, keys) = (percent(Source::Pointer(Kind::Mouse)), percent(Source::Keys));
    say(format!(
        "{}: mouse {mouse} % learned, keys {keys} % learned",
        plain(account.name())
    ))
}

pub fn forget(arguments: Forget) -> anyhow::Result<()> {
    let name = account::stored_name(&arguments.user)?;
    say(match Profiles::system()?.remove(&name)? {
        true => format!("Nothing is known of {name} now."),
        false => format!("Nothing was known of {name}."),
    })
}
