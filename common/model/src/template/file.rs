//! The stored template: TOML around one packed string, since parsing numbers would slow login.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::packed;
use crate::text::{from_toml, single_quoted};

/// An ordinary template takes about 200 KiB. One stored byte can unpack to 60 in memory.
pub const MOST_BYTES: usize = 8 << 20;

const VERSION: u32 = 1;
/// Raise it with any change to what a template holds, or to how its numbers are used.
const SCORER: u32 = 7;
/// The digest of the shipped statistics, written out so that no login has to compute it.
const SHIPPED: &str = "18e7d2f1ff909197";

/// Messages never quote the file.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TemplateError {
    #[error("the template is larger than the limit of {} MiB; enroll again", MOST_BYTES >> 20)]
    TooLarge,
    #[error(
        "the template has version {0}, and this release reads {VERSION}; upgrade, or enroll again"
    )]
    Version(u32),
    #[error("the template is damaged; enroll again")]
    Damaged,
    /// Made by another scorer or population: retrain from the journal.
    #[error("the template was made by another release; train it again")]
    Outdated,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    version: u32,
    scorer: u32,
    /// The digest of the shipped statistics, or empty if others were used.
    population: String,
    checksum: String,
    #[serde(borrow)]
    data: Cow<'a, str>,
}

/// Takes a template, or what one of the lab's methods has trained.
pub fn write(content: &impl Serialize, follows_shipped: bool) -> String {
    let mut file = File {
        version: VERSION,
        scorer: SCORER,
        population: if follows_shipped { SHIPPED } else { "" }.into(),
        checksum: String::new(),
        data: packed::to_text(content).into(),
    };
    file.checksum = file.digest();
    let text = toml::to_string(&file).expect("strings and numbers are valid TOML");
    single_quoted(&text)
}

pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, TemplateError> {
    if text.len() > MOST_BYTES {
        return Err(TemplateError::TooLarge);
    }
    let file: File = from_toml(text).map_err(|_| TemplateError::Damaged)?;
    if file.version > VERSION {
        return Err(TemplateError::Version(file.version));
    }
    if file.version != VERSION || file.checksum != file.digest() {
        return Err(TemplateError::Damaged);
    }
    if file.scorer != SCORER || !(file.population.is_empty() || file.population == SHIPPED) {
        return Err(TemplateError::Outdated);
    }
    packed::from_text(&file.data).ok_or(TemplateError::Damaged)
}

impl File<'_> {
    fn digest(&self) -> String {
        let hash = Sha256::new_with_prefix(format!("{} {} ", self.scorer, self.population));
        hex::encode(hash.chain_update(&*self.data).finalize())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pointer::Population;
    use crate::signals::Statistics;

    #[test]
    fn the_digest_is_that_of_the_shipped_statistics() {
        let hash = Sha256::new_with_prefix(Population::shipped_text());
        let digest = hash.chain_update(Statistics::shipped_text()).finalize();
        assert_eq!(hex::encode(&digest[..8]), SHIPPED);
    }
}
