//! Settings, and each user's files.

#![forbid(unsafe_code)]

pub mod additions;
pub mod arguments;
pub mod codes;
mod error;
pub mod folder;
pub mod format;
pub mod history;
pub mod profile;
pub mod sealed;
pub mod settings;
mod store;
pub mod tries;
pub mod trust;
mod user;

pub use self::error::{Error, Rule};
pub use self::store::{PATH, Store, folder_name};
pub use self::user::User;
