//! Why a stack cannot be read or changed.

use std::io;
use std::path::PathBuf;

use crate::names::{END, FOLDER, MODULE};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path}: {error}")]
    In { path: String, error: Box<Error> },
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("it includes {0}, which is missing")]
    Missing(String),
    #[error("the files in {FOLDER} include each other without end")]
    Endless,
    #[error(
        "nothing directly follows the backslash after `{0}`, and versions of libpam differ on what that means"
    )]
    CutShort(String),
    #[error("the line `{END}` is missing; put it back after the mousedyn lines")]
    Unended,
    #[error("it is a link, so another tool manages it; change it there")]
    Link,
    #[error("it is not in UTF-8; convert it")]
    NotUtf8,
    #[error("no password module was found in this stack")]
    NoPassword,
    #[error("this stack is too unusual to change safely: {0}. See EXAMPLES in pam_mousedyn(8)")]
    Unusual(String),
    #[error("a line further up jumps over the task; move it to just above `# BEGIN mousedyn`")]
    FarExemption,
    #[error("{MODULE} was put into this stack by hand; check it with `mousedyn doctor`")]
    ByHand,
    #[error("{0}; run `mousedyn doctor`")]
    Faulty(String),
    #[error("it enforces the task, and includes a file that is on trial; end that trial first")]
    IncludesTrial,
}

impl Error {
    /// Says which file it is about. That is named as in an `include`.
    pub(crate) fn within(self, name: &str) -> Self {
        Self::In {
            path: PathBuf::from(FOLDER).join(name).display().to_string(),
            error: Box::new(self),
        }
    }
}
