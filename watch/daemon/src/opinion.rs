//! What the comparison of some pointing or typing with the owner's comes to.

use std::fmt;

pub struct Opinion {
    /// Above zero for the owner.
    pub score: f64,
    /// Features by name, and by how many of the owner's standard deviations each is off.
    pub departures: Vec<(String, f64)>,
}

/// Such as "unlike the owner (-0.62): click hold higher, turning lower, top speed lower".
impl fmt::Display for Opinion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = self.score;
        if score > 0.0 {
            return write!(formatter, "like the owner ({score:+.2})");
        }
        let mut furthest = Vec::from_iter(&self.departures);
        furthest.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let reason = |(name, by): &(String, f64)| {
            format!("{name} {}", if *by > 0.0 { "higher" } else { "lower" })
        };
        let reasons = Vec::from_iter(furthest.into_iter().take(3).map(reason)).join(", ");
        write!(formatter, "unlike the owner ({score:+.2}): {reasons}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_doubt_is_explained_and_by_the_three_features_furthest_off() {
        let features = [("a", 0.1), ("b", -3.0), ("c", 1.0), ("d", 2.0)];
        let told = |score| {
            let departures = features.map(|(name, by)| (name.into(), by)).into();
            Opinion { score, departures }.to_string()
        };
        assert_eq!(told(0.5), "like the owner (+0.50)");
        assert_eq!(
            told(-0.5),
            "unlike the owner (-0.50): b lower, d higher, c higher"
        );
    }
}
