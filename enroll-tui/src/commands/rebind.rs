//! `mousedyn rebind`

use anyhow::bail;

use crate::output::say;
use crate::users;

#[derive(clap::Args)]
pub struct Arguments {
    /// The account's name as it is now
    user: String,
}

pub fn run(Arguments { user }: &Arguments) -> anyhow::Result<()> {
    let store = users::store()?;
    let account = users::account(Some(user))?;
    let (name, uid) = (account.name(), account.uid());
    let holder = store.holder(uid)?.map(|(old, _)| old);
    let old = match (store.user(name)?, holder) {
        (None, None) => bail!("nothing is enrolled with the name {name} or the uid {uid}"),
        (Some(_), Some(old)) if old != name => bail!(
            "the name {name} fits one enrollment, and the uid {uid} that of {old}; rebind or remove the one that is not this person's first"
        ),
        (_, holder) => holder.unwrap_or(name.to_owned()),
    };
    store.rebind(&old, users::key(&account))?;
    say(format!(
        "The enrollment of {old} belongs to {name}, with uid {uid}."
    ))
}
