//! Telling the errors that cost one entry from those that cost a whole collection.

use std::io;
use std::sync::Arc;

use crate::{Error, ErrorKind};

impl Error {
    /// The error for a failed read of an archive's plaintext.
    pub(crate) fn reading_archive(error: io::Error) -> Self {
        let error = Self::reading(error);
        if error.kind() == ErrorKind::BadFile { Self::Damaged(Arc::new(error)) } else { error }
    }

    /// The error for a failure to open or read one entry's own file.
    pub(crate) fn unreadable(error: io::Error) -> Self {
        Self::Unreadable(Box::new(Self::reading(error)))
    }

    pub(crate) fn cut_inside_member(offset: u64) -> Self {
        Self::MalformedTar { offset, cause: "it stops inside a member" }
    }

    /// The same error again, if it is a fault in the archive, which would be met again.
    pub(crate) fn repeated(&self) -> Option<Self> {
        match *self {
            Self::Damaged(ref damage) => Some(Self::Damaged(Arc::clone(damage))),
            Self::MalformedTar { offset, cause } => Some(Self::MalformedTar { offset, cause }),
            Self::IndexDisagrees => Some(Self::IndexDisagrees),
            _ => None,
        }
    }

    /// Whether this spoils one stretch of an archive, so that the rest is still worth reading.
    pub(crate) fn is_local_damage(&self) -> bool {
        matches!(self, Self::Damaged(_) | Self::MalformedTar { .. })
    }

    /// Whether the other entries can still be restored after one has met this.
    pub(crate) fn costs_one_entry(&self) -> bool {
        self.kind() == ErrorKind::BadFile
            || matches!(self, Self::Unreadable(_) | Self::Refused(_) | Self::Write(_))
    }
}
