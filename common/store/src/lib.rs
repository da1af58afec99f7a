//! Settings, and each user's files.

#![forbid(unsafe_code)]

mod error;
pub mod export;
pub mod folder;
pub mod format;
pub mod grants;
mod removals;
pub mod settings;
mod store;
pub mod trust;
mod user;

pub use self::error::{Error, Rule};
pub use self::store::{PATH, Store, folder_name};
pub use self::user::{Files, User};
