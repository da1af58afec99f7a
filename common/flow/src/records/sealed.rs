//! The movements along a secret path, encrypted with a key that Argon2id derives from the path.
//!
//! Movements show where they went, and so does a template of them. Sealed, they give away no
//! more than a hash would, and a later release can still train from them.

use argon2::{Algorithm, Argon2, Params, Version};
use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit};
use mousedyn_model::journal::Journal;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::secret::Path;
use mousedyn_model::{packed, text};
use rand::{CryptoRng, RngExt};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::additions::Additions;

/// OWASP's choice. It takes well under a second on the slowest machine.
const MEMORY_KIB: u32 = 19 << 10;
const PASSES: u32 = 2;
/// The content is padded to whole blocks, so that its size says little of the path's length.
const BLOCK: usize = 256 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Sealed {
    /// Whether typing and gaze are in it, which login must know before it has the path.
    has_typing: bool,
    has_gaze: bool,
    salt: [u8; 16],
    nonce: [u8; 24],
    bytes: Vec<u8>,
}

pub struct PathKey {
    salt: [u8; 16],
    bytes: Zeroizing<[u8; 32]>,
}

#[derive(Serialize, Deserialize)]
pub struct Content {
    #[serde(rename = "movements", with = "embedded")]
    pub journal: Box<Journal>,
    /// The movements of the latest logins, which must not come again.
    #[serde(with = "packed")]
    pub seen: Vec<Fingerprint>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Names the cost too: another cost is another name.
    kdf: String,
    typing: bool,
    gaze: bool,
    /// The salt, the nonce, and what XChaCha20-Poly1305 made.
    sealed: String,
    /// Tells a damaged file from a wrong path.
    sha256: String,
}

impl PathKey {
    pub fn new(path: &Path, rng: &mut impl CryptoRng) -> Self {
        Self::derive(path, rng.random())
    }

    fn derive(path: &Path, salt: [u8; 16]) -> Self {
        let cost = Params::new(MEMORY_KIB, PASSES, 1, None).expect("a valid cost");
        let mut bytes = Zeroizing::new([0; 32]);
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, cost);
        let derived = argon2.hash_password_into(path.as_bytes(), &salt, &mut *bytes);
        derived.expect("memory for Argon2id");
        Self { salt, bytes }
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new((&*self.bytes).into())
    }
}

impl std::fmt::Debug for PathKey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("PathKey")
    }
}

impl Sealed {
    pub fn new(content: &Content, key: &PathKey, rng: &mut impl CryptoRng) -> Self {
        let mut text = toml::to_string(content).expect("two strings");
        let padding = "\n".repeat(text.len().next_multiple_of(BLOCK) - text.len());
        text.push_str(&padding);
        let nonce: [u8; 24] = rng.random();
        let bytes = key.cipher().encrypt(&nonce.into(), text.as_bytes());
        Self {
            has_typing: !content.journal.typings().is_empty(),
            has_gaze: !content.journal.looks().is_empty(),
            salt: key.salt,
            nonce,
            bytes: bytes.expect("far below the cipher's limit"),
        }
    }

    /// Takes as long for a wrong path as for the right one.
    pub fn key(&self, path: &Path) -> PathKey {
        PathKey::derive(path, self.salt)
    }

    /// `None` for the key of a wrong path.
    pub fn open(&self, key: &PathKey) -> Option<Content> {
        let text = key
            .cipher()
            .decrypt(&self.nonce.into(), self.bytes.as_slice());
        let text = text.ok()?;
        text::from_toml(str::from_utf8(&text).ok()?.trim_end()).ok()
    }

    pub fn additions(&self) -> Additions {
        Additions {
            secret: true,
            typing: self.has_typing,
            gaze: self.has_gaze,
        }
    }
}

impl From<Sealed> for Stored {
    fn from(sealed: Sealed) -> Self {
        let bytes = [&sealed.salt[..], &sealed.nonce, &sealed.bytes].concat();
        Self {
            kdf: kdf(),
            typing: sealed.has_typing,
            gaze: sealed.has_gaze,
            sha256: hex::encode(Sha256::digest(&bytes)),
            sealed: BASE64.encode(bytes),
        }
    }
}

impl TryFrom<Stored> for Sealed {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let bytes = BASE64.decode(&stored.sealed).unwrap_or_default();
        let is_whole = stored.kdf == kdf() && stored.sha256 == hex::encode(Sha256::digest(&bytes));
        let parts = bytes.split_first_chunk().filter(|_| is_whole);
        let (salt, rest) = parts.ok_or("damaged")?;
        let (nonce, bytes) = rest.split_first_chunk().ok_or("damaged")?;
        Ok(Self {
            has_typing: stored.typing,
            has_gaze: stored.gaze,
            salt: *salt,
            nonce: *nonce,
            bytes: bytes.to_vec(),
        })
    }
}

/// A journal inside another file, as a string, since it has a format and a version of its own.
pub(super) mod embedded {
    use mousedyn_model::journal::Journal;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(journal: &Journal, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&journal.to_toml())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Box<Journal>, D::Error> {
        let journal = Journal::from_toml(&String::deserialize(from)?);
        journal.map(Box::new).map_err(D::Error::custom)
    }
}

fn kdf() -> String {
    format!("argon2id m={MEMORY_KIB} t={PASSES} p=1")
}
