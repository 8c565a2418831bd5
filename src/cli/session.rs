//! What one run of the command keeps from file to file.

use std::fmt::Display;
use std::io::IsTerminal;

use crate::args::Global;
use crate::name::Name;
use crate::os;
use crate::output::{Output, Outputs};
use crate::problem::{self, Problem, Status};
use crate::progress::Progress;

pub struct Session {
    pub outputs: Outputs,
    /// 0 leaves the choice to the library.
    pub threads: usize,
    pub quiet: bool,
    /// Whether the data or a secret has taken stdin.
    pub stdin_taken: bool,
    status: Status,
}

impl Session {
    pub fn new(global: Global) -> Self {
        Self {
            outputs: Outputs::new(!global.no_sync),
            threads: global.threads.unwrap_or(0),
            quiet: global.quiet,
            stdin_taken: false,
            status: Status::Success,
        }
    }

    /// The highest status that [`settle`](Self::settle) has seen.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Takes the result for one file of several: a failure is shown, and the rest go on.
    pub fn settle(&mut self, result: anyhow::Result<()>) {
        if let Err(error) = result {
            self.status = self.status.max(problem::report(&error));
        }
    }

    pub fn notice(&self, text: impl Display) {
        if !self.quiet {
            problem::say(format_args!("xtink: {text}"));
        }
    }

    /// A notice of a likely slip, for a person. A script that does the same may well mean it.
    pub fn advise(&self, text: impl Display) {
        if std::io::stderr().is_terminal() {
            self.notice(text);
        }
    }

    /// Gives its name to the output of one input. `was_named` is whether `-o` was given.
    pub fn finish(&mut self, output: Output, was_named: bool) -> Result<(), Problem> {
        let (name, is_beside) = (output.name.clone(), output.is_new_file() && !was_named);
        self.outputs.commit(output)?;
        // age and gpg write to stdout by default, so their users redirect it.
        if is_beside && os::stdout().is_ok_and(|file| os::id_of_file(&file).is_some()) {
            self.advise(format_args!("wrote {name}; to write to stdout, use `-o -`"));
        }
        Ok(())
    }

    /// Wraps a stream so that its progress shows, if anyone is watching and `output` won't be
    /// drawn over.
    pub fn progress<T>(
        &self,
        stream: T,
        name: &Name,
        size: Option<u64>,
        output: Option<&Output>,
    ) -> Progress<T> {
        let watched = !self.quiet && std::io::stderr().is_terminal();
        Progress::new(stream, name, size, watched && !output.is_some_and(Output::is_terminal))
    }
}
