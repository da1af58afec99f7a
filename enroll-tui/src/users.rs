//! The store and its users, as the administrator's commands reach them.

use std::io::IsTerminal;

use anyhow::{Context, ensure};
use mousedyn_flow::store::{self, Store as _};
use mousedyn_store::{PATH, Store, User};
use mousedyn_system::account::{self, Account};

use crate::output;

/// `cargo install` makes no store, so the first command that root runs does.
pub fn store() -> anyhow::Result<Store> {
    require_root()?;
    Ok(Store::create(PATH.as_ref())?)
}

pub fn require_root() -> anyhow::Result<()> {
    ensure!(is_root(), "this needs root; run it with sudo");
    Ok(())
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// The name of whoever runs this without root, who may name nobody else.
pub fn own_name(named: &[String]) -> anyhow::Result<String> {
    let own = Account::of(rustix::process::geteuid().as_raw())?;
    if named
        .iter()
        .any(|name| !Account::find(name).is_ok_and(|account| account == own))
    {
        require_root()?;
    }
    Ok(own.name().to_owned())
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

/// As [`stored`], for what must not reach an account that only shares the name.
pub fn enrolled(store: &Store, name: &str) -> anyhow::Result<User> {
    let user = stored(store, name)?;
    misfit(store, name).map_or(Ok(user), |misfit| Err(anyhow::anyhow!(misfit)))
}

/// What is wrong, if only one of name and uid fits an enrollment. Looking binds one that has no uid.
pub fn misfit(store: &Store, name: &str) -> Option<String> {
    let found = store.find(key(&Account::find(name).ok()?)).ok()?;
    Some(found.fitting().err()?.to_string())
}

/// As [`misfit`], for a name in the store, which no account may have any more.
pub fn stray(store: &Store, name: &str, user: &User) -> Option<String> {
    let uid = user.uid().ok().flatten();
    match uid.map(Account::of) {
        Some(Ok(heir)) => misfit(store, heir.name()).or_else(|| misfit(store, name)),
        _ if Account::find(name).is_ok_and(|a| a.name() == name) => misfit(store, name),
        _ => Some(format!(
            "{name} is enrolled, but no account has that name; run `mousedyn rebind NEW --from {name}` if it was renamed, or else `mousedyn remove {name}`"
        )),
    }
}

/// Where one account has an enrollment's name and another its uid, either may be the owner, and
/// whoever loses it has only their password. So this takes a yes, even from a script.
pub fn check_rivals(store: &Store, name: &str, is_agreed: bool) -> anyhow::Result<()> {
    let uid = store.user(name).ok().flatten().and_then(|u| u.uid().ok()?);
    let heir = uid.and_then(|uid| Account::of(uid).ok());
    let (Some(heir), Ok(namesake)) = (heir, Account::find(name)) else {
        return Ok(());
    };
    let heir_name = heir.name();
    let doubt = format!(
        "{name} has the name of this enrollment and {heir_name} has its uid, and whoever does not keep it needs only a password"
    );
    let is_asked = std::io::stdin().is_terminal();
    ensure!(
        heir == namesake || is_agreed || (is_asked && output::agrees(&format!("{doubt}. Go on?"))?),
        "{doubt}; run `mousedyn rebind --yes` with the name of whoever enrolled"
    );
    Ok(())
}
