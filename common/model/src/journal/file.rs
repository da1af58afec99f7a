//! The stored enrollment: TOML with one string for each round and each login.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use super::signals::PackedLook;
use super::{Journal, MOST_LOGINS};
use crate::gaze::Look;
use crate::movement::{Click, Movement, Point, Sample};
use crate::packed::{from_text, to_text};

/// An ordinary enrollment with all its logins takes under half a MiB.
pub const MOST_BYTES: usize = 32 << 20;

const VERSION: u32 = 1;
/// Whole numbers are stored: microseconds, and hundredths of a pixel.
const UNITS: [f64; 3] = [1e6, 100.0, 100.0];

/// Messages never quote the file, which holds a person's traces.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum JournalError {
    #[error("the enrollment is larger than the limit of {} MiB; enroll again", MOST_BYTES >> 20)]
    TooLarge,
    #[error(
        "the enrollment has version {0}, and this release reads {VERSION}; upgrade, or enroll again"
    )]
    Version(u32),
    #[error("the enrollment is damaged; enroll again")]
    Damaged,
}

#[derive(Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
struct File {
    version: u32,
    #[serde(default)]
    checksum: String,
    #[serde(default)]
    learned: u32,
    #[serde(default)]
    rounds: Vec<String>,
    #[serde(default)]
    logins: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    typings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    looks: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    clicks: Vec<String>,
}

/// Each sample is the step from the one before, which postcard writes in few bytes.
#[derive(Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
struct Packed {
    is_double: bool,
    target: Option<(f64, f64)>,
    width: Option<f64>,
    path: Vec<[i64; 3]>,
    presses: Vec<[i64; 3]>,
    releases: Vec<[i64; 3]>,
}

impl Journal {
    /// Keeps times to the microsecond and positions to a hundredth of a pixel.
    pub fn to_toml(&self) -> Zeroizing<String> {
        let mut file = File {
            version: VERSION,
            checksum: String::new(),
            learned: self.learned.try_into().unwrap_or(u32::MAX),
            rounds: self.rounds.iter().map(|round| encode(round)).collect(),
            logins: self.logins.iter().map(|login| encode(login)).collect(),
            typings: self.typings.iter().map(to_text).collect(),
            looks: self.looks.iter().map(|round| encode_looks(round)).collect(),
            clicks: self.clicks.iter().map(|clicks| encode(clicks)).collect(),
        };
        file.checksum = file.digest();
        Zeroizing::new(toml::to_string_pretty(&file).expect("strings and numbers are valid TOML"))
    }

    pub fn from_toml(text: &str) -> Result<Self, JournalError> {
        if text.len() > MOST_BYTES {
            return Err(JournalError::TooLarge);
        }
        let file: File = crate::text::from_toml(text).map_err(|_| JournalError::Damaged)?;
        if file.version != VERSION {
            return Err(JournalError::Version(file.version));
        }
        if file.checksum != file.digest() || file.logins.len() > MOST_LOGINS {
            return Err(JournalError::Damaged);
        }
        Ok(Self {
            rounds: decode_all(&file.rounds, decode)?,
            logins: decode_all(&file.logins, decode)?,
            typings: decode_all(&file.typings, from_text)?,
            looks: decode_all(&file.looks, decode_looks)?,
            clicks: decode_all(&file.clicks, decode)?,
            learned: file.learned as usize,
        })
    }
}

impl File {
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
        hex::encode(hash.finalize())
    }
}

fn encode(movements: &[Movement]) -> String {
    let packed: Vec<_> = movements.iter().filter_map(pack).collect();
    to_text(&packed)
}

fn decode(text: &str) -> Option<Vec<Movement>> {
    let packed: Vec<Packed> = from_text(text)?;
    Some(packed.iter().map(unpack).collect())
}

fn encode_looks(looks: &[Look]) -> String {
    to_text(&looks.iter().map(PackedLook::of).collect::<Vec<_>>())
}

fn decode_looks(text: &str) -> Option<Vec<Look>> {
    let packed: Vec<PackedLook> = from_text(text)?;
    Some(packed.iter().map(PackedLook::look).collect())
}

fn decode_all<T>(texts: &[String], decode: fn(&str) -> Option<T>) -> Result<Vec<T>, JournalError> {
    let all: Option<_> = texts.iter().map(|text| decode(text)).collect();
    all.ok_or(JournalError::Damaged)
}

/// `None` for a movement that is not finite: rounding would pass it off as a sound one.
fn pack(movement: &Movement) -> Option<Packed> {
    let steps = |samples: &[Sample]| {
        let mut last = [0_i64; 3];
        let step = |sample: &Sample| {
            let values = [sample.time, sample.at.x, sample.at.y];
            values.iter().all(|value| value.is_finite()).then(|| {
                let whole = [0, 1, 2].map(|k| (values[k] * UNITS[k]).round() as i64);
                let before = std::mem::replace(&mut last, whole);
                [0, 1, 2].map(|k| whole[k].wrapping_sub(before[k]))
            })
        };
        samples.iter().map(step).collect::<Option<Vec<_>>>()
    };
    Some(Packed {
        is_double: movement.click == Click::Double,
        target: movement.target.map(|centre| (centre.x, centre.y)),
        width: movement.width,
        path: steps(&movement.path)?,
        presses: steps(&movement.presses)?,
        releases: steps(&movement.releases)?,
    })
}

fn unpack(packed: &Packed) -> Movement {
    let samples = |steps: &[[i64; 3]]| {
        let mut whole = [0_i64; 3];
        let sample = |step: &[i64; 3]| {
            whole = [0, 1, 2].map(|k| whole[k].wrapping_add(step[k]));
            let [time, x, y] = [0, 1, 2].map(|k| whole[k] as f64 / UNITS[k]);
            Sample {
                time,
                at: Point::new(x, y),
            }
        };
        steps.iter().map(sample).collect()
    };
    Movement {
        click: if packed.is_double {
            Click::Double
        } else {
            Click::Single
        },
        target: packed.target.map(|(x, y)| Point::new(x, y)),
        width: packed.width,
        path: samples(&packed.path),
        presses: samples(&packed.presses),
        releases: samples(&packed.releases),
    }
}
