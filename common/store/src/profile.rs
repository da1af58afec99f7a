//! A person's enrollment on one kind of device, as it is stored and carried between machines.

use std::path::Path;

use mousedyn_model::device::{Kind, Speed};
use mousedyn_model::journal::Journal;
use mousedyn_model::template::{Template, TrainError};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::additions::Additions;
use crate::error::Error;
use crate::format;
use crate::sealed::Sealed;

/// All that is needed to make a template, in this release or a later one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub device: Kind,
    pub speed: Speed,
    /// Seconds since 1970.
    pub enrolled: u64,
    pub movements: Kept,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Kept {
    Open(#[serde(with = "embedded")] Journal),
    Sealed(Sealed),
}

/// A profile, with what was made from it for logins.
pub struct Trained {
    profile: Profile,
    ready: Ready,
}

/// What a login needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Ready {
    pub speed: Speed,
    pub judge: Judge,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Judge {
    Template(Box<Template>),
    /// Only the secret path opens it, and the template is trained then.
    Sealed(Sealed),
}

/// The file that `export` writes.
#[derive(Default, Serialize, Deserialize)]
pub struct Export {
    #[serde(rename = "template")]
    pub entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub user: String,
    #[serde(flatten)]
    pub profile: Profile,
}

impl Profile {
    pub fn train(self) -> Result<Trained, TrainError> {
        let judge = match &self.movements {
            // Keys or gaze alone make a template too, but one that no login could match.
            Kept::Open(movements) if movements.rounds().concat().is_empty() => {
                return Err(TrainError::TooFew(0));
            }
            Kept::Open(movements) => Judge::Template(Template::train(movements)?.into()),
            Kept::Sealed(sealed) => Judge::Sealed(sealed.clone()),
        };
        Ok(Trained {
            ready: Ready {
                speed: self.speed,
                judge,
            },
            profile: self,
        })
    }

    /// `None` where a secret path seals them.
    pub fn open_movements(&self) -> Option<&Journal> {
        match &self.movements {
            Kept::Open(movements) => Some(movements),
            Kept::Sealed(_) => None,
        }
    }

    pub fn grade(&self) -> &'static str {
        self.open_movements()
            .map_or("sealed", |movements| movements.quality().grade())
    }
}

impl Trained {
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn ready(&self) -> &Ready {
        &self.ready
    }
}

impl Ready {
    pub fn additions(&self) -> Additions {
        let (secret, typing, gaze) = match &self.judge {
            Judge::Template(template) => (false, template.signals().keys, template.signals().gaze),
            Judge::Sealed(sealed) => (true, sealed.has_typing, sealed.has_gaze),
        };
        Additions {
            secret,
            typing,
            gaze,
        }
    }
}

impl Export {
    pub fn to_toml(&self) -> Zeroizing<String> {
        format::encode(self)
    }

    /// `path` is only for errors.
    pub fn from_toml(text: &str, path: &Path) -> Result<Self, Error> {
        format::decode(text, path, "make it again with `mousedyn export`")
    }
}

/// An enrollment has a format and a version of its own.
pub(crate) mod embedded {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::{Deserialize, Journal, Zeroizing};

    pub fn serialize<S: Serializer>(movements: &Journal, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&movements.to_toml())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Journal, D::Error> {
        Journal::from_toml(&Zeroizing::new(String::deserialize(from)?)).map_err(D::Error::custom)
    }
}
