//! Large tables of numbers inside a TOML file, as one string with a checksum.
//! For `#[serde(with = "packed")]`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    let mut bytes = postcard::to_stdvec(value).map_err(S::Error::custom)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    to.serialize_str(&BASE64_STANDARD.encode(bytes))
}

pub fn deserialize<'a, T: DeserializeOwned, D: Deserializer<'a>>(from: D) -> Result<T, D::Error> {
    let bytes = BASE64_STANDARD.decode(String::deserialize(from)?);
    let bytes = bytes.map_err(D::Error::custom)?;
    let is_whole = |(body, sum): &(&[u8], &[u8; 4])| crc32fast::hash(body).to_le_bytes() == **sum;
    let body = bytes.split_last_chunk().filter(is_whole);
    match body.map(|(body, _)| postcard::take_from_bytes(body)) {
        Some(Ok((value, []))) => Ok(value),
        _ => Err(D::Error::custom("the numbers are damaged")),
    }
}
