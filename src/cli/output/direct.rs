//! Outputs that exist already and are written as they are: stdout, descriptors, FIFOs and devices.

use std::fs::{self, File};
use std::io::{self, IoSlice, Write};
use std::sync::OnceLock;

use super::destination::Destination;
use crate::Outputs;
use crate::cli::os::{self, Stream};
use crate::cli::report::{Name, Problem};
use crate::output::{self, Stamp};

/// How much is written between two nudges to the disk, so that the last flush has little to do.
const WRITE_BEHIND: u64 = 8 << 20;

pub(super) struct Direct {
    stream: Stream,
    /// Whether it lies on a disk, and is to be flushed.
    pub sync: bool,
    written: u64,
    nudged: u64,
    /// Whether it is a regular file that already had bytes in it.
    pub had_bytes: bool,
}

impl Direct {
    /// Opens a destination, unless it is the path of a regular file or of nothing yet.
    pub(super) fn open(destination: &Destination, outputs: &Outputs) -> io::Result<Option<Self>> {
        let descriptor = destination.descriptor();
        let is_special = |kind: fs::Metadata| !kind.is_file() && !kind.is_dir();
        let file = match (destination, descriptor) {
            (Destination::Path(path), Some(number)) => os::open_descriptor(number, path),
            (_, Some(_)) => os::stdout(),
            (Destination::Path(path), None) if fs::metadata(path).is_ok_and(is_special) => {
                // Opening a FIFO waits for a reader, which one that is also an input never gets.
                outputs.check_not_input(&Stamp::of_path(path)?, None)?;
                File::options().write(true).open(path)
            }
            _ => return Ok(None),
        };
        let direct = Self::new(file?, outputs.syncs())?;
        let path = descriptor.and_then(os::descriptor_path).filter(|_| direct.had_bytes);
        if let Ok(stamp) = Stamp::of_file(direct.file()) {
            outputs.check_not_input(&stamp, path.as_deref())?;
        }

        // stdout is judged as this run found it, since several plaintexts may go there in turn.
        static STDOUT_WAS_ENCRYPTED: OnceLock<bool> = OnceLock::new();
        let look = || path.as_deref().is_some_and(output::is_encrypted);
        if if descriptor == Some(1) { *STDOUT_WAS_ENCRYPTED.get_or_init(look) } else { look() } {
            let cause =
                "is an encrypted file, which would no longer decrypt after being written to";
            let hint = "nothing can be appended to one; write a new file";
            return Err(Problem::failed(&destination.name(), cause).hint(hint).into());
        }
        Ok(Some(direct))
    }

    pub(super) fn new(file: File, sync: bool) -> io::Result<Self> {
        let metadata = os::stored_metadata(&file)?;
        Ok(Self {
            stream: Stream::new(file, metadata.is_some()),
            sync: sync && metadata.is_some(),
            written: 0,
            nudged: 0,
            had_bytes: metadata.is_some_and(|metadata| metadata.is_file() && metadata.len() > 0),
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
        if self.sync && self.written - self.nudged >= WRITE_BEHIND {
            output::start_flush(self.file(), self.written);
            self.nudged = self.written;
        }
        Ok(len)
    }
}

/// Ends the writing to a file that is changed where it is, and reports every failure that is left.
pub fn confirm(file: &File, name: &Name, sync: bool) -> Result<(), Problem> {
    output::check_close(file).map_err(|error| Problem::io(name, "write", error))?;
    let flushed = if sync { output::flush(file) } else { Ok(()) };
    flushed.map_err(|error| Problem::io(name, "flush to disk", error))
}

/// Refuses a stdout that is an input or an encrypted file, for a command that prints a report there.
pub fn check_stdout(outputs: &Outputs) -> Result<(), Problem> {
    let opened = Direct::open(&Destination::Stdout, outputs);
    opened.map(drop).map_err(|error| Problem::io(&Name::stdout(), "open", error).for_stdout())
}
