//! How a person types. Which key it was is forgotten at once, all but its class.

mod class;
mod totals;
mod typist;

pub use self::class::KeyClass;
pub use self::totals::Totals;
pub use self::typist::{Keystroke, Typed, Typist};
