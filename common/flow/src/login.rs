//! A login: first the authentication, and then what waits until the whole stack has succeeded.

mod after;
mod authenticate;
mod menu;
mod outcome;
mod request;
mod tries;

pub use self::outcome::{Matched, Outcome};
pub use self::request::{Asker, Duty, Login, MustEnroll};
