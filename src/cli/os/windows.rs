//! Windows, with what the standard library offers. It has no signals to clean up after.

use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus};
use std::time::Duration;

pub(crate) use crate::entries::os::open_folder;

pub const NULL_DEVICE: &str = "NUL";

/// The metadata of what lies on a disk. A pipe would report a size and accept seeks that do
/// nothing, and a console would fail the call, so the handle's type is asked for first.
pub fn stored_metadata(file: &File) -> io::Result<Option<Metadata>> {
    winapi_util::file::typ(file)?.is_disk().then(|| file.metadata()).transpose()
}

pub fn device(_: &Metadata) -> u64 {
    0
}

pub fn stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

pub fn stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

pub fn descriptor(_: &Path) -> Option<i32> {
    None
}

pub fn descriptor_path(_: i32) -> Option<PathBuf> {
    None
}

pub fn open_descriptor(_: i32, _: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub struct Stream(File);

impl Stream {
    pub fn new(file: File, _is_stored: bool) -> Self {
        Self(file)
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    pub fn available(&self) -> u64 {
        0
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A child that is stopped when this is dropped.
pub struct Child(process::Child);

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    pub fn take_output(&mut self) -> Option<File> {
        self.0.stdout.take().map(|pipe| OwnedHandle::from(pipe).into())
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.wait()
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Terminal;

impl Terminal {
    pub fn take() -> io::Result<Self> {
        File::options().read(true).write(true).open("CONIN$").map(|_| Self)
    }

    /// Opens the keyboard and the screen for an answer that is no secret.
    #[cfg(feature = "age")]
    pub fn with_echo(&self) -> io::Result<(File, File)> {
        Ok((File::open("CONIN$")?, File::options().write(true).open("CONOUT$")?))
    }
}

/// A process that has ended leaves nothing behind here.
pub fn reap_plugins() {}

pub fn init() {}

/// Ctrl-C ends the process here, as a power cut would.
pub fn catch_stop_signals() -> io::Result<()> {
    Ok(())
}

pub fn watch_rare_signals() -> io::Result<()> {
    Ok(())
}

pub fn leave_interrupts_to_editor() {}

pub fn asked_to_stop() -> Option<Duration> {
    None
}

pub fn set_signal_message(_: &'static str) {}

pub fn die_if_signalled() {}

pub fn die_interrupted() -> ! {
    crate::output::remove_temporaries();
    process::exit(1)
}

pub fn die_of_broken_pipe() -> ! {
    die_interrupted()
}
