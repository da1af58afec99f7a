//! What can go wrong with a file. No error quotes what the store holds.

use std::io;
use std::io::ErrorKind::{NotFound, PermissionDenied};
use std::path::{Path, PathBuf};

use mousedyn_flow::store::{Cause, Fault};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is missing")]
    Missing(PathBuf),
    #[error("{path} is not trusted: {rule}")]
    Untrusted { path: PathBuf, rule: Rule },
    #[error("{path} cannot be used: {why}")]
    Invalid { path: PathBuf, why: String },
    #[error("cannot {action} {path}: {cause}")]
    System {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rule {
    #[error("it is a symbolic link; put the real thing in its place")]
    Link,
    #[error("it is not a {0}")]
    Type(&'static str),
    #[error("it belongs to uid {0}; run `chown root` on it")]
    Owner(u32),
    #[error("its mode is {found:o}; run `chmod {wanted:o}` on it")]
    Mode { found: u32, wanted: u32 },
}

impl Error {
    pub(crate) fn invalid(path: &Path, why: impl ToString) -> Self {
        Self::Invalid {
            path: path.to_owned(),
            why: why.to_string(),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let cause = match &error {
            Error::Missing(_) | Error::Invalid { .. } => Cause::Damaged,
            Error::Untrusted { .. } => Cause::Untrusted,
            Error::System { cause, .. } if cause.kind() == PermissionDenied => Cause::Denied,
            Error::System { .. } => Cause::Disk,
        };
        let text = error.to_string();
        Self { cause, text }
    }
}

/// For `map_err`: says what could not be done, and to which file.
pub(crate) fn cannot<'a, E: Into<io::Error>>(
    action: &'static str,
    path: &'a Path,
) -> impl Fn(E) -> Error + 'a {
    move |cause| {
        let (path, cause) = (path.to_owned(), cause.into());
        match cause.kind() {
            NotFound => Error::Missing(path),
            _ => Error::System {
                action,
                path,
                cause,
            },
        }
    }
}

/// Turns a missing file, and no other error, into `None`.
pub(crate) fn if_present<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Missing(_)) => Ok(None),
        other => other.map(Some),
    }
}
