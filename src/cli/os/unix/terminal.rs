//! Taking sole use of the terminal for a prompt.

use std::fs::File;
use std::io;

use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

use super::signals::{SAVED_TERMINAL, restore_terminal, watch_signals};
use crate::sync::lock;

/// This process's turn at the terminal, with echo off.
pub struct Terminal {
    _turn: File,
}

impl Terminal {
    /// Waits until no other xtink on this terminal is prompting. Fails at once if there is none.
    pub fn take() -> io::Result<Self> {
        let terminal = File::options().read(true).write(true).open("/dev/tty")?;
        let turn = session_folder().map_or_else(|| terminal.try_clone(), Ok)?;
        // Where it can't be locked, prompting out of turn is better than not at all.
        _ = turn.lock();

        // rpassword turns echo off only after it has shown the prompt, which is too late for a
        // quick typist, and turns it on again for no signal but its own.
        watch_signals()?;
        let original = tcgetattr(&terminal)?;
        let mut silent = original.clone();
        silent.local_modes -= LocalModes::ECHO;
        let mut saved = lock(&SAVED_TERMINAL);
        tcsetattr(&terminal, OptionalActions::Now, &silent)?;
        *saved = Some((terminal, original));
        Ok(Self { _turn: turn })
    }

    /// Turns echo on again, and opens the keyboard and the screen for an answer that is no secret.
    pub fn with_echo(&self) -> io::Result<(File, File)> {
        restore_terminal();
        Ok((File::open("/dev/tty")?, File::options().write(true).open("/dev/tty")?))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Something to lock that belongs to this terminal's session. On Linux `/dev/tty` is one inode for
/// every terminal, so a lock on it would make prompts in different windows wait for each other.
fn session_folder() -> Option<File> {
    let session = rustix::process::getsid(None).ok()?;
    File::open(format!("/proc/{session}")).ok()
}
