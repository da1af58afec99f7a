//! What the tests from outside share.

pub mod guest;
pub mod mirror;
pub mod order;
pub mod people;
pub mod worker;

use std::path::{Path, PathBuf};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("the workspace")
}

/// A file of the build under test, which `make test` puts in target/tested.
pub fn built(name: &str) -> PathBuf {
    let path = folder("MOUSEDYN_BUILD", "target/tested").join(name);
    assert!(
        path.exists(),
        "{} is missing; run `make test`",
        path.display()
    );
    path
}

fn folder(variable: &str, usual: &str) -> PathBuf {
    repository().join(std::env::var_os(variable).unwrap_or(usual.into()))
}
