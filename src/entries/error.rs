//! What can go wrong with a collection, or with one of its entries.

use std::io;
use std::sync::Arc;

use crate::ErrorKind;

/// A result whose error is a collection's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an archive or another tree, or one entry of it, can't be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The plaintext couldn't be read, for some reason other than damage.
    #[error(transparent)]
    Read(crate::Error),

    /// The plaintext is damaged here. All the members that one stretch touches share its error.
    #[error(transparent)]
    Damaged(Arc<crate::Error>),

    /// One entry's own file couldn't be opened or read, which says nothing about the others.
    #[error(transparent)]
    Unreadable(crate::Error),

    /// The plaintext is not a tar.
    #[error("not an archive: what it holds is not a tar")]
    NotTar,

    /// The plaintext is compressed, in the format of this program.
    #[error("what it holds is compressed with {0}, so its members can't be read alone")]
    Compressed(&'static str),

    /// The plaintext is authentic, but the tar in it isn't well formed.
    #[error("the tar is damaged at byte {offset}: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// Where in the plaintext.
        offset: u64,
        /// What is wrong there.
        cause: &'static str,
    },

    /// A name, a header or the index is over its limit.
    #[error("{0}")]
    Limit(&'static str),

    /// A member's own header is not what the index says it is.
    #[error("the archive's index disagrees with the member's own header")]
    IndexDisagrees,

    /// A member was found by searching past damage, and no index lists it. It may be the bytes of a
    /// file that was crafted to look like a member.
    #[error("it was found by searching past damage, and no index confirms it")]
    Unconfirmed,

    /// The member is one that can't be used in this way, or that it wouldn't be safe to make.
    #[error("{0}")]
    Refused(&'static str),

    /// A member couldn't be written.
    #[error(transparent)]
    Write(io::Error),
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Read(error) | Self::Unreadable(error) => error.kind(),
            Self::Damaged(_)
            | Self::Malformed { .. }
            | Self::IndexDisagrees
            | Self::Unconfirmed => ErrorKind::BadFile,
            Self::NotTar
            | Self::Compressed(_)
            | Self::Limit(_)
            | Self::Refused(_)
            | Self::Write(_) => ErrorKind::Failed,
        }
    }

    /// The error for a failed read of the plaintext.
    pub(crate) fn reading(error: io::Error) -> Self {
        match crate::Error::reading(error) {
            error if error.kind() == ErrorKind::BadFile => Self::Damaged(Arc::new(error)),
            error => Self::Read(error),
        }
    }

    pub(crate) fn unreadable(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Unreadable(crate::Error::reading(error)))
    }

    pub(crate) fn cut_inside_member(offset: u64) -> Self {
        Self::Malformed { offset, cause: "it stops inside a member" }
    }

    /// The same error again, if it is a fault in the archive, which would be met again.
    pub(crate) fn repeated(&self) -> Option<Self> {
        match *self {
            Self::Damaged(ref damage) => Some(Self::Damaged(Arc::clone(damage))),
            Self::Malformed { offset, cause } => Some(Self::Malformed { offset, cause }),
            Self::IndexDisagrees => Some(Self::IndexDisagrees),
            _ => None,
        }
    }

    /// Whether this spoils one stretch of the archive, so that the rest is still worth reading.
    pub(crate) fn is_damage(&self) -> bool {
        matches!(self, Self::Damaged(_) | Self::Malformed { .. })
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Read(error) | Error::Unreadable(error) => error.into(),
            Error::Write(error) => error,
            _ if error.kind() == ErrorKind::BadFile => Self::new(io::ErrorKind::InvalidData, error),
            _ => Self::other(error),
        }
    }
}
