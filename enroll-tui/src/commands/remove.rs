//! `mousedyn remove`

use anyhow::ensure;
use mousedyn_flow::keeping;
use mousedyn_flow::records::history::Happening;
use mousedyn_flow::records::slot::Slot;
use mousedyn_flow::store::Records;
use mousedyn_system::clock;

use crate::output::{Answer, agrees, say};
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
            let enrolled = users::stored(&store, name)?.files()?.slots()?;
            ensure!(
                enrolled.contains(&device),
                "{name} has not enrolled a {device}"
            );
            let all = "to leave only the password, leave out --device";
            ensure!(
                enrolled.len() > 1,
                "the {device} is {name}'s only device; {all}"
            );
            format!("{name}'s template for the {device}")
        }
        None => {
            // One that is not trusted cannot be opened, and can still be removed.
            if let Ok(None) = store.user(name) {
                users::stored(&store, name)?;
            }
            users::check_rivals(&store, name, arguments.yes)?;
            format!("{name}'s templates and recovery codes")
        }
    };
    if !arguments.yes && !agrees(&format!("Remove {what}? They cannot be brought back."))? {
        say("Nothing was changed.")?;
        return Ok(Answer::No);
    }
    if let Some(device) = arguments.device {
        let user = users::stored(&store, name)?;
        let files = user.files()?;
        // Removing must work on a full disk too, which has no room for the note.
        drop(keeping::note(
            &files,
            Happening::DeviceRemoved,
            clock::date(),
        ));
        files.remove_enrollment(device)?;
    } else {
        store.remove(name)?;
    }
    say(format!("Removed {what}."))?;
    Ok(Answer::Yes)
}
