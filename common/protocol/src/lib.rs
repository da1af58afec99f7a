//! What the PAM module and `mousedyn-auth` say to each other, over a socket.
//!
//! The module opens with [`Order::Authenticate`] or [`Order::Resume`], and then follows each
//! [`Reply`] until [`Reply::Done`]. All of this is loaded into `login`, so it has no serializer.

#![forbid(unsafe_code)]

mod arguments;
mod frame;

use std::io::{Read, Write};

pub use zeroize::Zeroizing;

pub use self::arguments::Arguments;
pub use self::frame::Error;

/// The same whatever the prefix, because the module is built before the prefix is known.
pub const PROGRAM: &str = "/usr/libexec/mousedyn-auth";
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
    /// The whole stack has succeeded.
    Finish(Parties),
    /// A session is opening with no authentication before it, as when sudo remembers one.
    Resume(Parties),
    /// To [`Reply::Ask`], where it is empty if the host gave none, and to [`Reply::Taking`].
    Answer(Zeroizing<String>),
}

/// PAM's service, user and remote user. Each is empty where it is not set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parties {
    pub service: String,
    pub user: String,
    pub caller: String,
}

/// From `mousedyn-auth`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A line for the log, with its syslog priority.
    Log(u8, String),
    Tell(String),
    /// A prompt for a secret.
    Ask(String),
    /// The console of this number is about to change, and the module should note how it was.
    Taking(u8),
    /// The console is as it was.
    Returned,
    /// Sent every few seconds while someone is at the task.
    Alive,
    Done(Decision),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Admitted,
    Refused,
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
            Self::Answer(text) => return frame::send(to, &["answer", text]),
        };
        let mut fields = vec![name, &parties.service, &parties.user, &parties.caller];
        fields.extend(rest.iter().map(String::as_str));
        frame::send(to, &fields)
    }

    pub fn receive(from: impl Read) -> Result<Self, Error> {
        frame::receive(from, |fields| {
            let [name, service, user, caller, rest @ ..] = fields else {
                let ["answer", text] = *fields else {
                    return None;
                };
                return Some(Self::Answer(text.to_owned().into()));
            };
            let [service, user, caller] = [service, user, caller].map(ToString::to_string);
            let parties = Parties {
                service,
                user,
                caller,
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
                ["returned"] => Self::Returned,
                ["alive"] => Self::Alive,
                ["done", name] => Self::Done(Decision::ALL.into_iter().find(|d| d.name() == name)?),
                _ => return None,
            })
        })
    }
}

impl Decision {
    const ALL: [Self; 7] = [
        Self::Admitted,
        Self::Refused,
        Self::NotEnrolled,
        Self::MayEnroll,
        Self::MustEnroll,
        Self::BadArgument,
        Self::Broken,
    ];

    /// Whether `mousedyn-auth` stays, for what must wait until the whole stack has succeeded.
    pub fn awaits_finish(self) -> bool {
        matches!(self, Self::Admitted | Self::MayEnroll | Self::MustEnroll)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Admitted => "admitted",
            Self::Refused => "refused",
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
        };
        for order in [
            Order::Authenticate {
                parties: parties.clone(),
                arguments: vec!["nouserok".into(), "conf=/a b".into()],
            },
            Order::Finish(parties.clone()),
            Order::Resume(parties),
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
        fn no_change_to_a_refusal_makes_it_an_admission(place in 0..17usize, byte: u8) {
            let mut sent = bytes(&Reply::Done(Decision::Refused));
            sent[place] = byte;
            prop_assert!(!matches!(Reply::receive(&sent[..]), Ok(Reply::Done(Decision::Admitted))));
        }
    }
}
