//! Typing rhythm: how long each key of a fixed phrase is held, and the times between them.

mod rhythm;
mod timings;
mod typing;

pub use self::rhythm::{FEWEST_TYPINGS, Rhythm};
pub use self::typing::{Stroke, Typing};

/// What is typed at login. Common words become fluent quickly, and these use both hands.
pub const PHRASE: &str = "bring the warm cloud";
/// Typings that an enrollment asks for.
pub const ENROLLED: usize = 20;
