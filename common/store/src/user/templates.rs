//! A user's templates, each beside the movements that it was trained from.

use mousedyn_model::device::{Kind, Speed};
use mousedyn_model::movement::Movement;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::template::{Template, TemplateError, TrainError};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use super::{User, remember};
use crate::error::Error;
use crate::folder::Locked;
use crate::format;
use crate::profile::{Judge, Kept, Profile, Ready, Trained};
use crate::sealed::{Content, Key, Sealed};

const CURE: &str = "enroll again with `mousedyn enroll`";

/// The template's own text follows as a table, and is cut off here so that it is parsed only once.
const TABLE: &str = "\n[template]\n";

/// The file is whole in itself, so that it stays right if a crash comes between the two.
#[derive(Serialize, Deserialize)]
struct Head {
    speed: Speed,
    /// With a secret path there is no template until the path has been given.
    sealed: bool,
}

impl User {
    pub fn devices(&self) -> Result<Vec<Kind>, Error> {
        let names = self.0.names()?;
        let is_enrolled = |kind: &Kind| names.contains(&template_name(*kind));
        Ok(Kind::ALL.into_iter().filter(is_enrolled).collect())
    }

    /// A template from an earlier scorer is trained again, so that an upgrade locks nobody out.
    pub fn template(&self, device: Kind) -> Result<Ready, Error> {
        let name = template_name(device);
        let text = self.0.read(&name)?;
        let (head, template) = text.split_once(TABLE).unwrap_or((&text, ""));
        let Head { speed, sealed } = format::decode(head, &self.0.path(&name), CURE)?;
        if sealed {
            return Ok(self.train(self.profile(device)?)?.ready().clone());
        }
        let invalid = |why: String| Error::invalid(&self.0.path(&name), why);
        match Template::from_toml(template) {
            Ok(template) => {
                let judge = Judge::Template(template.into());
                Ok(Ready { speed, judge })
            }
            Err(TemplateError::Outdated) => {
                let lock = self.0.lock()?;
                let trained = self.train(self.profile(device)?)?;
                // On a full disk it is trained again next time.
                drop(write_template(&lock, &trained));
                Ok(trained.ready().clone())
            }
            Err(error) => Err(invalid(error.to_string())),
        }
    }

    pub fn profile(&self, device: Kind) -> Result<Profile, Error> {
        self.read(&movements_name(device), CURE)
    }

    /// Adds a device, or replaces its template.
    pub fn save(&self, trained: &Trained) -> Result<(), Error> {
        write(&self.0.lock()?, trained)
    }

    /// `key` is that of the secret path, if there is one.
    pub fn learn(
        &self,
        device: Kind,
        login: &[Movement],
        key: Option<&Key>,
        rng: &mut impl CryptoRng,
    ) -> Result<(), Error> {
        if let Some(key) = key {
            return self.reseal(device, key, rng, |content| {
                content.movements.learn(login);
                Template::train(&content.movements).map(drop)
            });
        }
        let lock = self.0.lock()?;
        let mut profile = self.profile(device)?;
        if let Kept::Open(movements) = &mut profile.movements {
            movements.learn(login);
        }
        write(&lock, &self.train(profile)?)
    }

    /// Fingerprints along a secret path would hint at it, so they are kept under its seal.
    pub fn add_sealed_seen(
        &self,
        device: Kind,
        made: &[Fingerprint],
        key: &Key,
        rng: &mut impl CryptoRng,
    ) -> Result<(), Error> {
        self.reseal(device, key, rng, |content| {
            remember(&mut content.seen, made);
            Ok(())
        })
    }

    pub fn remove_device(&self, device: Kind) -> Result<(), Error> {
        let lock = self.0.lock()?;
        lock.remove(&template_name(device))?;
        lock.remove(&movements_name(device))
    }

    fn reseal(
        &self,
        device: Kind,
        key: &Key,
        rng: &mut impl CryptoRng,
        change: impl FnOnce(&mut Content) -> Result<(), TrainError>,
    ) -> Result<(), Error> {
        let (lock, name) = (self.0.lock()?, movements_name(device));
        let mut profile = self.profile(device)?;
        let content = match &profile.movements {
            Kept::Sealed(sealed) => sealed.open(key),
            Kept::Open(_) => None,
        };
        // Otherwise it was enrolled again meanwhile.
        if let Some(mut content) = content {
            change(&mut content).map_err(|why| Error::invalid(&self.0.path(&name), why))?;
            profile.movements = Kept::Sealed(Sealed::new(&content, key, rng));
            lock.replace(&name, &format::encode(&profile))?;
        }
        Ok(())
    }

    fn train(&self, profile: Profile) -> Result<Trained, Error> {
        let path = self.0.path(&movements_name(profile.device));
        profile.train().map_err(|why| Error::invalid(&path, why))
    }
}

/// The movements go first, so that no template is ever without them.
pub fn write(folder: &Locked<'_>, trained: &Trained) -> Result<(), Error> {
    let profile = trained.profile();
    folder.replace(&movements_name(profile.device), &format::encode(profile))?;
    write_template(folder, trained)
}

fn write_template(folder: &Locked<'_>, trained: &Trained) -> Result<(), Error> {
    let Ready { speed, judge } = trained.ready();
    let (speed, sealed) = (*speed, matches!(judge, Judge::Sealed(_)));
    let mut text = format::encode(&Head { speed, sealed });
    if let Judge::Template(template) = judge {
        text.extend([TABLE, &template.to_toml()]);
    }
    folder.replace(&template_name(trained.profile().device), &text)
}

fn template_name(device: Kind) -> String {
    format!("{}.template.toml", device.name())
}

fn movements_name(device: Kind) -> String {
    format!("{}.movements.toml", device.name())
}
