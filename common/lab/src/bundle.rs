//! The file that `mousedyn train` writes: a recognizer with the journal that it was trained on, so
//! that a release with another scorer can train it again.

use mousedyn_model::journal::{self, Journal, JournalError};
use mousedyn_model::template::{self, TemplateError};
use mousedyn_model::text::from_toml;
use serde::{Deserialize, Serialize};

use crate::method::Method;
use crate::recognizer::Recognizer;
use crate::refusal::Refusal;

const VERSION: u32 = 1;
const MOST_BYTES: usize = template::MOST_BYTES + journal::MOST_BYTES;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Bundle {
    version: u32,
    method: Method,
    template: String,
    #[serde(rename = "enrollment")]
    journal: String,
}

/// `follows_shipped` says that it was trained with the shipped statistics.
pub fn write(
    recognizer: &Recognizer,
    journal: &Journal,
    follows_shipped: bool,
) -> Result<String, Refusal> {
    let bundle = Bundle {
        version: VERSION,
        method: recognizer.method(),
        template: template::file::write(recognizer, follows_shipped),
        journal: journal.to_toml(),
    };
    let fits =
        bundle.template.len() <= template::MOST_BYTES && bundle.journal.len() < journal::MOST_BYTES;
    let text = fits.then(|| toml::to_string(&bundle).expect("strings and numbers are valid TOML"));
    text.ok_or(Refusal::TooLarge)
}

/// Retrains a recognizer that another release made.
pub fn read(text: &str) -> Result<Recognizer, TemplateError> {
    if text.len() > MOST_BYTES {
        return Err(TemplateError::TooLarge);
    }
    let bundle: Bundle = from_toml(text).map_err(|_| TemplateError::Damaged)?;
    if bundle.version != VERSION {
        return Err(TemplateError::Version(bundle.version));
    }
    // A journal that is too large to unpack matters only if retraining needs it.
    let journal = || Journal::from_toml(&bundle.journal);
    if journal().is_err_and(|error| error != JournalError::TooLarge) {
        return Err(TemplateError::Damaged);
    }
    match template::file::read(&bundle.template) {
        Err(TemplateError::Outdated) => journal()
            .ok()
            .and_then(|journal| Recognizer::train(bundle.method, &journal, None, None).ok())
            .ok_or(TemplateError::Outdated),
        read => read,
    }
}
