//! `mousedyn-watch vouch`

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use mousedyn_command::output::say;
use mousedyn_model::text::plain;
use mousedyn_system::account::Account;
use mousedyn_watchd::service::{Status, UserStatus, Vouch};

use super::status;

/// How often, and how far apart, the answer is looked for. The service reads once a batch.
const LOOKS: u32 = 100;
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Arguments {
    /// Who was at the seat when their last alarm was raised
    user: String,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let account = Account::find(&arguments.user)?;
    let (before, name) = (status_of(&account)?, plain(account.name()));
    let minutes = before.minutes_since_alarm;
    let minutes = minutes.with_context(|| format!("{name} has no alarm to vouch for"))?;
    let vouch = Vouch {
        user: before.name,
        alarms: before.alarms,
    };
    vouch.send(&Status::folder()?)?;
    for _ in 0..LOOKS {
        sleep(BETWEEN_LOOKS);
        let after = status_of(&account)?;
        ensure!(
            after.alarms == vouch.alarms,
            "{name}'s alarms have changed meanwhile; see `mousedyn-watch status`"
        );
        if after.minutes_since_alarm.is_none() {
            return say(format!(
                "The input that raised the alarm {minutes} min ago is learned as {name}'s."
            ));
        }
    }
    bail!("the service has not answered; see `journalctl -u mousedyn-watch`")
}

fn status_of(account: &Account) -> anyhow::Result<UserStatus> {
    let mut users = status::read()?.users.into_iter();
    let user = users.find(|user| user.name == account.name());
    user.with_context(|| format!("{} is not being watched", plain(account.name())))
}
