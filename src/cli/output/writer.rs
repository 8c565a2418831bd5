//! An open output, and making it last.

use std::fs::{self, File};
use std::io::{self, BufReader, IoSlice, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use super::staged::{Staged, folder_of};
use crate::name::Name;
use crate::os::{self, FileId, Stream};
use crate::problem::Problem;

/// How much is written between two nudges to the disk, so that the last flush has little to do.
const WRITE_BEHIND: u64 = 8 << 20;

/// An output whose errors name it. If it is a new file, dropping it leaves nothing.
pub struct Output {
    stream: Stream,
    pub name: Name,
    /// `None` for what is written directly: stdout, a FIFO or a device.
    staged: Option<Staged>,
    sync: bool,
    written: u64,
    nudged: u64,
}

impl Output {
    pub(super) fn new(file: File, name: Name, staged: Option<Staged>, sync: bool) -> Self {
        let sync = sync && file.metadata().is_ok_and(|metadata| os::is_storage(&metadata));
        Self { stream: Stream::new(file), name, staged, sync, written: 0, nudged: 0 }
    }

    /// A new file that has its name at once, for a folder that is itself waiting for one.
    pub fn plain(path: &Path, name: Name, sync: bool) -> Result<Self, Problem> {
        let file = File::create_new(path).map_err(|error| Problem::io(&name, "create", error))?;
        Ok(Self::new(file, name, None, sync))
    }

    pub fn file(&self) -> &File {
        self.stream.file()
    }

    pub fn is_new_file(&self) -> bool {
        self.staged.is_some()
    }

    pub fn is_terminal(&self) -> bool {
        self.file().is_terminal()
    }

    /// Refuses a terminal, for an output that isn't text.
    pub fn for_ciphertext(self) -> Result<Self, Problem> {
        if self.is_terminal() {
            let problem = Problem::failed(&self.name, "won't write ciphertext to a terminal");
            return Err(problem.hint("name a file, use -o, or redirect the output"));
        }
        Ok(self)
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.write_all(bytes).map_err(|error| Problem::io(&self.name, "write", error))
    }

    /// Copies all of `input`, which is called `name`, and returns how many bytes that was.
    pub fn copy_from(&mut self, input: impl Read, name: &Name) -> Result<u64, Problem> {
        let mut input = BufReader::with_capacity(256 * 1024, input);
        // The errors of this side already name it.
        io::copy(&mut input, self).map_err(|error| Problem::io(name, "read", error))
    }

    /// Sets the modification time of a new file, after its last write.
    pub fn set_modified(&self, time: Option<SystemTime>) {
        if let (Some(time), Some(_)) = (time, &self.staged) {
            // Some file systems refuse, and the data is worth more than the date.
            _ = self.file().set_modified(time);
        }
    }

    /// Flushes the data, gives a new file its name and flushes that. Returns the new file's id.
    pub fn commit(mut self) -> Result<Option<FileId>, Problem> {
        let (file, name) = (self.stream.file(), &self.name);
        let flush_failed = |error| Problem::io(name, "flush to disk", error);
        if self.sync {
            os::sync(file).map_err(flush_failed)?;
        }
        let Some(staged) = &mut self.staged else { return Ok(None) };
        let replaced = staged.publish(file).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => super::already_exists(name),
            _ => Problem::io(name, "create", error),
        })?;
        // The file again, because naming it changed its link count.
        if self.sync
            && let Err(error) =
                os::sync_folder(folder_of(&staged.path)).and_then(|()| os::sync(file))
        {
            if replaced {
                let hint = "it is whole and has replaced the old file, but may not survive a crash";
                return Err(flush_failed(error).hint(hint));
            }
            _ = fs::remove_file(&staged.path);
            return Err(flush_failed(error));
        }
        Ok(os::id_of_path(&staged.path))
    }

    fn account(&mut self, result: io::Result<usize>) -> io::Result<usize> {
        let len = result.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => os::die_of_broken_pipe(),
            io::ErrorKind::Interrupted => error,
            _ => Problem::io(&self.name, "write", error).into(),
        })?;
        self.written += len as u64;
        if self.sync && self.written - self.nudged >= WRITE_BEHIND {
            os::start_flush(self.file(), self.nudged..self.written);
            self.nudged = self.written;
        }
        Ok(len)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.stream.write(bytes);
        self.account(result)
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let result = self.stream.write_vectored(slices);
        self.account(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Forward only, over zeros: a hole in a new file, and real ones anywhere else.
impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(gap @ 0..) = to else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        if self.staged.is_some() {
            let sought = self.file().seek(to);
            self.written = sought.map_err(|error| Problem::io(&self.name, "write", error))?;
        } else {
            io::copy(&mut io::repeat(0).take(gap.unsigned_abs()), self)?;
        }
        Ok(self.written)
    }
}
