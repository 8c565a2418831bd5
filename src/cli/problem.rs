//! Errors as the user meets them: one line, perhaps a hint, and an exit status.

use std::fmt::{self, Display};
use std::io::{self, Write};

use xtink::{Error, ErrorKind};

use crate::name::{Name, escape_text};

/// The exit statuses. With several files, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Failed = 1,
    Usage = 2,
    WrongKey = 3,
    BadFile = 4,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    status: Status,
    message: String,
    hint: Option<String>,
}

impl Problem {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string(), hint: None }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Status::Usage, message)
    }

    /// Something that failed or was refused, and the file that it concerns.
    pub fn failed(name: &Name, cause: impl Display) -> Self {
        Self::new(Status::Failed, format_args!("{name}: {cause}"))
    }

    /// A system call that failed while trying to `act` on a file.
    pub fn io(name: &Name, act: &str, error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            let cause = error.to_string();
            let cause = cause.split(" (os error ").next().unwrap_or_default();
            Self::failed(name, format_args!("can't {act}: {cause}"))
        })
    }

    /// An error from the library while it worked on `name`.
    pub fn of(name: &Name, error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::WrongKey => Status::WrongKey,
            ErrorKind::BadFile => Status::BadFile,
            _ => Status::Failed,
        };
        match error {
            Error::Read(error) => Self::io(name, "read", error),
            Error::Write(error) => Self::io(name, "write", error),
            _ => Self { status, message: format!("{name}: {error}"), hint: hint(name, &error) },
        }
    }

    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub fn suggest_recover(self, name: &Name) -> Self {
        self.hint(recover_hint(name))
    }

    pub fn status(self, status: Status) -> Self {
        Self { status, ..self }
    }
}

/// A problem can travel through the library inside an I/O error, and so name the file at fault.
impl From<Problem> for io::Error {
    fn from(problem: Problem) -> Self {
        Self::other(problem)
    }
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
        Error::ContextUnexpected => "leave out --context".into(),
        Error::DamagedSegment { .. } => recover_hint(name),
        Error::DamagedHeader(_) => format!(
            "`xtink recover {} -o OUT` may get past it; add --header if you have a backup",
            name.for_shell()
        ),
        Error::TooNew(_) => "try a newer xtink, or else `xtink recover`".into(),
        Error::Mangled(_) => "copy it again in binary mode, and write files with -o".into(),
        _ => return None,
    })
}

/// Shows an error, and returns its exit status.
pub fn report(error: &anyhow::Error) -> Status {
    // Names are escaped already, but a server or another program may have had a say too.
    say(format_args!("xtink: {}", escape_text(&format!("{error:#}"))));
    let problem = error.downcast_ref::<Problem>();
    if let Some(hint) = problem.and_then(|problem| problem.hint.as_ref()) {
        say(format_args!("  hint: {}", escape_text(hint)));
    }
    problem.map_or(Status::Failed, |problem| problem.status)
}

/// Writes a line to stderr in one piece. Unlike `eprintln`, it doesn't panic if it can't.
pub fn say(line: fmt::Arguments) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
