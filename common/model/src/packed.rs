//! A long list inside a TOML file: one Base64 string of postcard, which loads far faster than an
//! array. For `#[serde(with = "packed")]`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn to_text(value: &impl Serialize) -> String {
    BASE64_STANDARD.encode(to_bytes(value))
}

/// `None` if the text is damaged. Bytes after the value are passed over.
pub fn from_text<T: DeserializeOwned>(text: &str) -> Option<T> {
    postcard::from_bytes(&decode(text)?).ok()
}

pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&to_text(value))
}

pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<T, D::Error> {
    read(from, from_text)
}

/// The same with a CRC-32 after the bytes, for a file that has no checksum of its own.
pub mod checked {
    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        let bytes = to_bytes(value);
        let sum = crc32fast::hash(&bytes).to_le_bytes();
        to.serialize_str(&BASE64_STANDARD.encode([&bytes[..], &sum].concat()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        from: D,
    ) -> Result<T, D::Error> {
        read(from, |text| {
            let bytes = decode(text)?;
            let (body, sum) = bytes.split_last_chunk()?;
            (crc32fast::hash(body).to_le_bytes() == *sum).then_some(())?;
            let (value, rest) = postcard::take_from_bytes(body).ok()?;
            rest.is_empty().then_some(value)
        })
    }
}

fn decode(text: &str) -> Option<Vec<u8>> {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    let engine = base64::engine::Simd::standard(*BASE64_STANDARD.config());
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let engine = BASE64_STANDARD;
    engine.decode(text).ok()
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("lists of numbers can be written")
}

fn read<'de, D: Deserializer<'de>, T>(
    from: D,
    unpack: fn(&str) -> Option<T>,
) -> Result<T, D::Error> {
    let text = String::deserialize(from)?;
    unpack(&text).ok_or_else(|| D::Error::custom("the numbers are damaged"))
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use crate::text::from_toml;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct File {
        #[serde(with = "super")]
        plain: Vec<u16>,
        #[serde(with = "super::checked")]
        checked: Vec<u16>,
    }

    #[test]
    fn the_stored_text_is_fixed_and_a_checksum_finds_damage() {
        let text = "plain = \"AgGsAg==\"\nchecked = \"AgGsAmnvM2Y=\"\n";
        let file = File {
            plain: vec![1, 300],
            checked: vec![1, 300],
        };
        assert_eq!(toml::to_string(&file).unwrap(), text);
        assert_eq!(from_toml(text), Ok(file));
        assert!(from_toml::<File>(&text.replace("checked = \"AgG", "checked = \"AgK")).is_err());
    }
}
