//! Enrollment: a warm-up, rounds until the template is tight enough, and a trial login.
//! Also the short lesson that adds to one later.

pub mod codes;
mod error;
mod lesson;
mod plan;
pub mod rounds;
mod sequence;
pub mod warm_up;

pub use self::error::Error;
pub use self::lesson::{LESSON, teach};
pub use self::plan::{Plan, ROUNDS};
pub use self::sequence::{Enrolled, enroll};
