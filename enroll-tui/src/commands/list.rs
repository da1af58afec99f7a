//! `mousedyn list`

use mousedyn_flow::store::Records;
use mousedyn_store::Store;

use crate::output::say;
use crate::users;

pub fn run() -> anyhow::Result<()> {
    let store = users::store()?;
    for name in store.names()? {
        let devices = devices(&store, &name).unwrap_or_else(|error| format!("({error})"));
        say(format!("{name:<16} {devices}"))?;
    }
    Ok(())
}

fn devices(store: &Store, name: &str) -> anyhow::Result<String> {
    let Some(user) = store.user(name)? else {
        return Ok(String::new());
    };
    let slots = user.files()?.slots()?;
    Ok(Vec::from_iter(slots.iter().map(ToString::to_string)).join(" "))
}
