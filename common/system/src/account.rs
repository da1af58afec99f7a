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

    pub fn is_root(&self) -> bool {
        self.uid.is_root()
    }

    /// As [`Self::look_among`], for a list of those of whom something is required.
    ///
    /// A group that cannot be looked up counts, or an outage would lift the requirement.
    pub fn is_among(&self, names: &[String]) -> bool {
        self.look_among(names).unwrap_or(true)
    }

    /// Takes names of users, names of groups after `@`, and `*` for everyone.
    ///
    /// Fails if the answer rests on a group that cannot be looked up.
    pub fn look_among(&self, names: &[String]) -> Result<bool, Error> {
        any(names.iter().map(|name| match name.strip_prefix('@') {
            Some(group) => self.is_in(group),
            None => Ok(name == "*" || Self::find(name).is_ok_and(|other| other == *self)),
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
            assert!(root.is_among(&[name.to_owned()]), "{name}");
        }
        assert!(!root.is_among(&["nobody".into(), "@no such group".into()]));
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
