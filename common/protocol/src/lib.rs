//! What the PAM module and `mousedyn-auth` say to each other, over a socket.
//!
//! The caller opens with an [`Order`], and then follows each [`Reply`] until [`Reply::Done`].
//! All of this is loaded into `login`, so it has no serializer.

#![forbid(unsafe_code)]

mod arguments;
mod frame;
pub mod notes;

use std::io::{Read, Write};

pub use zeroize::Zeroizing;

pub use self::arguments::Arguments;
pub use self::frame::Error;

/// The module is built before the prefix is known, so a packager sets this path at build time.
pub const PROGRAM: &str = match option_env!("MOUSEDYN_AUTH") {
    Some(path) => path,
    None => "/usr/libexec/mousedyn-auth",
};
// Under `su` the caller sets PATH and the working directory, and would choose what root runs.
const _: () = assert!(
    matches!(PROGRAM.as_bytes(), [b'/', ..]),
    "MOUSEDYN_AUTH must be an absolute path"
);
/// Where a caller that is not root reaches the same program, started by systemd.
pub const SOCKET: &str = "/run/mousedyn-auth.socket";
/// Exists once someone who must enroll has given their password.
pub const OVERDUE: &str = "/run/mousedyn";
/// Seconds for finding the paper with the recovery codes, and typing one.
pub const PROMPT_SECONDS: u32 = 600;

/// From the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Authenticate {
        parties: Parties,
        arguments: Vec<String>,
    },
    /// Before [`Order::Authenticate`], from a helper that is root: the pid of the program that it
    /// works for, which is the caller to judge.
    ActFor(i32),
    /// The whole stack has succeeded.
    Finish(Parties),
    /// A session is opening with no authentication before it, as when sudo remembers one.
    Resume(Parties),
    /// An earlier process has died after [`Reply::Borrowing`], and the screen must switch back.
    GiveBack,
    /// From the command: one counted try at the caller's own account, which opens nothing.
    Verify,
    /// From the command: what is kept about the caller's own account.
    Status,
    /// To [`Reply::Ask`], where it is empty if the host gave none, and to [`Reply::Taking`].
    Answer(Zeroizing<String>),
}

/// PAM's service, user, remote user and remote host. Each is empty where it is not set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parties {
    pub service: String,
    pub user: String,
    pub caller: String,
    pub host: String,
}

/// From `mousedyn-auth`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A line for the log, with its syslog priority.
    Log(u8, String),
    Tell(String),
    /// A prompt for a secret.
    Ask(String),
    /// The console of this number, or with 0 the caller's own terminal, is about to change, and
    /// the module should note how it was.
    Taking(u8),
    /// The screen is about to switch to a spare console.
    Borrowing,
    /// All is as it was.
    Returned,
    /// To [`Order::Status`], in TOML.
    Status(String),
    /// Sent every few seconds while someone is at the task.
    Alive,
    Done(Decision),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Admitted,
    Refused,
    /// Refused in a trial period, by a try that is learned if the whole stack succeeds.
    Missed,
    /// Root's settings ask for no task in this session.
    Exempt,
    NotEnrolled,
    /// Not enrolled, and will be offered enrollment.
    MayEnroll,
    /// Not enrolled, and gets no session unless [`Order::Finish`] is admitted.
    MustEnroll,
    BadArgument,
    Broken,
}

impl Order {
    pub fn send(&self, to: impl Write) -> Result<(), Error> {
        let (name, parties, rest) = match self {
            Self::Authenticate { parties, arguments } => ("authenticate", parties, &arguments[..]),
            Self::Finish(parties) => ("finish", parties, &[][..]),
            Self::Resume(parties) => ("resume", parties, &[][..]),
            Self::ActFor(pid) => return frame::send(to, &["act for", &pid.to_string()]),
            Self::GiveBack => return frame::send(to, &["give back"]),
            Self::Verify => return frame::send(to, &["verify"]),
            Self::Status => return frame::send(to, &["status"]),
            Self::Answer(text) => return frame::send(to, &["answer", text]),
        };
        let mut fields = vec![name, &parties.service, &parties.user];
        fields.extend([&*parties.caller, &parties.host]);
        fields.extend(rest.iter().map(String::as_str));
        frame::send(to, &fields)
    }

    pub fn receive(from: impl Read) -> Result<Self, Error> {
        frame::receive(from, |fields| {
            let [name, service, user, caller, host, rest @ ..] = fields else {
                return match *fields {
                    ["act for", pid] => pid.parse().ok().map(Self::ActFor),
                    ["give back"] => Some(Self::GiveBack),
                    ["verify"] => Some(Self::Verify),
                    ["status"] => Some(Self::Status),
                    ["answer", text] => Some(Self::Answer(text.to_owned().into())),
                    _ => None,
                };
            };
            let [service, user, caller, host] =
                [service, user, caller, host].map(ToString::to_string);
            let parties = Parties {
                service,
                user,
                caller,
                host,
            };
            let arguments: Vec<_> = rest.iter().map(ToString::to_string).collect();
            match (*name, rest) {
                ("authenticate", _) => Some(Self::Authenticate { parties, arguments }),
                ("finish", []) => Some(Self::Finish(parties)),
                ("resume", []) => Some(Self::Resume(parties)),
                _ => None,
            }
        })
    }
}

impl Reply {
    pub fn send(&self, to: impl Write) -> Result<(), Error> {
        match self {
            Self::Log(priority, line) => frame::send(to, &["log", &priority.to_string(), line]),
            Self::Tell(text) => frame::send(to, &["tell", text]),
            Self::Ask(prompt) => frame::send(to, &["ask", prompt]),
            Self::Taking(console) => frame::send(to, &["taking", &console.to_string()]),
            Self::Borrowing => frame::send(to, &["borrowing"]),
            Self::Status(text) => frame::send(to, &["status", text]),
            Self::Returned => frame::send(to, &["returned"]),
            Self::Alive => frame::send(to, &["alive"]),
            Self::Done(decision) => frame::send(to, &["done", decision.name()]),
        }
    }

    pub fn receive(from: impl Read) -> Result<Self, Error> {
        frame::receive(from, |fields| {
            Some(match *fields {
                ["log", priority, line] => {
                    Self::Log(priority.parse().ok().filter(|n| *n < 8)?, line.to_owned())
                }
                ["tell", text] => Self::Tell(text.to_owned()),
                ["ask", prompt] => Self::Ask(prompt.to_owned()),
                ["taking", console] => Self::Taking(console.parse().ok()?),
                ["borrowing"] => Self::Borrowing,
                ["status", text] => Self::Status(text.to_owned()),
                ["returned"] => Self::Returned,
                ["alive"] => Self::Alive,
                ["done", name] => Self::Done(Decision::ALL.into_iter().find(|d| d.name() == name)?),
                _ => return None,
            })
        })
    }
}

impl Decision {
    const ALL: [Self; 9] = [
        Self::Admitted,
        Self::Refused,
        Self::Missed,
        Self::Exempt,
        Self::NotEnrolled,
        Self::MayEnroll,
        Self::MustEnroll,
        Self::BadArgument,
        Self::Broken,
    ];

    /// Whether `mousedyn-auth` stays, for what must wait until the whole stack has succeeded.
    pub fn awaits_finish(self) -> bool {
        matches!(
            self,
            Self::Admitted | Self::Missed | Self::MayEnroll | Self::MustEnroll
        )
    }

    fn name(self) -> &'static str {
        match self {
            Self::Admitted => "admitted",
            Self::Refused => "refused",
            Self::Missed => "missed",
            Self::Exempt => "exempt",
            Self::NotEnrolled => "not enrolled",
            Self::MayEnroll => "may enroll",
            Self::MustEnroll => "must enroll",
            Self::BadArgument => "bad argument",
            Self::Broken => "broken",
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const WORDS: &[&str] = &[
        "authenticate",
        "finish",
        "resume",
        "answer",
        "status",
        "",
        "ë",
    ];

    fn bytes(reply: &Reply) -> Vec<u8> {
        let mut bytes = Vec::new();
        reply.send(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn every_message_arrives_as_it_was_sent() {
        let parties = Parties {
            service: "login".into(),
            user: "zoë".into(),
            caller: String::new(),
            host: "far".into(),
        };
        for order in [
            Order::Authenticate {
                parties: parties.clone(),
                arguments: vec!["nouserok".into(), "conf=/a b".into()],
            },
            Order::Finish(parties.clone()),
            Order::Resume(parties),
            Order::ActFor(7),
            Order::GiveBack,
            Order::Verify,
            Order::Status,
            Order::Answer(String::new().into()),
        ] {
            let mut bytes = Vec::new();
            order.send(&mut bytes).unwrap();
            assert_eq!(Order::receive(&bytes[..]).unwrap(), order);
        }
        let others = [
            Reply::Log(5, "line".into()),
            Reply::Tell("text".into()),
            Reply::Ask("Code: ".into()),
            Reply::Taking(2),
            Reply::Borrowing,
            Reply::Status("a = 1".into()),
            Reply::Returned,
            Reply::Alive,
        ];
        for reply in Decision::ALL.map(Reply::Done).into_iter().chain(others) {
            assert_eq!(Reply::receive(&bytes(&reply)[..]).unwrap(), reply);
        }
    }

    #[test]
    fn a_name_cannot_add_fields_and_a_long_text_is_not_sent() {
        for text in ["a\0b".to_owned(), "a".repeat(1 << 16)] {
            assert!(matches!(
                Reply::Tell(text).send(Vec::new()),
                Err(Error::Garbled)
            ));
        }
    }

    #[test]
    fn another_version_is_named_and_a_cut_message_is_none() {
        let mut sent = bytes(&Reply::Done(Decision::Admitted));
        for length in 0..sent.len() {
            assert!(Reply::receive(&sent[..length]).is_err());
        }
        sent[2] += 1;
        assert!(matches!(Reply::receive(&sent[..]), Err(Error::Version(2))));
    }

    proptest! {
        #[test]
        fn any_fields_are_refused_or_are_an_order_that_is_sent_alike(
            fields in prop::collection::vec(prop::sample::select(WORDS), 1..8)
        ) {
            let (mut sent, mut again) = (Vec::new(), Vec::new());
            if frame::send(&mut sent, &fields).is_ok() && let Ok(order) = Order::receive(&sent[..]) {
                order.send(&mut again).unwrap();
                prop_assert_eq!(sent, again);
            }
        }

        #[test]
        fn no_change_to_a_refusal_makes_it_an_admission(place in 0..17usize, byte: u8) {
            let mut sent = bytes(&Reply::Done(Decision::Refused));
            sent[place] = byte;
            prop_assert!(!matches!(Reply::receive(&sent[..]), Ok(Reply::Done(Decision::Admitted))));
        }
    }
}
