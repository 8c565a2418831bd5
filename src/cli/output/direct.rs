//! Outputs that exist already and are written as they are: stdout, descriptors, FIFOs and devices.

use std::fs::File;
use std::io::{self, IoSlice, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use super::destination::Destination;
use crate::Outputs;
use crate::cli::os::{self, Stream};
use crate::cli::report::{Name, Problem};
use crate::output::{self, Stamp, WRITE_BEHIND};

pub(super) struct Direct {
    stream: Stream,
    /// Whether it lies on a disk, and is to be flushed.
    pub sync: bool,
    written: u64,
    /// How much of it the disk has been told to start writing.
    writeback_len: u64,
    /// Whether it is a regular file that already had bytes in it.
    pub had_bytes: bool,
    /// A path by which those bytes can be read, where the system has one.
    pub old_contents: Option<PathBuf>,
}

impl Direct {
    /// Opens a destination that [is direct](Destination::is_direct).
    pub(super) fn open(destination: &Destination, outputs: &Outputs) -> Result<Self, Problem> {
        let name = destination.name();
        let failed = |error| Problem::io(&name, "open", error);
        let file = open_file(destination, outputs).map_err(failed)?;
        let mut direct = Self::new(file, outputs.syncs()).map_err(failed)?;
        if direct.had_bytes {
            direct.old_contents = destination.descriptor().and_then(os::descriptor_path);
        }
        if let Ok(stamp) = Stamp::of_file(direct.file()) {
            outputs.check_not_input(&stamp, direct.old_contents.as_deref()).map_err(failed)?;
        }

        // stdout is judged as this run found it, since several plaintexts may go there in turn.
        static STDOUT_WAS_ENCRYPTED: OnceLock<bool> = OnceLock::new();
        let look = || direct.old_contents.as_deref().is_some_and(output::is_encrypted);
        let is_encrypted =
            if destination.is_stdout() { *STDOUT_WAS_ENCRYPTED.get_or_init(look) } else { look() };
        if is_encrypted {
            let cause =
                "is an encrypted file, which would no longer decrypt after being written to";
            let hint = "nothing can be appended to one; write a new file";
            return Err(Problem::failed(&name, cause).hint(hint));
        }
        Ok(direct)
    }

    pub(super) fn new(file: File, sync: bool) -> io::Result<Self> {
        let metadata = os::stored_metadata(&file)?;
        Ok(Self {
            stream: Stream::new(file, metadata.is_some()),
            sync: sync && metadata.is_some(),
            written: 0,
            writeback_len: 0,
            had_bytes: metadata.is_some_and(|metadata| metadata.is_file() && metadata.len() > 0),
            old_contents: None,
        })
    }

    pub(super) fn file(&self) -> &File {
        self.stream.file()
    }

    pub(super) fn written(&self) -> u64 {
        self.written
    }

    pub(super) fn write(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let len = self.stream.write_vectored(slices)?;
        self.written += len as u64;
        if self.sync && self.written - self.writeback_len >= WRITE_BEHIND {
            output::start_flush(self.file(), self.written);
            self.writeback_len = self.written;
        }
        Ok(len)
    }
}

fn open_file(destination: &Destination, outputs: &Outputs) -> io::Result<File> {
    let Some(path) = destination.path() else { return os::stdout() };
    if let Some(number) = destination.descriptor() {
        return os::open_descriptor(number, path);
    }
    // Opening a FIFO waits for a reader, which one that is also an input never gets.
    outputs.check_not_input(&Stamp::of_path(path)?, None)?;
    File::options().write(true).open(path)
}

/// Ends the writing to a file that is changed where it is, and reports every failure that is left.
pub fn confirm(file: &File, name: &Name, sync: bool) -> Result<(), Problem> {
    output::check_close(file).map_err(|error| Problem::io(name, "write", error))?;
    if sync {
        output::flush(file).map_err(|error| Problem::io(name, "flush to disk", error))?;
    }
    Ok(())
}

/// Refuses a stdout that is an input or an encrypted file, for a command that prints a report there.
pub fn check_stdout(outputs: &Outputs) -> Result<(), Problem> {
    Direct::open(&Destination::Stdout, outputs).map(drop).map_err(Problem::for_stdout)
}
