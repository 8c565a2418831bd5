//! Taking the console for a prompt.

use std::fs::File;
use std::io;
use std::sync::Mutex;

use winapi_util::console;

use crate::sync::lock;

/// The console and its mode, during a prompt. rpassword doesn't put that back after Ctrl-C.
static SAVED: Mutex<Option<(File, u32)>> = Mutex::new(None);

pub struct Terminal;

impl Terminal {
    /// Fails if there is no console.
    pub fn take() -> io::Result<Self> {
        let keyboard = File::options().read(true).write(true).open("CONIN$")?;
        let mode = console::mode(&keyboard)?;
        *lock(&SAVED) = Some((keyboard, mode));
        Ok(Self)
    }

    /// Opens the keyboard and the screen for an answer that is no secret.
    pub fn with_echo(&self) -> io::Result<(File, File)> {
        Ok((File::open("CONIN$")?, File::options().write(true).open("CONOUT$")?))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

pub(super) fn restore() {
    if let Some((keyboard, mode)) = lock(&SAVED).take() {
        _ = console::set_mode(&keyboard, mode);
    }
}
