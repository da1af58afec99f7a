//! The stored journal: TOML with one string for each round and each sitting.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::packing::{decode, encode};
use super::sitting::{Sitting, Voucher};
use crate::device::Speed;
use crate::packed::{from_text, to_text};
use crate::text::from_toml;

/// An ordinary journal with all its sittings takes under a MiB.
pub const MOST_BYTES: usize = 32 << 20;
/// About a day of the task. Training takes 10 KiB of memory for each movement.
pub const MOST_MOVEMENTS: usize = 50_000;

pub const VERSION: u32 = 3;
/// Bytes of text for one round. Each can unpack to 25 in memory.
const LONGEST_LIST: usize = 8 << 20;

/// Messages never quote the file, which holds a person's traces.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum JournalError {
    #[error("the enrollment is larger than the limit of {} MiB or {MOST_MOVEMENTS} movements; enroll again", MOST_BYTES >> 20)]
    TooLarge,
    #[error(
        "the enrollment has version {0}, and this release reads {VERSION}; upgrade, or enroll again"
    )]
    Version(u32),
    #[error("the enrollment is damaged; enroll again")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub version: u32,
    #[serde(default)]
    pub checksum: String,
    #[serde(default)]
    pub learned: u32,
    #[serde(default)]
    pub rounds: Vec<String>,
    /// What version 1 had in place of sittings: the movements of matches.
    #[serde(default, skip_serializing)]
    pub logins: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub typings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub looks: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clicks: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sittings: Vec<StoredSitting>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSitting {
    date: u64,
    device: Option<String>,
    speed: Option<Speed>,
    voucher: Voucher,
    movements: String,
}

impl StoredSitting {
    pub fn of(sitting: &Sitting) -> Self {
        Self {
            // TOML promises no larger integers.
            date: sitting.date.min(i64::MAX.unsigned_abs()),
            device: sitting.device.clone(),
            speed: sitting.speed,
            voucher: sitting.voucher,
            movements: encode(&sitting.movements),
        }
    }

    pub fn sitting(&self) -> Option<Sitting> {
        Some(Sitting {
            date: self.date,
            device: self.device.clone(),
            speed: self.speed,
            voucher: self.voucher,
            movements: decode(&self.movements)?,
        })
    }
}

impl File {
    /// Fills in the checksum.
    pub fn write(mut self) -> String {
        self.checksum = self.digest();
        toml::to_string_pretty(&self).expect("strings and numbers are valid TOML")
    }

    /// What it returns has the right checksum, and unpacks within bounded memory.
    pub fn read(text: &str) -> Result<Self, JournalError> {
        if text.len() > MOST_BYTES {
            return Err(JournalError::TooLarge);
        }
        let file: Self = from_toml(text).map_err(|_| JournalError::Damaged)?;
        if !(1..=VERSION).contains(&file.version) {
            return Err(JournalError::Version(file.version));
        }
        if file.checksum != file.digest() {
            return Err(JournalError::Damaged);
        }
        let lists = [&file.rounds, &file.logins, &file.looks, &file.clicks];
        let sittings = file.sittings.iter().map(|sitting| &sitting.movements);
        let fits = lists.into_iter().all(|texts| fit(texts.iter())) && fit(sittings);
        fits.then_some(file).ok_or(JournalError::TooLarge)
    }

    fn digest(&self) -> String {
        let mut hash = Sha256::new_with_prefix(format!("{} {}", self.learned, self.rounds.len()));
        for text in self.rounds.iter().chain(&self.logins) {
            hash.update("\n");
            hash.update(text);
        }
        for (tag, texts) in [
            ("\nt ", &self.typings),
            ("\nl ", &self.looks),
            ("\nc ", &self.clicks),
        ] {
            for text in texts {
                hash.update(tag);
                hash.update(text);
            }
        }
        for sitting in &self.sittings {
            hash.update("\ns ");
            hash.update(to_text(&(sitting.date, sitting.speed, sitting.voucher)));
            hash.update(to_text(&sitting.device));
            hash.update(&sitting.movements);
        }
        hex::encode(hash.finalize())
    }
}

/// Whether the packed lists unpack within bounded memory.
fn fit<'a>(mut texts: impl Iterator<Item = &'a String> + Clone) -> bool {
    // A packed list begins with its length, which can be read without unpacking the rest.
    let length = |text: &String| from_text::<usize>(text).unwrap_or(0);
    texts.clone().map(length).fold(0, usize::saturating_add) <= MOST_MOVEMENTS
        && texts.all(|text| text.len() <= LONGEST_LIST)
}
