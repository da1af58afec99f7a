//! The movements of the latest logins, which must not come again.

use mousedyn_model::packed;
use mousedyn_model::replay::Fingerprint;
use serde::{Deserialize, Serialize};

/// About a hundred short logins, or half that with gaze.
const MOST_JUDGED: usize = 1000;
const MOST_ABANDONED: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    #[serde(rename = "movements", with = "packed")]
    judged: Vec<Fingerprint>,
    /// Kept apart, because giving up early costs no try and could otherwise push out the rest.
    #[serde(default, with = "packed")]
    abandoned: Vec<Fingerprint>,
}

impl Seen {
    pub fn all(&self) -> Vec<Fingerprint> {
        [&self.judged[..], &self.abandoned].concat()
    }

    pub fn add(&mut self, made: &[Fingerprint], is_judged: bool) {
        match is_judged {
            true => remember(&mut self.judged, made),
            false => keep_latest(&mut self.abandoned, made, MOST_ABANDONED),
        }
    }
}

pub(crate) fn remember(judged: &mut Vec<Fingerprint>, made: &[Fingerprint]) {
    keep_latest(judged, made, MOST_JUDGED);
}

fn keep_latest(list: &mut Vec<Fingerprint>, made: &[Fingerprint], most: usize) {
    list.extend_from_slice(made);
    list.drain(..list.len().saturating_sub(most));
}
