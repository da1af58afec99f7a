//! Who a name stands for, according to NSS.

use std::ffi::CString;

use nix::unistd::{Gid, Group, Uid, User, getgrouplist};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    name: String,
    uid: Uid,
    group: Gid,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The name is left out, since people type passwords at the login prompt.
    #[error("there is no such user")]
    Unknown,
    #[error("the user database does not answer: {0}")]
    Unavailable(#[from] nix::Error),
}

impl Account {
    /// Every spelling of a name gives the same account.
    pub fn find(name: &str) -> Result<Self, Error> {
        // Some directories echo the spelling that was asked for; a uid has only one.
        Self::of(User::from_name(name)?.ok_or(Error::Unknown)?.uid.as_raw())
    }

    pub fn of(uid: u32) -> Result<Self, Error> {
        let user = User::from_uid(Uid::from_raw(uid))?.ok_or(Error::Unknown)?;
        Ok(Self {
            name: user.name,
            uid: user.uid,
            group: user.gid,
        })
    }

    /// As NSS gives it, so escape it before it goes to a terminal or a log.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn uid(&self) -> u32 {
        self.uid.as_raw()
    }

    /// As [`Self::look_among`], for a list of those of whom something is required.
    ///
    /// Neither an outage nor a slip may lift the requirement. So a name that cannot be looked up
    /// counts, and one that stands for nobody counts for whoever it seems to mean.
    pub fn is_meant(&self, names: &[String]) -> bool {
        let readings = unknown(names).into_iter().flat_map(|entry| readings(entry));
        let names: Vec<_> = names.iter().cloned().chain(readings).collect();
        let is_same = |name: &String| name.to_lowercase() == self.name.to_lowercase();
        self.look_among(&names).unwrap_or(true) || unknown(&names).into_iter().any(is_same)
    }

    /// Takes names of users, names of groups after `@`, and `*` for everyone.
    ///
    /// Fails if the answer rests on a name that cannot be looked up.
    pub fn look_among(&self, names: &[String]) -> Result<bool, Error> {
        any(names.iter().map(|name| match name.strip_prefix('@') {
            Some(group) => self.is_in(group),
            None if name == "*" => Ok(true),
            None => Ok(User::from_name(name)?.is_some_and(|other| other.uid == self.uid)),
        }))
    }

    fn is_in(&self, group: &str) -> nix::Result<bool> {
        let Some(group) = Group::from_name(group)? else {
            return Ok(false);
        };
        let name = CString::new(self.name.as_str()).unwrap_or_default();
        Ok(getgrouplist(&name, self.group)?.contains(&group.gid))
    }
}

/// The name that a user's files go by, also once the account has been deleted.
pub fn stored_name(name: &str) -> Result<String, Error> {
    match Account::find(name) {
        Err(Error::Unknown) => Ok(name.to_owned()),
        found => Ok(found?.name),
    }
}

/// Whether one of the names that [`Account::look_among`] takes stands for anything.
pub fn is_known(name: &str) -> Result<bool, Error> {
    Ok(match name.strip_prefix('@') {
        Some(group) => Group::from_name(group)?.is_some(),
        None => name == "*" || User::from_name(name)?.is_some(),
    })
}

/// Whether all accounts are on this machine, so that one which is not found cannot be an outage.
pub fn are_all_local() -> bool {
    let text = std::fs::read_to_string("/etc/nsswitch.conf").unwrap_or_default();
    let lines = text
        .lines()
        .filter_map(|l| l.trim().strip_prefix("passwd:"));
    let mut sources = lines.flat_map(str::split_whitespace);
    sources.all(|source| matches!(source, "files" | "systemd"))
}

/// Those of the names that stand for nobody.
pub fn unknown(names: &[String]) -> Vec<&String> {
    let is_unknown = |name: &&String| is_known(name).is_ok_and(|is_known| !is_known);
    names.iter().filter(is_unknown).collect()
}

/// What `"Bob"`, `"%users"`, `"staff"` or `"alice, bob"` may have been meant as.
fn readings(entry: &str) -> Vec<String> {
    let parts = entry.split([',', ';']).map(str::trim);
    let parts = parts.flat_map(|part| part.split_whitespace().chain([part]));
    let mut readings = Vec::new();
    for part in parts.flat_map(|part| [part.to_owned(), part.to_lowercase()]) {
        let name = part.trim_start_matches(['@', '%', '+']);
        let is_all = matches!(name, "all" | "everyone");
        let user = if is_all { "*" } else { name };
        readings.extend([user.to_owned(), format!("@{name}")]);
    }
    readings
}

/// A yes outweighs a failure, and a failure a no.
fn any(answers: impl Iterator<Item = nix::Result<bool>>) -> Result<bool, Error> {
    let mut all = Ok(false);
    for answer in answers {
        match answer {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(error) => all = Err(error.into()),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_is_named_by_itself_its_group_or_a_star() {
        let root = Account::find("root").unwrap();
        for name in ["root", "@root", "*"] {
            assert!(root.is_meant(&[name.to_owned()]), "{name}");
        }
        assert!(!root.is_meant(&["nobody".into(), "@no such group".into()]));
    }

    #[test]
    fn an_entry_that_stands_for_nobody_counts_for_whoever_it_seems_to_mean() {
        let root = Account::find("root").unwrap();
        for entry in [
            "Root",
            "%root",
            "@ROOT",
            "nobody, root",
            "nobody root",
            " root",
            "ALL",
        ] {
            let names = [entry.to_owned()];
            assert!(
                root.is_meant(&names) && unknown(&names).len() == 1,
                "{entry}"
            );
        }
        assert!(!root.is_meant(&["rooted, %nogroup".to_owned()]));
    }

    #[test]
    fn a_failed_lookup_matters_only_if_no_other_name_settles_it() {
        let failed = Err(nix::Error::EIO);
        assert!(any([failed, Ok(false)].into_iter()).is_err());
        assert!(any([failed, Ok(true)].into_iter()).unwrap());
    }

    #[test]
    fn a_list_may_name_what_is_not_there() {
        let known = ["root", "@root", "*", "no such user", "@no such group"];
        let known = known.map(|name| is_known(name).unwrap());
        assert_eq!(known, [true, true, true, false, false]);
    }

    #[test]
    fn a_name_that_nss_does_not_know_is_an_error() {
        for name in ["../root", "", "root\0x"] {
            assert!(matches!(Account::find(name), Err(Error::Unknown)));
        }
    }
}
