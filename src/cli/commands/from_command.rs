//! The input of `xtink encrypt --from-command`.

use std::fs::File;
use std::io::{self, IoSliceMut, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::name::Name;
use crate::os::{self, Stream};
use crate::problem::Problem;

/// A command's output, which has an end only if the command succeeds. Otherwise the last read is
/// an error, and so the last record is never written.
pub struct CommandOutput {
    child: Child,
    pipe: Stream,
    name: Name,
    /// Whether it has printed nothing so far.
    pub is_empty: bool,
}

impl CommandOutput {
    pub fn spawn(
        program: &Path,
        arguments: &[PathBuf],
        stdin_taken: bool,
    ) -> Result<Self, Problem> {
        let name = Name::new(program);
        let mut command = Command::new(program);
        if stdin_taken {
            // A secret has used it up. A command that reads it must fail rather than find it empty,
            // so it gets one that is open only for writing, as from `nohup`.
            let unreadable = File::options().write(true).open(os::NULL_DEVICE);
            command.stdin(unreadable.map_err(|error| Problem::io(&name, "run", error))?);
        }
        let mut child =
            command.args(arguments).stdout(Stdio::piped()).spawn().map_err(|error| {
                Problem::io(&name, "run", error)
                    .hint("there is no shell: give the program and each argument as separate words")
            })?;
        let pipe = os::child_output(child.stdout.take().expect("stdout is piped"));
        Ok(Self { child, pipe: Stream::new(pipe), name, is_empty: true })
    }
}

impl Read for CommandOutput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_vectored(&mut [IoSliceMut::new(buffer)])
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        let len = self.pipe.read_vectored(buffers)?;
        self.is_empty &= len == 0;
        if len == 0 && buffers.iter().any(|buffer| !buffer.is_empty()) {
            let status = self.child.wait()?;
            if !status.success() {
                let cause =
                    format_args!("the command failed ({status}), so its output was not sealed");
                return Err(Problem::failed(&self.name, cause).into());
            }
        }
        Ok(len)
    }
}

impl Drop for CommandOutput {
    /// Stops a command whose output can no longer be written anywhere.
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
