//! Going into the background once all is ready.
//!
//! Forking takes unsafe code, so the command is run again instead. That copy does all the work,
//! prompts included, while the first waits to hear from it on a pipe.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{self, Command, Stdio};
use std::{env, mem};

use nix::unistd::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::child::Child;
use super::descriptors::{NULL_DEVICE, duplicate};

/// It is set in the copy's environment.
const MARKER: &str = "_XTINK_BACKGROUND";

/// The copy, which is stopped if this is dropped.
pub struct Background(Child);

impl Background {
    pub fn is_this_process() -> bool {
        env::var_os(MARKER).is_some()
    }

    /// Starts the copy, and returns what it says when it [detaches](Self::detach). If it ends
    /// instead, it has said why, and this process ends with its status.
    pub fn start() -> io::Result<(Self, Vec<u8>)> {
        let mut command = Command::new(env::current_exe()?);
        command.args(env::args_os().skip(1)).env(MARKER, "1").stdout(Stdio::piped());
        let mut child = Child::spawn_with_passphrase(&mut command)?;
        let mut message = Vec::new();
        child.take_output().expect("it is piped").read_to_end(&mut message)?;
        if message.is_empty() {
            let status = child.wait()?;
            process::exit(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)));
        }
        Ok((Self(child), message))
    }

    pub fn leave_running(self) {
        mem::forget(self.0);
    }

    /// In the copy, leaves the terminal's session and lets the first process go on.
    pub fn detach(message: &[u8]) -> io::Result<()> {
        rustix::process::setsid()?;
        let null = File::options().read(true).write(true).open(NULL_DEVICE)?;
        dup2_stdin(&null)?;
        // Whoever reads a pipe would wait for its end for as long as this process lives.
        if !io::stderr().is_terminal() && !duplicate(io::stderr())?.metadata()?.is_file() {
            dup2_stderr(&null)?;
        }
        duplicate(io::stdout())?.write_all(message)?;
        Ok(dup2_stdout(&null)?)
    }
}
