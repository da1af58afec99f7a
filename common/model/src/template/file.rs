//! The stored template: TOML around one packed string, since parsing numbers would slow login.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::packed;
use crate::text::from_toml;

/// An ordinary template takes about 200 KiB. One stored byte can unpack to 60 in memory.
pub const MOST_BYTES: usize = 8 << 20;

/// Version 1 differs only in its checksum.
const VERSION: u32 = 2;
/// Raise it with any change to what a template holds, or to how its numbers are used.
const SCORER: u32 = 7;
/// The digest of the shipped statistics, written out so that no login has to compute it.
const SHIPPED: &str = "18e7d2f1ff909197";

/// Starts the last line, whose long string a TOML parser would check byte by byte. The checksum
/// does that much faster.
const DATA: &str = "data = ";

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
struct Head {
    version: u32,
    scorer: u32,
    /// The digest of the shipped statistics, or empty if others were used.
    population: String,
    checksum: String,
}

/// Takes a template, or what one of the lab's methods has trained.
pub fn write(content: &impl Serialize, follows_shipped: bool) -> String {
    let data = packed::to_text(content);
    let mut head = Head {
        version: VERSION,
        scorer: SCORER,
        population: if follows_shipped { SHIPPED } else { "" }.into(),
        checksum: String::new(),
    };
    head.checksum = head.digest(&data);
    let head = toml::to_string(&head).expect("strings and numbers are valid TOML");
    format!("{head}{DATA}'{data}'\n")
}

pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, TemplateError> {
    if text.len() > MOST_BYTES {
        return Err(TemplateError::TooLarge);
    }
    let (head, data) = text.split_once(DATA).ok_or(TemplateError::Damaged)?;
    let data = data.trim().trim_matches(['\'', '"']);
    let head: Head = from_toml(head).map_err(|_| TemplateError::Damaged)?;
    if head.version > VERSION {
        return Err(TemplateError::Version(head.version));
    }
    if head.version == 0 || head.checksum != head.digest(data) {
        return Err(TemplateError::Damaged);
    }
    if head.scorer != SCORER || !(head.population.is_empty() || head.population == SHIPPED) {
        return Err(TemplateError::Outdated);
    }
    packed::from_text(data).ok_or(TemplateError::Damaged)
}

impl Head {
    fn digest(&self, data: &str) -> String {
        let head = format!("{} {} ", self.scorer, self.population);
        if self.version == 1 {
            return hex::encode(Sha256::new_with_prefix(head).chain_update(data).finalize());
        }
        // Only root can write the file, so the checksum has to notice damage and not forgery.
        let mut sum = crc32fast::Hasher::new_with_initial(crc32fast::hash(head.as_bytes()));
        sum.update(data.as_bytes());
        format!("{:08x}", sum.finalize())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_versions_open_with_either_kind_of_quotes_and_line_ends() {
        let sha256 = hex::encode(Sha256::digest(format!("{SCORER}  AgcJ")));
        let first = format!("version = 1\nscorer = {SCORER}\npopulation = ''\n");
        let first = format!("{first}checksum = '{sha256}'\ndata = 'AgcJ'\n");
        for text in [first, write(&vec![7_u8, 9], false)] {
            for text in [text.replace('\'', "\""), text.replace('\n', "\r\n"), text] {
                assert_eq!(read(&text), Ok(vec![7_u8, 9]), "{text}");
                let damaged = read::<Vec<u8>>(&text.replace("AgcJ", "AgcK"));
                assert_eq!(damaged, Err(TemplateError::Damaged));
            }
        }
    }

    #[test]
    fn the_checksum_of_version_2_stays_the_usual_crc_32() {
        let text = "version = 2\nscorer = 0\npopulation = ''\nchecksum = '458b2209'\ndata = 'AgcJ'";
        assert_eq!(read::<Vec<u8>>(text), Err(TemplateError::Outdated));
    }

    #[test]
    fn the_digest_is_that_of_the_shipped_statistics() {
        let hash = Sha256::new_with_prefix(include_str!("../pointer/population.toml"));
        let digest = hash
            .chain_update(include_str!("../signals/statistics.toml"))
            .finalize();
        assert_eq!(hex::encode(&digest[..8]), SHIPPED);
    }
}
