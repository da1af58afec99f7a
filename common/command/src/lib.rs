//! What `mousedyn` and `mousedyn-watch` share. It trusts the paths that it is given, so the PAM
//! module must never use it.

#![forbid(unsafe_code)]

pub mod files;
pub mod output;
pub mod recording;
