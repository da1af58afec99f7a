//! `mousedyn remove`

use anyhow::ensure;
use mousedyn_flow::keeping;
use mousedyn_flow::records::enrollment::Enrollment;
use mousedyn_flow::records::history::Happening;
use mousedyn_flow::records::slot::Slot;
use mousedyn_flow::store::Records;
use mousedyn_store::removals::{Mark, Removal};
use mousedyn_store::{Files, Store};
use mousedyn_system::clock;

use crate::output::{Answer, agrees, complain, say};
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
    let removal = removal(&store, name, arguments.device);
    match arguments.device {
        Some(slot) => remove_device(&users::stored(&store, name)?.files()?, slot)?,
        None => drop(store.remove(name)?),
    }
    // Removing must work on a full disk too.
    if let Err(fault) = store.change_removals(|removals| removals.add(removal)) {
        complain(
            "mousedyn",
            &format!("no export will carry this removal: {fault}"),
        );
    }
    say(format!("Removed {what}."))?;
    Ok(Answer::Yes)
}

pub fn remove_device(files: &Files<'_>, slot: Slot) -> anyhow::Result<()> {
    // A full disk has no room for the note.
    drop(keeping::note(
        files,
        Happening::DeviceRemoved,
        clock::date(),
    ));
    Ok(files.remove_enrollment(slot)?)
}

/// The user's enrollments that can be read, each with what other machines know it by.
pub fn marks(files: &Files<'_>) -> Vec<(Slot, Mark)> {
    let marked = |one: Enrollment| (one.slot(), mark(&one, one.enrolled));
    enrollments(files).map(marked).collect()
}

fn enrollments<'a>(files: &'a Files<'_>) -> impl Iterator<Item = Enrollment> + 'a {
    let slots = files.slots().into_iter().flatten();
    slots.filter_map(|slot| files.enrollment(slot).ok())
}

fn mark(of: &Enrollment, enrolled: u64) -> Mark {
    let device = of.device;
    Mark { device, enrolled }
}

pub fn removal(store: &Store, name: &str, only: Option<Slot>) -> Removal {
    let user = store.user(name).ok().flatten();
    let files = user.as_ref().and_then(|user| user.files().ok());
    let all = files.iter().flat_map(enrollments);
    // Other machines may still have one whose place it has taken.
    let line = |one: Enrollment| {
        let dates = one.lineage.replaced.iter().chain([&one.enrolled]);
        dates.map(|date| mark(&one, *date)).collect::<Vec<_>>()
    };
    let marks = all
        .filter(|one| only.is_none_or(|only| only == one.slot()))
        .flat_map(line);
    let codes = files
        .iter()
        .filter(|_| only.is_none())
        .flat_map(Records::codes);
    Removal {
        user: name.to_owned(),
        is_all: only.is_none(),
        sheets: codes.flat_map(|codes| codes.sheets()).collect(),
        enrollments: marks.collect(),
    }
}
