//! The typing and gaze of simulated people, which only tests need. They say nothing of accuracy.

mod eyes;
mod recording;
mod typist;

pub use self::eyes::Looks;
pub use self::recording::recording;
pub use self::typist::Types;
