//! The input of `xtink encrypt --from-command`.

use std::fs::File;
use std::io::{self, IoSliceMut, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use super::live::Pipe;
use super::open::{Input, ReadOptions};
use crate::Error;
use crate::cli::os::{self, Child};
use crate::cli::report::{Name, Problem};

/// A command's output, which has an end only if the command succeeds. Otherwise the last read is
/// an error, and so the last record is never written. Dropping it stops the command.
pub struct Producer<'a> {
    // The pipe is closed first, so that a command that is writing to it ends by itself.
    pipe: Input,
    child: Child,
    /// The exit statuses besides 0 that count as success.
    accepted: &'a [u8],
}

impl<'a> Producer<'a> {
    pub fn spawn(
        program: &Path,
        arguments: &[PathBuf],
        accepted: &'a [u8],
        stdin_is_used_up: bool,
        reading: &ReadOptions,
    ) -> Result<Self, Problem> {
        let name = Name::new(program);
        let failed = |error| Problem::io(&name, "run", error);
        let mut command = Command::new(program);
        if stdin_is_used_up {
            // A command that reads it must fail rather than find it empty, so it gets one that is
            // open only for writing, as from `nohup`.
            command.stdin(File::options().write(true).open(os::NULL_DEVICE).map_err(failed)?);
        }
        let hint = "there is no shell: give the program and each argument as separate words";
        let mut child = Child::spawn(command.args(arguments).stdout(Stdio::piped()))
            .map_err(|error| failed(error).hint(hint))?;
        let pipe = child.take_output().expect("stdout is piped");
        Ok(Self { pipe: Input::from_file(pipe, &name, reading).map_err(failed)?, child, accepted })
    }

    fn check_status(&mut self) -> io::Result<()> {
        // It may run on with its output closed, and the caller must be able to give up on it.
        if !self.child.has_ended() {
            thread::sleep(Duration::from_millis(2));
            return Err(io::ErrorKind::Interrupted.into());
        }
        let status = self.child.wait()?;
        let is_accepted = |code| code == 0 || self.accepted.iter().any(|&ok| i32::from(ok) == code);
        // Under --live, a recorder that was told to stop usually exits with an error.
        if status.code().is_some_and(is_accepted) || os::asked_to_stop().is_some() {
            return Ok(());
        }
        let cause = format_args!("the command failed ({status}), so its output was not sealed");
        let mut problem = Problem::failed(&self.pipe.name, cause);
        if let Some(code) = status.code() {
            problem = problem.hint(format_args!(
                "if that status is harmless, as tar's 1 for a file that changed may be, accept it \
                 with --ok-status {code}"
            ));
        }
        Err(Error::at(self.pipe.name.as_path(), problem.into_error()).into())
    }
}

impl Read for Producer<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_vectored(&mut [IoSliceMut::new(buffer)])
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        let len = self.pipe.read_vectored(buffers)?;
        if len == 0 && buffers.iter().any(|buffer| !buffer.is_empty()) {
            self.check_status()?;
        }
        Ok(len)
    }
}

impl Pipe for Producer<'_> {
    fn available(&self) -> u64 {
        self.pipe.available()
    }
}
