//! The library's one error.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. No message holds a secret.
///
/// The [`io::Read`] and [`io::Write`] types of this crate wrap it in an [`io::Error`];
/// [`io::Error::downcast`] gets it back.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input failed.
    #[error("can't read: {0}")]
    Read(io::Error),

    /// The output failed.
    #[error("can't write: {0}")]
    Write(io::Error),

    /// The input shrank or was written to while it was read, so what was read is no version of it.
    #[error("changed while it was being read")]
    Changed,

    /// The operating system gave no random bytes.
    #[error("the system's random number generator failed: {0}")]
    Random(io::Error),

    /// The back end is missing from this CPU, or failed its self-test.
    #[error("{0}")]
    Backend(String),

    /// A setting is out of range, or doesn't go with another.
    #[error("{0}")]
    Invalid(&'static str),

    /// A pattern for paths isn't well formed.
    #[error("the pattern '{pattern}' is not valid: {cause}")]
    #[non_exhaustive]
    Pattern {
        /// The pattern as it was given.
        pattern: String,
        /// What is wrong with it.
        cause: String,
    },

    /// The file's passphrase costs more than [the limit](crate::Keyring::set_max_kdf_memory).
    #[error(
        "its passphrase costs {} MiB of memory and {passes} passes, which is over the limit",
        memory.div_ceil(1 << 20)
    )]
    #[non_exhaustive]
    KdfLimit {
        /// The bytes of memory that Argon2 would use.
        memory: u64,
        /// The passes that it would make.
        passes: u32,
        /// The lowest limit that allows it.
        needed_limit: u64,
    },

    /// Argon2's memory, in bytes, couldn't be had.
    #[error("not enough memory for the {} MiB that Argon2 needs", .0.div_ceil(1 << 20))]
    OutOfMemory(u64),

    /// A key, a recipient or a passphrase isn't well formed.
    #[error("{}{cause}", line.map(|n| format!("line {n}: ")).unwrap_or_default())]
    #[non_exhaustive]
    MalformedKey {
        /// Where in its file, counting from 1.
        line: Option<usize>,
        /// What is wrong with it.
        cause: &'static str,
    },

    /// Nothing in the keyring opens the file.
    #[error("wrong key or passphrase")]
    WrongKey,

    /// An age plugin is missing, or has failed.
    #[error("the plugin {program} {cause}")]
    #[non_exhaustive]
    Plugin {
        /// The name of its program: `age-plugin-...`.
        program: String,
        /// What went wrong, in words that follow that name.
        cause: String,
    },

    /// A key is well formed, but can't be used: its passphrase is wrong, say.
    #[error("{0}")]
    UnusableKey(String),

    /// The file is encrypted to public keys, and the `age` feature is off.
    #[error("encrypted to public keys, but this xtink was built without the `age` feature")]
    PublicKeysUnsupported,

    /// The key is right, but the context isn't.
    #[error("wrong context")]
    WrongContext,

    /// The file is bound to a context, and none was given.
    #[error("encrypted with a context, and none was given")]
    ContextRequired,

    /// A context was given, and the file isn't bound to one.
    #[error("encrypted without a context, but one was given")]
    ContextUnexpected,

    /// The input is something else; the text says what it looks like.
    #[error("not an xtink file: {0}")]
    NotXtink(&'static str),

    /// The file was altered on its way, as by a program that took it for text.
    #[error("damaged: {0}")]
    Mangled(&'static str),

    /// The header has a version or a flag that this release doesn't know.
    #[error("written by a newer xtink, or its header is damaged: {0}")]
    TooNew(String),

    /// The header is damaged.
    #[error("the header is damaged: {0}")]
    DamagedHeader(&'static str),

    /// None of the sources of a recovery has a header.
    #[error("there is no header among the inputs")]
    NoHeader,

    /// The text armor round the file is cut short, or isn't well formed.
    #[error("the armor is damaged{}: {cause}", line.map(|n| format!(" at line {n}")).unwrap_or_default())]
    #[non_exhaustive]
    DamagedArmor {
        /// Where in the text, counting from 1.
        line: Option<u64>,
        /// What is wrong with it.
        cause: &'static str,
    },

    /// More of a group's pages are bad than its parity can mend.
    #[error("damaged beyond the reach of its parity, in group {group}: {cause}")]
    #[non_exhaustive]
    BeyondRepair {
        /// The group, counting from 0.
        group: u64,
        /// What is wrong with it.
        cause: String,
    },

    /// A segment isn't authentic, or isn't in its place.
    #[error("segment {segment} ({}) {flaw}", describe(bytes))]
    #[non_exhaustive]
    DamagedSegment {
        /// Its index.
        segment: u64,
        /// The plaintext that it should hold.
        bytes: Range<u64>,
        /// What is wrong with it.
        flaw: Flaw,
    },

    /// A compressed or padded file is authentic, but its frames break the format's rules. No accident
    /// does that.
    #[error("its frames are not valid: {0}")]
    InvalidFrames(&'static str),

    /// A detached record, at this byte of its part, isn't authentic.
    #[error("the record at byte {0} is damaged, cut short or from another file")]
    DamagedPart(u64),

    /// Authentic records disagree about this segment, or about the file ending before it.
    #[error("authentic records contradict each other at segment {0}")]
    Conflict(u64),

    /// A file of a vault is missing, is another vault's, or is not what a version says that it is.
    #[error("{0}")]
    DamagedVault(String),

    /// A [`Tink`](crate::Tink) tag is wrong.
    #[error("the message is not authentic")]
    NotAuthentic,

    /// The plaintext is not a tar.
    #[error("not an archive: what it holds is not a tar")]
    NotTar,

    /// The plaintext is compressed, in the format of this program.
    #[error("what it holds is compressed with {0}, so its members can't be read alone")]
    Compressed(&'static str),

    /// The plaintext is authentic, but the tar in it isn't well formed.
    #[error("the tar is damaged at byte {offset}: {cause}")]
    #[non_exhaustive]
    MalformedTar {
        /// Where in the plaintext.
        offset: u64,
        /// What is wrong there.
        cause: &'static str,
    },

    /// An archive's plaintext is damaged here. All the members that one stretch touches share its
    /// error.
    #[error(transparent)]
    Damaged(Arc<Error>),

    /// A member's own header is not what the index says it is.
    #[error("the archive's index disagrees with the member's own header")]
    IndexDisagrees,

    /// A member was found by searching past damage, and no index lists it. It may be the bytes of a
    /// file that was crafted to look like a member.
    #[error("it was found by searching past damage, and no index confirms it")]
    Unconfirmed,

    /// One entry's own file couldn't be opened or read, which says nothing about the other entries.
    #[error(transparent)]
    Unreadable(Box<Error>),

    /// A name, a header or an index is over its limit.
    #[error("{0}")]
    Limit(&'static str),

    /// An input or an entry can't be used in this way, or wouldn't be safe to make.
    #[error("{0}")]
    Refused(&'static str),

    /// A tree has nothing at the path that was asked for.
    #[error("not found")]
    NotFound,

    /// A file was asked for, and there is a folder at its path.
    #[error("is a folder")]
    IsFolder,

    /// An output was refused, or couldn't be made safely.
    #[cfg(feature = "fs")]
    #[error(transparent)]
    Output(#[from] crate::output::Fault),

    /// A vault can't be used in this way.
    #[cfg(feature = "fs")]
    #[error(transparent)]
    Vault(#[from] crate::vault::Cause),

    /// The calling program has failed in a callback, such as its prompt for a passphrase, and has
    /// put the failure in its own words.
    #[error("{cause}")]
    #[non_exhaustive]
    Caller {
        /// The class of the failure.
        kind: ErrorKind,
        /// What went wrong.
        cause: String,
        /// What the user can do about it.
        hint: Option<String>,
    },

    /// Another error, with the file or folder that it concerns, where the caller couldn't tell.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    At {
        /// The file or folder.
        path: PathBuf,
        /// What went wrong with it.
        cause: Box<Error>,
    },
}

/// What is wrong with a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// Its bytes have changed.
    #[error("is damaged")]
    Altered,
    /// The file stops inside it or before it.
    #[error("is missing or cut short: the file is truncated")]
    Truncated,
    /// The authentic record of this other segment stands in its place.
    #[error("is missing or out of order: segment {0} is in its place")]
    Displaced(u64),
    /// It is the last one, and other bytes follow it.
    #[error("is the last, but the file is damaged: other bytes were appended")]
    Followed,
    /// The file's size makes it the last, but neither it nor the one before it is in its place.
    #[error("is not a last record: bytes were lost, added or appended")]
    Misaligned,
    /// With no key to tell more, its record doesn't store its index.
    #[error("is damaged, missing or out of order")]
    WrongIndex,
    /// With no key to tell more, the file ends there with something that isn't a last record.
    #[error("is not a last record: the file is truncated, or bytes were lost or added")]
    WrongEnd,
}

/// The class of an [`Error`], which decides the exit status of the `xtink` command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Input, output or the system failed, or the operation was refused.
    Failed,
    /// A passphrase, key or context is wrong or missing.
    WrongKey,
    /// The input is damaged, truncated, too new, or not an xtink file.
    BadFile,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Read(_)
            | Self::Write(_)
            | Self::Changed
            | Self::Random(_)
            | Self::Backend(_)
            | Self::Invalid(_)
            | Self::Pattern { .. }
            | Self::KdfLimit { .. }
            | Self::OutOfMemory(_)
            | Self::NotTar
            | Self::Compressed(_)
            | Self::Limit(_)
            | Self::Refused(_)
            | Self::NotFound
            | Self::IsFolder => ErrorKind::Failed,
            #[cfg(feature = "fs")]
            Self::Output(_) | Self::Vault(_) => ErrorKind::Failed,
            Self::MalformedKey { .. }
            | Self::WrongKey
            | Self::Plugin { .. }
            | Self::UnusableKey(_)
            | Self::PublicKeysUnsupported
            | Self::WrongContext
            | Self::ContextRequired
            | Self::ContextUnexpected => ErrorKind::WrongKey,
            Self::NotXtink(_)
            | Self::Mangled(_)
            | Self::TooNew(_)
            | Self::DamagedHeader(_)
            | Self::NoHeader
            | Self::DamagedArmor { .. }
            | Self::BeyondRepair { .. }
            | Self::DamagedSegment { .. }
            | Self::InvalidFrames(_)
            | Self::DamagedPart(_)
            | Self::Conflict(_)
            | Self::DamagedVault(_)
            | Self::NotAuthentic
            | Self::MalformedTar { .. }
            | Self::Damaged(_)
            | Self::IndexDisagrees
            | Self::Unconfirmed => ErrorKind::BadFile,
            Self::Caller { kind, .. } => *kind,
            Self::Unreadable(cause) | Self::At { cause, .. } => cause.kind(),
        }
    }

    /// The file or folder that this error names, if it names one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::At { path, .. } => Some(path),
            Self::Unreadable(cause) => cause.path(),
            _ => None,
        }
    }

    /// What went wrong, without where.
    pub fn cause(&self) -> &Self {
        match self {
            Self::Unreadable(cause) | Self::At { cause, .. } => cause.cause(),
            _ => self,
        }
    }

    /// Says which file or folder an error concerns, unless it names one already.
    pub(crate) fn at(path: impl AsRef<Path>, cause: impl Into<Self>) -> Self {
        let cause = cause.into();
        if cause.path().is_some() {
            return cause;
        }
        Self::At { path: path.as_ref().into(), cause: Box::new(cause) }
    }

    /// The library's error that an [`io::Error`] carries, if it carries one.
    pub(crate) fn inside(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }

    /// The error for a failed read. Armor and parity are readers too, and what they report from
    /// inside an [`io::Error`] keeps its own kind.
    pub(crate) fn reading(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Read)
    }

    /// Where good bytes may start again after this was met at `offset`. It is `None` if this isn't
    /// damage, or if all that follows is lost.
    pub(crate) fn end_of_damage(&self, offset: u64) -> Option<u64> {
        let Self::DamagedSegment { bytes, .. } = self else { return None };
        if bytes.contains(&offset) { Some(bytes.end) } else { None }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Read(error) | Error::Write(error) => error,
            Error::Unreadable(cause) => Self::from(*cause),
            Error::NotFound => Self::new(io::ErrorKind::NotFound, error),
            Error::IsFolder => Self::new(io::ErrorKind::IsADirectory, error),
            #[cfg(feature = "fs")]
            Error::Output(ref fault) => Self::new(fault.io_kind(), error),
            // Never `UnexpectedEof`, which many callers take for a clean end.
            _ if error.kind() == ErrorKind::BadFile => Self::new(io::ErrorKind::InvalidData, error),
            // A missing file that an error names, such as a vault's pack, is not `NotFound`. A
            // tree's caller would take that for a path that the tree lacks.
            _ => Self::other(error),
        }
    }
}

fn describe(bytes: &Range<u64>) -> String {
    if bytes.is_empty() {
        format!("at byte {}", bytes.start)
    } else {
        format!("bytes {}-{}", bytes.start, bytes.end - 1)
    }
}
