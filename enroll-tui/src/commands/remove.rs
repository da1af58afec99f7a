//! `mousedyn remove`

use mousedyn_flow::records::slot::Slot;
use mousedyn_flow::removing::{self, Removed};
use mousedyn_system::clock;

use crate::output::{Answer, complain, declines, say};
use crate::users;

#[derive(clap::Args)]
pub struct Arguments {
    user: String,
    /// Only this device, named as in `status`: mouse, mouse-2, touchpad, stick or tablet
    #[arg(long)]
    device: Option<Slot>,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let name = &users::stored_name(&arguments.user)?;
    let what = match arguments.device {
        Some(device) => {
            removing::check_device(&users::stored(&store, name)?.files()?, name, device)?;
            format!("{name}'s template for the {device}")
        }
        None => {
            // A folder that is not trusted cannot be opened, and can still be removed.
            if let Ok(None) = store.user(name) {
                users::stored(&store, name)?;
            }
            users::check_rivals(&store, name, arguments.yes)?;
            format!("{name}'s templates and recovery codes")
        }
    };
    if !arguments.yes && declines(&format!("Remove {what}? They cannot be brought back."))? {
        return Ok(Answer::No);
    }
    let removed = match arguments.device {
        Some(slot) => removing::remove_device(&store, name, slot, clock::date())?,
        None => removing::remove_user(&store, name, clock::date())?,
    };
    if let Removed::OnlyHere(fault) = removed {
        complain(format!("no export will carry this removal: {fault}"));
    }
    say(format!("Removed {what}."))?;
    Ok(Answer::Yes)
}
