//! The store and its users, as the administrator's commands reach them.

use anyhow::{Context, ensure};
use mousedyn_flow::store::{self, Found, Store as _};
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

/// An account as the store knows it.
pub fn key(account: &Account) -> store::Account<'_> {
    let (name, uid) = (account.name(), account.uid());
    store::Account { name, uid }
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

/// Whoever was enrolled under a name, whether or not an account still has it.
pub fn stored(store: &Store, name: &str) -> anyhow::Result<User> {
    let user = store.user(&stored_name(name)?)?;
    user.with_context(|| misfit(store, name).unwrap_or(format!("{name} is not enrolled")))
}

/// The same, for what must not reach an account that only shares the name.
pub fn enrolled(store: &Store, name: &str) -> anyhow::Result<User> {
    let user = stored(store, name)?;
    misfit(store, name).map_or(Ok(user), |misfit| Err(anyhow::anyhow!(misfit)))
}

/// What is wrong, if only one of name and uid fits an enrollment. It binds one that has no uid.
pub fn misfit(store: &Store, name: &str) -> Option<String> {
    match store.find(key(&Account::find(name).ok()?)).ok()? {
        Found::Renamed(_, misfit) | Found::Namesake(misfit) => Some(misfit.to_string()),
        Found::Nobody | Found::Enrolled(_) => None,
    }
}

/// The same for a name in the store, which no account may have any more.
pub fn stray(store: &Store, name: &str, user: &User) -> Option<String> {
    let uid = user.uid().ok().flatten();
    match uid.map(Account::of) {
        Some(Ok(account)) if account.name() == name => None,
        Some(Ok(heir)) => misfit(store, name).or_else(|| misfit(store, heir.name())),
        _ if Account::find(name).is_ok_and(|a| a.name() == name) => misfit(store, name),
        _ => Some(format!(
            "{name} is enrolled, but no account has that name; if it is gone for good, run `mousedyn remove {name}`"
        )),
    }
}
