//! What an administrator can choose.

use mousedyn_model::template::Strictness;
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub strictness: Strictness,
    /// Seconds for which a task may be left alone.
    pub timeout: Between<1, 600>,
    pub max_tries: Between<1, 10>,
    /// For how long a match or a code spares the task at su, sudo and polkit.
    pub hold_minutes: Between<0, 480>,
    /// Whether the password alone is enough in sessions that logind knows to be remote.
    pub exempt_remote: bool,
    pub debug: bool,
    /// Whether templates follow their owners.
    pub learn: bool,
    /// Users, and groups after `@`, who are asked at login whether to enroll.
    pub offer_enrollment: Vec<String>,
    /// Those who get no session until they have.
    pub require_enrollment: Vec<String>,
    /// The name of the absolute evdev device that gives gaze. Empty for none.
    pub gaze_device: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Between<const LOW: u32, const HIGH: u32>(u32);

impl Settings {
    pub fn asks_to_enroll(&self) -> bool {
        !self.require_enrollment.is_empty() || !self.offer_enrollment.is_empty()
    }

    /// Takes the names and values from a line in pam.d.
    pub fn overridden(mut self, arguments: &[(String, String)]) -> Result<Self, String> {
        for (name, value) in arguments {
            let set = self.set(name, value);
            set.map_err(|why| format!("argument `{name}={value}`: {why}"))?;
        }
        Ok(self)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Box<dyn std::error::Error>> {
        match name {
            "debug" => self.debug = value.parse()?,
            "strictness" => self.strictness = value.parse()?,
            "timeout" => self.timeout = value.parse::<i64>()?.try_into()?,
            "max-tries" => self.max_tries = value.parse::<i64>()?.try_into()?,
            _ => Err("unknown")?,
        }
        Ok(())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            strictness: Strictness::default(),
            timeout: Between(90),
            max_tries: Between(3),
            hold_minutes: Between(15),
            exempt_remote: false,
            debug: false,
            learn: true,
            offer_enrollment: Vec::new(),
            require_enrollment: Vec::new(),
            gaze_device: String::new(),
        }
    }
}

impl<const LOW: u32, const HIGH: u32> Between<LOW, HIGH> {
    pub fn get(self) -> u32 {
        self.0
    }
}

impl<const LOW: u32, const HIGH: u32> TryFrom<i64> for Between<LOW, HIGH> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let fitting = u32::try_from(value)
            .ok()
            .filter(|n| (LOW..=HIGH).contains(n));
        let refusal = || format!("{value} is not between {LOW} and {HIGH}");
        fitting.map(Self).ok_or_else(refusal)
    }
}
