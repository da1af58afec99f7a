//! The check for replays, which a likeness to the owner cannot rule out.
//!
//! Generated motion needs none: the scorer rejects it, as docs/research/forgery.md shows.

mod course;
mod fingerprint;
mod known;

pub use self::fingerprint::Fingerprint;
pub use self::known::Known;
