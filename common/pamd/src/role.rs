//! What a module is for, and what it may return. Unless it is known, that is anything.

use crate::control::{AUTH_ERR, Action, CODES, Code, IGNORE, SUCCESS};
use crate::{MODULE, Module};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Task,
    /// Our line with `after-failure`.
    Mark,
    Password,
    /// Proves something that a stolen password does not: a key, a finger, being root.
    Key,
    /// Picks out users, groups or services that the administrator has named.
    Exemption,
    /// Fails while the account is locked.
    Lock,
    /// Says nothing about who is there.
    Condition,
    Unknown,
}

impl Module {
    pub(crate) fn role(&self) -> Role {
        let name = self.name.trim_start_matches("pam_").trim_end_matches(".so");
        match name {
            _ if self.is_task() => Role::Task,
            _ if self.name == MODULE => Role::Mark,
            // With either argument it takes a smartcard, and fails where there is none.
            "sss" if self.has("try_cert_auth") || self.has("require_cert_auth") => Role::Key,
            "unix" | "unix2" | "tcb" | "sss" | "ldap" | "krb5" | "winbind" | "systemd_home"
            | "userdb" | "pwdfile" | "extrausers" | "radius_auth" => Role::Password,
            // With these arguments, they may pass a user who has no key.
            "rootok"
            | "u2f"
            | "yubico"
            | "pkcs11"
            | "p11"
            | "poldi"
            | "fprintd"
            | "oath"
            | "google_authenticator"
            | "ssh_agent_auth"
                if !self.has("nouserok") && !self.has("nullok") =>
            {
                Role::Key
            }
            "wheel" | "listfile" => Role::Exemption,
            "succeed_if" if self.tests().iter().all(names_someone) => Role::Exemption,
            "faillock" if !self.has("authfail") => Role::Lock,
            "access" | "cap" | "deny" | "echo" | "env" | "faildelay" | "faillock" | "group"
            | "issue" | "localuser" | "nologin" | "permit" | "securetty" | "shells"
            | "succeed_if" | "time" | "usertype" | "warn" => Role::Condition,
            _ => Role::Unknown,
        }
    }

    /// Whether this code may mean that the user has shown who they are.
    pub(crate) fn vouches(&self, code: Code) -> bool {
        let vouches = match (self.role(), self.control.on(SUCCESS)) {
            (Role::Password | Role::Key, _) => true,
            // The administrator has put these in the password's place.
            (Role::Unknown, Action::Done | Action::Jump(_)) => true,
            (Role::Exemption, Action::Done) => true,
            _ => false,
        };
        vouches && code == SUCCESS
    }

    /// What it may return for an enrolled user, with one code for each kind of failure that its
    /// control tells apart.
    pub(crate) fn codes(&self, service: &str) -> Vec<Code> {
        let mut codes = match (self.name.as_str(), self.role()) {
            ("", _) => return vec!["perm_denied"],
            ("pam_permit.so", _) => return vec![SUCCESS],
            ("pam_deny.so", _) | (_, Role::Mark) => return vec![AUTH_ERR],
            (_, Role::Task) if self.has("audit") => return vec![IGNORE],
            (_, Role::Task) => vec![SUCCESS],
            (_, Role::Password) if !self.may_stand_aside() => vec![SUCCESS],
            _ => match self.answer_for(service) {
                Some(code) => return vec![code],
                None => vec![SUCCESS, IGNORE],
            },
        };
        // The first belongs to the account phase, and the second only pauses the stack.
        let is_failure =
            |code: &Code| !matches!(*code, "new_authtok_reqd" | "incomplete" | SUCCESS | IGNORE);
        let mut seen = Vec::new();
        for code in CODES.into_iter().filter(is_failure) {
            let action = self.control.on(code);
            if !seen.contains(&action) {
                seen.push(action);
                codes.push(code);
            }
        }
        codes
    }

    /// Password modules return `PAM_IGNORE` only where an argument asks for it.
    fn may_stand_aside(&self) -> bool {
        let mut arguments = self.arguments.iter();
        arguments.any(|word| word.starts_with("ignore_") || word.starts_with("minimum_uid"))
    }

    /// The answer of a `pam_succeed_if.so`, where the service's name settles it.
    fn answer_for(&self, service: &str) -> Option<Code> {
        let holds = |test: &[&str; 3]| match *test {
            ["service", "=", name] => Some(name == service),
            ["service", "!=", name] => Some(name != service),
            ["service", "in", names] => Some(names.split(':').any(|name| name == service)),
            ["service", "notin", names] => Some(names.split(':').all(|name| name != service)),
            _ => None,
        };
        let answers: Vec<_> = self.tests().iter().map(holds).collect();
        if answers.contains(&Some(false)) {
            return Some(AUTH_ERR);
        }
        (!answers.is_empty() && !answers.contains(&None)).then_some(SUCCESS)
    }

    /// The field, comparison and value of each test of a `pam_succeed_if.so`.
    fn tests(&self) -> Vec<[&str; 3]> {
        let is_flag =
            |word: &str| word.starts_with("quiet") || matches!(word, "debug" | "use_uid" | "audit");
        let words = self.arguments.iter().map(String::as_str);
        let words: Vec<_> = words
            .filter(|word| self.name == "pam_succeed_if.so" && !is_flag(word))
            .collect();
        words.as_chunks().0.to_vec()
    }
}

fn names_someone([field, ..]: &[&str; 3]) -> bool {
    matches!(*field, "user" | "login" | "name" | "ruser" | "service")
}
