//! The store and its users, as the administrator's commands reach them.

use anyhow::{Context, ensure};
use mousedyn_store::{PATH, Store, User};
use mousedyn_system::account::{self, Account};

/// `cargo install` makes no store, so the first command that root runs does.
pub fn store() -> anyhow::Result<Store> {
    require_root()?;
    Ok(Store::create(PATH.as_ref())?)
}

pub fn require_root() -> anyhow::Result<()> {
    ensure!(
        rustix::process::geteuid().is_root(),
        "this needs root; run it with sudo"
    );
    Ok(())
}

/// The account named, or else that of whoever ran sudo.
pub fn account(name: Option<&str>) -> anyhow::Result<Account> {
    let caller = std::env::var("SUDO_USER").ok();
    let name = name.or(caller.as_deref()).context("name the user")?;
    Account::find(name).with_context(|| name.to_owned())
}

/// The name in the store, also of an account that has been deleted.
pub fn stored_name(name: &str) -> anyhow::Result<String> {
    ensure!(!name.is_empty(), "name the user");
    Ok(account::stored_name(name)?)
}

/// The stored names of these users, or of everyone if there are none.
pub fn chosen(store: &Store, names: &[String]) -> anyhow::Result<Vec<String>> {
    match names {
        [] => Ok(store.names()?),
        names => names.iter().map(|name| stored_name(name)).collect(),
    }
}

pub fn enrolled(store: &Store, name: &str) -> anyhow::Result<User> {
    let user = store.user(&stored_name(name)?)?;
    user.with_context(|| format!("{name} is not enrolled"))
}
