//! A template in one file with its enrollment, so that it still opens in later releases.

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use super::{Method, Template, TemplateError};
use crate::journal::{self, Journal};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
#[serde(deny_unknown_fields)]
struct Bundle {
    version: u32,
    #[zeroize(skip)]
    method: Method,
    template: String,
    enrollment: String,
}

impl Template {
    /// Takes the enrollment that the template was trained on.
    pub fn to_bundle(&self, enrollment: &Journal) -> Zeroizing<String> {
        let bundle = Bundle {
            version: VERSION,
            method: self.method(),
            template: self.to_toml().to_string(),
            enrollment: enrollment.to_toml().to_string(),
        };
        Zeroizing::new(toml::to_string(&bundle).expect("strings and numbers are valid TOML"))
    }

    /// Retrains a template that another release made.
    pub fn from_bundle(text: &str) -> Result<Self, TemplateError> {
        if text.len() > super::MOST_BYTES + journal::MOST_BYTES {
            return Err(TemplateError::TooLarge);
        }
        let bundle: Bundle = crate::text::from_toml(text).map_err(|_| TemplateError::Damaged)?;
        if bundle.version != VERSION {
            return Err(TemplateError::Version(bundle.version));
        }
        let enrollment =
            Journal::from_toml(&bundle.enrollment).map_err(|_| TemplateError::Damaged)?;
        match Self::from_toml(&bundle.template) {
            Err(TemplateError::Outdated) => {
                Self::train(bundle.method, &enrollment).map_err(|_| TemplateError::Outdated)
            }
            loaded => loaded,
        }
    }
}
