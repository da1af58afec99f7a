//! `mousedyn rebind`

use anyhow::{Context, ensure};
use mousedyn_system::account::Account;

use crate::output::say;
use crate::users;

#[derive(clap::Args)]
pub struct Arguments {
    /// The account's name as it is now
    user: String,
    /// The name that was enrolled, where neither it nor the uid is the account's
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Do not ask where another account also fits the enrollment
    #[arg(long, short)]
    yes: bool,
}

pub fn run(Arguments { user, from, yes }: &Arguments) -> anyhow::Result<()> {
    let store = users::store()?;
    let account = users::account(Some(user))?;
    let (name, uid) = (account.name(), account.uid());
    let holder = store.holder(uid)?.map(|(old, _)| old);
    let is_renamed = from.is_none() && holder.is_some();
    let old = from.clone().or(holder).unwrap_or(name.to_owned());
    let unknown = || format!("nothing is enrolled with the name {old} or the uid {uid}");
    store.user(&old)?.with_context(unknown)?;
    if let Some(other) = store.user(name)?.filter(|_| old != name) {
        let owner = other.uid()?.and_then(|uid| Account::of(uid).ok());
        ensure!(
            owner.is_some_and(|owner| owner.name() == old),
            "another enrollment has the name {name}; rebind or remove that one first"
        );
    }
    // A uid is seldom given again while its old name is in use, so the renamed account comes first.
    users::check_rivals(&store, &old, *yes || is_renamed)?;
    store.rebind(&old, users::key(&account))?;
    say(format!(
        "The enrollment of {old} belongs to {name}, with uid {uid}."
    ))?;
    match users::account(Some(&old)) {
        Ok(_) if store.user(&old)?.is_none() => {
            say(format!("{old} is not enrolled, and needs only a password."))
        }
        _ => Ok(()),
    }
}
