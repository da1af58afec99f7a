//! Enrollment: a warm-up, rounds until the template is tight enough, and a trial login.

pub mod codes;
pub mod rounds;
mod sequence;
pub mod warm_up;

pub use self::sequence::{Error, Plan, ROUNDS, enroll};
