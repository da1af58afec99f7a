//! What is kept about a user, and the rules by which each record changes.

pub mod additions;
pub mod codes;
pub mod enrollment;
pub mod fit;
pub mod history;
pub mod lineage;
pub mod removals;
pub mod sealed;
pub mod seen;
pub mod slot;
pub mod tries;
