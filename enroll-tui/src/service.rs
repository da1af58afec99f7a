//! The socket unit, through which programs that are not root reach `mousedyn-auth`.

use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, anyhow, bail, ensure};
use mousedyn_protocol::{Decision, Order, Reply, SOCKET};

use crate::output::say;

pub const UNIT: &str = "mousedyn-auth.socket";

/// Asks about the caller's own account. Gives the decision, and the status if one came.
pub fn ask(order: &Order) -> anyhow::Result<(Decision, Option<String>)> {
    let socket = connect()?;
    let (mut status, mut is_borrowed) = (None, false);
    let lost = |fault| anyhow!("mousedyn-auth {fault}");
    order.send(&socket).map_err(lost)?;
    loop {
        match Reply::receive(&socket) {
            Ok(Reply::Done(Decision::Broken | Decision::BadArgument)) => {
                bail!("mousedyn-auth has failed; root can find out why with `mousedyn doctor`")
            }
            Ok(Reply::Done(decision)) => return Ok((decision, status)),
            Ok(Reply::Tell(text)) => say(text)?,
            Ok(Reply::Status(text)) => status = Some(text),
            Ok(Reply::Borrowing) => is_borrowed = true,
            Ok(_) => {}
            Err(fault) => {
                if is_borrowed {
                    ask(&Order::GiveBack)?;
                }
                return Err(lost(fault));
            }
        }
    }
}

pub fn has_systemd() -> bool {
    Path::new("/run/systemd/system").exists()
}

pub fn is_on() -> bool {
    ["is-active", "is-enabled"]
        .iter()
        .all(|verb| systemctl(&[verb]).is_ok())
}

pub fn turn(is_on: bool) -> anyhow::Result<()> {
    systemctl(&[if is_on { "enable" } else { "disable" }, "--now"])
}

fn connect() -> anyhow::Result<UnixStream> {
    UnixStream::connect(SOCKET).with_context(|| {
        format!("this needs sudo, unless root runs `systemctl enable --now {UNIT}`")
    })
}

fn systemctl(words: &[&str]) -> anyhow::Result<()> {
    let ran = Command::new("systemctl").args(words).arg(UNIT).output();
    let ran = ran.context("cannot run systemctl")?;
    let said = String::from_utf8_lossy(&ran.stderr);
    ensure!(
        ran.status.success(),
        "`systemctl {} {UNIT}` failed: {}",
        words.join(" "),
        said.trim()
    );
    Ok(())
}
