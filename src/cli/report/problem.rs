//! Errors as the user meets them: one line, perhaps a hint, and an exit status.

use std::fmt::{self, Display};
use std::io;

use super::name::Name;
use crate::output::Fault;
use crate::{Error, ErrorKind};

/// The exit statuses. With several files, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Failed = 1,
    Usage = 2,
    WrongKey = 3,
    BadFile = 4,
}

impl Status {
    fn of(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Failed => Self::Failed,
            ErrorKind::WrongKey => Self::WrongKey,
            ErrorKind::BadFile => Self::BadFile,
        }
    }
}

/// An error that is ready to be shown.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) status: Status,
    /// The file that it concerns, which is shown before the cause.
    name: Option<Box<Name>>,
    pub(super) cause: String,
    pub(super) hint: Option<String>,
    scope: Scope,
}

/// How much of a run a problem affects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scope {
    OneFile,
    /// Every file that is left would fail the same way.
    EveryFile,
    /// Nothing more may be printed on stdout either.
    Stdout,
}

impl Problem {
    pub fn new(status: Status, message: impl Display) -> Self {
        let cause = message.to_string();
        Self { status, name: None, cause, hint: None, scope: Scope::OneFile }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Status::Usage, message)
    }

    /// Something that failed or was refused, and the file that it concerns.
    pub fn failed(name: &Name, cause: impl Display) -> Self {
        Self { name: Some(name.clone().into()), ..Self::new(Status::Failed, cause) }
    }

    /// A system call that failed while trying to `act` on a file.
    pub fn io(name: &Name, act: &str, error: io::Error) -> Self {
        match error.downcast() {
            Ok(error) => Self::of(name, error),
            Err(error) => Self::failed(name, format_args!("can't {act}: {}", cause(&error))),
        }
    }

    /// One for each hidden name that this process has failed to remove.
    pub fn of_leftovers() -> impl Iterator<Item = Self> {
        crate::output::take_leftovers().into_iter().map(|(path, error)| {
            Self::io(&Name::new(path), "remove this temporary copy", error).hint(
                "remove it yourself: it may hold plaintext, or open with keys that were replaced",
            )
        })
    }

    fn of_output(name: &Name, fault: Fault) -> Self {
        let hint = match &fault {
            Fault::Exists => "use --force to replace it, or name another output",
            Fault::NotLocal => {
                "name a bucket as s3://BUCKET/KEY, and reach the rest with `rclone serve s3` or \
                 `rclone mount`; for a local name, put ./ in front"
            }
            Fault::InStore => {
                "plaintext and keys are never written to a store; write anything else here, and \
                 upload it with `rclone copy`"
            }
            Fault::IsInput => "write to another file with -o",
            Fault::HoldsKey => "choose another name, or remove it yourself if no file needs it",
            Fault::Alias => "rename one of the two, or write to a disk that tells them apart",
            Fault::Superseded => "run the command again",
            Fault::Create(error) if error.kind() == io::ErrorKind::ResourceBusy => {
                "a file that is mounted can't be replaced, only written over: use `-o - > FILE`"
            }
            Fault::Flush { replaced: true, .. } => {
                "it is whole and has replaced the old file, but may not survive a crash"
            }
            Fault::ReplaceFailed { .. } => "move what is there back by hand",
            Fault::HeaderNotWritten { saved: None, .. } => "the file is as it was",
            Fault::HeaderNotWritten { saved: Some(saved), .. } => &format!(
                "if neither key opens it now, use the old one with \
                 `xtink recover --header {} {} -o OUT`",
                Name::new(saved).for_shell(),
                name.for_shell()
            ),
            Fault::OldHeaderKept(_) => "with this copy of the old header, the old keys still work",
            Fault::NotOwnHeader => "move it somewhere else",
            _ => return Self::failed(name, cause(&fault)),
        };
        Self::failed(name, cause(&fault)).hint(hint)
    }

    /// An error from the library while it worked on `name`.
    pub fn of(name: &Name, error: Error) -> Self {
        let status = Status::of(error.kind());
        match error {
            Error::Read(error) => Self::io(name, "read", error),
            Error::Write(error) => Self::io(name, "write", error),
            Error::Output(fault) => Self::of_output(name, fault),
            Error::Vault(cause) => Self::of_vault(name, cause),
            Error::Unreadable(cause) => Self::of(name, *cause),
            // This is a file of a vault, and the usual hints are for files that `recover` takes.
            Error::At { path, cause } if status == Status::BadFile && !is_explained(&cause) => {
                Self::failed(&Name::new(path), cause).status(status)
            }
            Error::At { path, cause } => Self::of(&Name::new(path), *cause),
            _ => Self { hint: hint(name, &error), ..Self::failed(name, error).status(status) },
        }
    }

    /// What a callback fails with, for the library to pass up. Whoever called the library knows
    /// the file's name.
    pub fn into_error(self) -> Error {
        let kind = match self.status {
            Status::WrongKey => ErrorKind::WrongKey,
            Status::BadFile => ErrorKind::BadFile,
            Status::Success | Status::Failed | Status::Usage => ErrorKind::Failed,
        };
        Error::Caller { kind, cause: self.cause, hint: self.hint }
    }

    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// Adds a hint, unless it has one.
    pub fn or_hint(self, hint: impl Display) -> Self {
        if self.hint.is_some() { self } else { self.hint(hint) }
    }

    /// The same problem with its file's name written into its cause, as a page shows it.
    pub fn with_name_in_cause(self) -> Self {
        Self { cause: self.to_string(), name: None, ..self }
    }

    pub fn suggest_recover(self, name: &Name) -> Self {
        self.hint(recover_hint(name))
    }

    pub fn status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    pub fn exit_status(&self) -> Status {
        self.status
    }

    /// Marks a problem that every other file would meet too, so that it is shown once.
    pub fn for_every_file(self) -> Self {
        Self { scope: Scope::EveryFile, ..self }
    }

    /// Marks a problem that makes stdout unfit for a report.
    pub fn for_stdout(self) -> Self {
        Self { scope: Scope::Stdout, ..self }
    }

    pub fn stops_the_run(&self) -> bool {
        self.scope != Scope::OneFile
    }

    pub fn forbids_stdout(&self) -> bool {
        self.scope == Scope::Stdout
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Problem {}

/// For an error that names its own file, or concerns none.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error.path() {
            Some(path) => Self::of(&Name::new(path), error),
            None => Self::new(Status::of(error.kind()), error),
        }
    }
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(Status::Failed, format!("{error:#}")))
    }
}

/// An error's words, without the system's number for it.
fn cause(error: &impl Display) -> String {
    let mut text = error.to_string();
    if let Some(start) = text.find(" (os error ")
        && let Some(len) = text[start..].find(')')
    {
        text.replace_range(start..=start + len, "");
    }
    text
}

fn is_explained(error: &Error) -> bool {
    matches!(error, Error::Caller { .. })
}

fn recover_hint(name: &Name) -> String {
    format!("with its key, `xtink recover {} -o OUT` saves every intact segment", name.for_shell())
}

fn hint(name: &Name, error: &Error) -> Option<String> {
    Some(match error {
        Error::KdfLimit { needed_limit, .. } => {
            let limit = needed_limit.div_ceil(1 << 20);
            format!("if you trust the file, allow it with --max-kdf-memory {limit}M")
        }
        Error::OutOfMemory(_) => "free some memory; a new file can use a lower --kdf-memory".into(),
        Error::ContextRequired | Error::WrongContext => {
            "give --context the exact text that the file was encrypted with".into()
        }
        Error::Changed => {
            "wait until it is at rest, or take a snapshot; what comes through a pipe on stdin is \
             not checked"
                .into()
        }
        Error::ContextUnexpected => "leave out --context".into(),
        Error::DamagedSegment { .. } | Error::BeyondRepair { .. } => recover_hint(name),
        Error::DamagedHeader(_) => format!(
            "`xtink recover {} -o OUT` may get past it; add --header if you have a backup",
            name.for_shell()
        ),
        Error::TooNew(_) => "try a newer xtink, or else `xtink recover`".into(),
        Error::Mangled(_) => "copy it again in binary mode, and write files with -o".into(),
        Error::NotTar => format!("`xtink decrypt {}` gives what it holds", name.for_shell()),
        Error::Compressed(program) => format!(
            "if that is a tar, run `xtink decrypt {} -o - | {program} -d | tar x`",
            name.for_shell()
        ),
        Error::Caller { hint, .. } => hint.clone()?,
        _ => return None,
    })
}
