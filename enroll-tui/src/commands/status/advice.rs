//! What the rates of one machine say that its administrator should do.

use mousedyn_flow::records::history::History;
use mousedyn_lab::evaluate::Estimate;
use serde::Serialize;

/// The days whose logins count. A template learns, so older ones say little.
pub const DAYS: u64 = 14;
/// Fewer people or tries than these tell nothing.
const FEWEST_STRANGERS: usize = 5;
const FEWEST_TRIES: u32 = 10;
const FEWEST_OWN_TRIES: u32 = 5;
// In percent.
/// With this, about one password in nine needs a code.
const LOWEST_PASS_RATE: f64 = 80.0;
const HIGHEST_FAR: f64 = 5.0;
/// Above this, one account is weak.
pub const WEAK: f64 = 12.0;

/// Passwords whose three tries all fail, for each try that does. Measured on `other-days`, where
/// one in twelve does while one try in seven fails.
const RUNS: f64 = 7.0 / 12.0;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Passes {
    pub passed: u32,
    pub tries: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Advice {
    StillLearning,
    DoorFails,
    TooFewLogins,
    OwnersFail,
    StrangersPass,
    /// The owners get in, and there are too few of them to tell about strangers.
    EnforceUnmeasured,
    Enforce,
}

impl Passes {
    pub fn of(history: &History, now: u64) -> Self {
        let days = history.days.iter();
        let recent = days.filter(|day| now.saturating_sub(day.start) < DAYS * 86_400);
        let passes = recent.map(|day| Self {
            passed: day.passed,
            tries: day.passed.saturating_add(day.failed),
        });
        passes.fold(Self::default(), Self::and)
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            passed: self.passed.saturating_add(other.passed),
            tries: self.tries.saturating_add(other.tries),
        }
    }

    /// With Wilson's 95 % interval.
    pub fn rate(self) -> Option<Estimate> {
        const Z: f64 = 1.96;
        let (passed, tries) = (f64::from(self.passed), f64::from(self.tries));
        let spread = Z * (passed * (tries - passed) / tries + Z * Z / 4.0).sqrt();
        let bound =
            |by: f64| (100.0 * (passed + Z * Z / 2.0 + by) / (tries + Z * Z)).clamp(0.0, 100.0);
        (self.tries > 0).then(|| Estimate {
            value: 100.0 * passed / tries,
            low: bound(-spread),
            high: bound(spread),
        })
    }

    /// `None` while no try has failed, or there are too few to tell.
    pub fn passwords_for_a_code(self) -> Option<u32> {
        let misses = f64::from(self.tries - self.passed);
        let passwords = f64::from(self.tries) / (misses * RUNS);
        (misses > 0.0 && self.tries >= FEWEST_TRIES).then_some(passwords.round() as u32)
    }

    pub fn needs_teaching(self) -> bool {
        self.tries >= FEWEST_OWN_TRIES && self.is_low()
    }

    fn is_low(self) -> bool {
        self.rate()
            .is_some_and(|rate| rate.value < LOWEST_PASS_RATE)
    }
}

impl Advice {
    /// `far` is that of the strictness in use.
    pub fn new(people: &[Passes], far: Option<Estimate>, strangers: usize) -> Self {
        let all = people.iter().copied().fold(Passes::default(), Passes::and);
        match far.filter(|_| is_telling(strangers)) {
            _ if all.tries < FEWEST_TRIES => Self::TooFewLogins,
            _ if all.is_low() || people.iter().any(|one| one.needs_teaching()) => Self::OwnersFail,
            Some(far) if far.value > HIGHEST_FAR => Self::StrangersPass,
            Some(_) => Self::Enforce,
            None => Self::EnforceUnmeasured,
        }
    }

    pub fn words(self) -> String {
        match self {
            Self::StillLearning => "Keep the trial going: it has not learned enough of everyone yet.".to_owned(),
            Self::DoorFails => "Keep the trial going: a door has never worked. Mend it, or take it out with `sudo mousedyn setup --undo --service NAME`.".to_owned(),
            Self::TooFewLogins => format!(
                "Keep the trial going: it takes {FEWEST_TRIES} tries in {DAYS} days to tell how often owners get in."
            ),
            Self::OwnersFail => "Keep the trial going: owners are turned away too often. Teach those who are, and look again in a few days.".to_owned(),
            Self::StrangersPass => "Keep the trial going: strangers get in too often. Set strictness = \"strict\", or add a secret path with `enroll --secret`.".to_owned(),
            Self::EnforceUnmeasured => "Owners get in, so you can enforce it with `sudo mousedyn setup`. How often strangers would is not known here.".to_owned(),
            Self::Enforce => "Enforce it with `sudo mousedyn setup`: owners get in, and strangers seldom do.".to_owned(),
        }
    }
}

pub fn is_telling(strangers: usize) -> bool {
    strangers >= FEWEST_STRANGERS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn enforcing_is_advised_only_when_every_owner_gets_in_and_strangers_are_not_seen_to() {
        let advice = |people: &[(u32, u32)], value, strangers| {
            let people: Vec<_> = people
                .iter()
                .map(|&(passed, tries)| Passes { passed, tries })
                .collect();
            let (low, high) = (0.0, 100.0);
            Advice::new(&people, Some(Estimate { value, low, high }), strangers)
        };
        assert_eq!(advice(&[(9, 9)], 0.0, 9), Advice::TooFewLogins);
        assert_eq!(advice(&[(99, 99), (2, 6)], 0.0, 9), Advice::OwnersFail);
        assert_eq!(advice(&[(2, 4); 5], 0.0, 9), Advice::OwnersFail);
        assert_eq!(advice(&[(9, 10)], 8.0, 9), Advice::StrangersPass);
        assert_eq!(advice(&[(9, 10)], 0.0, 2), Advice::EnforceUnmeasured);
        assert_eq!(advice(&[(9, 10), (0, 1)], 2.0, 9), Advice::Enforce);
    }

    #[test]
    fn one_miss_in_seven_tries_is_a_code_for_one_password_in_twelve() {
        let of = |passed, tries| Passes { passed, tries }.passwords_for_a_code();
        assert_eq!([of(60, 70), of(70, 70), of(1, 2)], [Some(12), None, None]);
    }

    #[test]
    fn eight_of_ten_has_the_textbook_interval() {
        let rate = Passes {
            passed: 8,
            tries: 10,
        }
        .rate()
        .unwrap();
        assert_eq!([rate.low, rate.high].map(f64::round), [49.0, 94.0]);
    }
}
