//! What `setup` shows before it asks.

use mousedyn_pamd::files::Change;
use mousedyn_pamd::survey::{Found, Survey};
use similar::TextDiff;

use crate::output::say;

/// Each door's state, and what it becomes where that changes.
pub fn table(before: &Survey, after: &Survey) -> anyhow::Result<()> {
    let change = |door: &Found| after.state(&door.service).filter(|new| *new != door.state);
    let is_shown = |door: &&Found| !door.is_minor() || change(door).is_some();
    let doors: Vec<_> = before.doors().filter(is_shown).collect();
    let widths = doors.iter().map(|door| door.service.len());
    let width = widths.fold("Door".len(), usize::max);
    say(format!("{:width$}  {:11}  Becomes", "Door", "Now"))?;
    for door in doors {
        let new = change(door).map_or("-".to_owned(), |new| new.to_string());
        say(format!("{:width$}  {:11}  {new}", door.service, door.state))?;
    }
    say("")
}

pub fn diff(change: &Change) -> anyhow::Result<()> {
    let name = change.path.display().to_string();
    match (&change.old, &change.new) {
        (_, None) => say(format!("{name} will be deleted.")),
        (None, _) if !change.is_service() => say(format!("{name} will be written.")),
        (old, Some(new)) => {
            let difference = TextDiff::from_lines(old.as_deref().unwrap_or_default(), new);
            let shown = difference.unified_diff().header(&name, &name).to_string();
            shown.replace('\t', " ").lines().try_for_each(say)?;
            say("")
        }
    }
}
