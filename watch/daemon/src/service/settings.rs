//! /etc/security/mousedyn-watch.toml

use anyhow::{Context, anyhow, ensure};
use mousedyn_model::template::Strictness;
use mousedyn_model::text::{from_settings, plain};
use mousedyn_store::{format, settings};
use mousedyn_system::account;
use serde::Deserialize;

const PATH: &str = "/etc/security/mousedyn-watch.toml";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Users, groups after `@`, or `*`.
    pub users: Vec<String>,
    /// Without it, running out of trust is only logged.
    pub lock: bool,
    pub strictness: Strictness,
}

/// Marks an error that starting again would not cure.
#[derive(Debug, thiserror::Error)]
#[error("bad settings")]
pub struct BadSettings;

impl Settings {
    pub fn load() -> anyhow::Result<Self> {
        Self::read().context(BadSettings)
    }

    /// A warning for each name in `users` that stands for nobody. A directory may know it later.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        self.users.iter().filter_map(|name| {
            let fault = match account::is_known(name) {
                Ok(true) => return None,
                Ok(false) => "there is no such user or group".to_owned(),
                Err(error) => error.to_string(),
            };
            Some(format!("`users` names {name}, but {fault}"))
        })
    }

    fn read() -> anyhow::Result<Self> {
        let settings = Self::parse(&settings::read(PATH.as_ref())?)?;
        ensure!(
            !settings.users.is_empty(),
            "there is nobody to watch; set `users` in {PATH}"
        );
        Ok(settings)
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        from_settings(text).map_err(|error| {
            let (line, fault) = (format::line(text, &error), plain(error.message().trim()));
            anyhow!("{PATH}, line {line}: {fault}; see mousedyn-watch(8)")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_file_shows_the_defaults_which_turn_nothing_on() {
        let shipped = include_str!("../../../../etc/watch/mousedyn-watch.toml");
        let shown = shipped
            .replace("\n#users", "\nusers")
            .replace("\n#lock", "\nlock");
        let shown = Settings::parse(&shown.replace("\n#strictness", "\nstrictness")).unwrap();
        assert_eq!(shown, Settings::parse(shipped).unwrap());
        assert!(shown.users.is_empty() && !shown.lock);
    }

    #[test]
    fn a_value_is_taken_in_any_letter_case() {
        let settings = Settings::parse("lock = True\nstrictness = 'STRICT'").unwrap();
        assert!(settings.lock && settings.strictness == Strictness::Strict);
    }

    #[test]
    fn a_misspelt_setting_is_refused_with_its_line() {
        let error = Settings::parse("users = []\nlocks = true").unwrap_err();
        assert!(error.to_string().contains("line 2: unknown field `locks`"));
    }
}
