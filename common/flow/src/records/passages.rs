//! How each door has fared in a trial period, so that none shuts its owner out once it enforces.

use serde::{Deserialize, Serialize};

const MOST_DOORS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Passages(Vec<Passage>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub service: String,
    /// The times that the task was done there, whatever its verdict.
    pub worked: u32,
    /// The times that enforcement would have refused, or asked for a code, without a verdict.
    pub blocked: u32,
    /// The reason for the latest of those.
    pub why: Option<String>,
}

impl Passages {
    pub fn all(&self) -> &[Passage] {
        &self.0
    }

    /// With no obstacle, the task has worked.
    pub fn add(&mut self, service: &str, obstacle: Option<String>) {
        let known = self.0.iter().position(|door| door.service == service);
        let mut door = known.map(|index| self.0.remove(index)).unwrap_or_default();
        door.service = service.to_owned();
        match obstacle {
            None => door.worked = door.worked.saturating_add(1),
            why => (door.blocked, door.why) = (door.blocked.saturating_add(1), why),
        }
        self.0.push(door);
        self.0.drain(..self.0.len().saturating_sub(MOST_DOORS));
    }
}
