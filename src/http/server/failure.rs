//! What a client may be told about an error.

use std::io;

use crate::{Error, ErrorKind};

/// An error in words that are meant for a page. It travels inside an [`io::Error`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Failure {
    pub cause: String,
    /// What to do about it. Commands are between backquotes.
    pub hint: Option<String>,
}

impl Failure {
    /// The words for any error. Those of a caller's own errors may be private, and are left out.
    pub(super) fn of(error: &io::Error) -> Self {
        let inner = error.get_ref();
        if let Some(failure) = inner.and_then(|inner| inner.downcast_ref::<Self>()) {
            return failure.clone();
        }
        let cause = match inner.and_then(|inner| inner.downcast_ref::<Error>()) {
            Some(error) if error.kind() != ErrorKind::Failed => error.to_string(),
            _ if error.kind() == io::ErrorKind::NotFound => {
                "It may have been moved, renamed or removed.".into()
            }
            _ => "The server's own messages say why.".into(),
        };
        Self { cause, hint: None }
    }
}
