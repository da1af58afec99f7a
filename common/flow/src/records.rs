//! What is kept about a user, and the rules by which each record changes.

pub mod additions;
pub mod codes;
pub mod enrollment;
pub mod fit;
pub mod grants;
pub mod history;
pub mod learning;
pub mod lineage;
pub mod passages;
pub mod removals;
pub mod sealed;
pub mod seen;
pub mod slot;
pub mod tries;
