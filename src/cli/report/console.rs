//! Writing to stderr and stdout, and keeping the status that the run will end with.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use super::escape::escape_text;
use super::name::Name;
use super::problem::{Problem, Status};
use super::progress::{self, Progress};
use crate::cli::os;
use crate::sync::lock;

/// How many problems with one cause [`Repeats`] shows.
const SHOWN: u64 = 5;

/// Where notices and problems go. Any thread may use it.
pub struct Console {
    pub quiet: bool,
    /// Whether a person is reading stderr.
    stderr_is_terminal: bool,
    /// The first of the problems with the highest status.
    worst: Mutex<Option<Problem>>,
    /// The notices that are given only once, and have been.
    given: Mutex<Vec<String>>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self {
            quiet,
            stderr_is_terminal: io::stderr().is_terminal(),
            worst: Mutex::default(),
            given: Mutex::default(),
        }
    }

    /// The highest status of the problems that have been reported.
    pub fn status(&self) -> Status {
        lock(&self.worst).as_ref().map_or(Status::Success, Problem::exit_status)
    }

    /// The problem that has set the [`status`](Self::status).
    pub fn worst(&self) -> Option<Problem> {
        lock(&self.worst).clone()
    }

    /// Shows a problem, and counts it towards the exit status.
    pub fn report(&self, problem: &Problem) {
        // Names are escaped already, but a server or another program may have supplied text too.
        let mut text = format!("xtink: {}", escape_text(&problem.to_string()));
        if let Some(hint) = &problem.hint {
            text += &format!("\n  hint: {}", escape_text(hint));
        }
        say(format_args!("{text}"));
        self.count(problem);
    }

    /// Counts a problem towards the exit status, without showing it.
    pub fn count(&self, problem: &Problem) {
        let mut worst = lock(&self.worst);
        if worst.as_ref().is_none_or(|worst| problem.status > worst.status) {
            *worst = Some(problem.clone());
        }
    }

    pub fn notice(&self, text: impl Display) {
        if !self.quiet {
            say(format_args!("xtink: {text}"));
        }
    }

    /// Tells of something that doesn't fail the run, but that not even `--quiet` should hide.
    pub fn warn(&self, text: impl Display) {
        say(format_args!("xtink: warning: {text}"));
    }

    /// A notice about a file that, in a run of many, only the first such file gets.
    pub fn notice_once(&self, name: &Name, text: impl Display) {
        let text = text.to_string();
        let mut given = lock(&self.given);
        if !given.contains(&text) {
            self.notice(format_args!("{name}: {text}"));
            given.push(text);
        }
    }

    /// A notice of a likely mistake, shown only on a terminal, since a script probably means it.
    pub fn advise(&self, text: impl Display) {
        if self.stderr_is_terminal {
            self.notice(text);
        }
    }

    /// Whether notices reach a person.
    pub fn stderr_is_terminal(&self) -> bool {
        self.stderr_is_terminal && !self.quiet
    }

    /// A bar for one piece of work, which shows only on a terminal.
    pub fn progress(&self) -> Progress {
        if self.stderr_is_terminal() { Progress::new() } else { Progress::default() }
    }
}

/// Writes a line to stderr in one piece. Unlike `eprintln`, it doesn't panic if it can't.
pub fn say(line: fmt::Arguments) {
    _ = progress::hidden_during(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
}

/// Prints to stdout. Unlike `print`, it reports every failure, and without a panic.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Problem> {
    let write = |file| {
        let mut stream = os::Stream::new(file, true);
        stream.write_all(text.as_ref())?;
        crate::output::check_close(stream.file())
    };
    match progress::hidden_during(|| os::stdout().and_then(write)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => os::die_of_broken_pipe(),
        result => result.map_err(|error| Problem::io(&Name::stdout(), "write", error).for_stdout()),
    }
}

/// Shows the first few problems with each cause and counts the rest, so that thousands of the same
/// failure don't hide one that differs.
#[derive(Default)]
pub struct Repeats(HashMap<String, u64>);

impl Repeats {
    pub fn report(&mut self, problem: &Problem, console: &Console) {
        // Which files are damaged is the very thing that the user needs to know.
        if problem.exit_status() == Status::BadFile {
            return console.report(problem);
        }
        let count = self.0.entry(problem.cause.clone()).or_default();
        *count += 1;
        if *count <= SHOWN { console.report(problem) } else { console.count(problem) }
    }

    /// Says how many were not shown, if any.
    pub fn finish(&self) {
        let hidden: u64 = self.0.values().map(|count| count.saturating_sub(SHOWN)).sum();
        if hidden > 0 {
            say(format_args!("xtink: {hidden} more failed in the same ways"));
        }
    }
}
