//! The words after the module's name in pam.d.

use std::path::PathBuf;

#[derive(Debug, Default)]
pub struct Arguments {
    pub is_nouserok: bool,
    pub is_audit: bool,
    pub is_after_failure: bool,
    pub conf: Option<PathBuf>,
    /// Names and values that win over the settings file. The settings check the values.
    pub settings: Vec<(String, String)>,
}

impl Arguments {
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let mut arguments = Self::default();
        for word in words {
            let added = arguments.add(word);
            added.map_err(|why| format!("argument `{word}`: {why}"))?;
        }
        Ok(arguments)
    }

    fn add(&mut self, word: &str) -> Result<(), &'static str> {
        match word.split_once('=').ok_or(word) {
            Err("nouserok") => self.is_nouserok = true,
            Err("audit") => self.is_audit = true,
            Err("after-failure") => self.is_after_failure = true,
            Err("debug") => self.settings.push((word.into(), "true".into())),
            Ok(("conf", path)) if !path.starts_with('/') => Err("the path must be absolute")?,
            Ok(("conf", path)) => self.conf = Some(path.into()),
            Ok((name @ ("strictness" | "timeout" | "max-tries"), value)) => {
                self.settings.push((name.into(), value.into()));
            }
            _ => Err("unknown; see pam_mousedyn(8)")?,
        }
        Ok(())
    }
}
