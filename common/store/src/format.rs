//! Versioned TOML, the format of every file in the store.

use std::path::Path;

use mousedyn_model::text::from_toml;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// The format of the store's own files.
pub const STORE: Format = Format {
    version: 1,
    program: "mousedyn",
};

/// The files of one program, which have one version between them.
pub struct Format {
    pub version: i64,
    pub program: &'static str,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: i64,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

impl Format {
    pub fn encode(&self, content: &impl Serialize) -> String {
        let version = self.version;
        let text = toml::to_string(&Versioned { version, content });
        text.expect("the stored types are all tables")
    }

    /// `cure` tells the administrator how to replace a damaged file.
    pub fn decode<T: DeserializeOwned>(
        &self,
        text: &str,
        path: &Path,
        cure: &str,
    ) -> Result<T, Error> {
        self.decode_part(text, 0, path, cure)
    }

    pub(crate) fn decode_part<T: DeserializeOwned>(
        &self,
        text: &str,
        lines_before: usize,
        path: &Path,
        cure: &str,
    ) -> Result<T, Error> {
        let line = lines_before
            + match from_toml::<Versioned<T>>(text) {
                Ok(file) if file.version == self.version => return Ok(file.content),
                Ok(_) => 1,
                // The parser's own message would quote the file.
                Err(error) => line(text, &error),
            };
        let why = match from_toml::<Versioned<Anything>>(text) {
            Ok(Versioned { version, .. }) if version > self.version => {
                let program = self.program;
                format!("it has format {version}, from a later release; upgrade {program}")
            }
            _ => format!("it is damaged at line {line}; {cure}"),
        };
        Err(Error::invalid(path, why))
    }
}

pub fn line(text: &str, error: &toml::de::Error) -> usize {
    let start = error.span().map_or(0, |span| span.start);
    1 + text.bytes().take(start).filter(|&b| b == b'\n').count()
}
