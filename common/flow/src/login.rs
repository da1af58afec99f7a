//! A login: first the authentication, and then what waits until the whole stack has succeeded.

mod after;
mod authenticate;
mod granting;
mod learning;
mod menu;
mod outcome;
mod request;
mod tally;
mod tries;

pub use self::outcome::{Matched, Outcome};
pub use self::request::{Asker, Door, Duty, Login, MustEnroll};
