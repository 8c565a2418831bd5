//! Reads and writes that behave the same on files, pipes and non-blocking pipes.

use std::fs::{File, FileType};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::os::unix::fs::FileTypeExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

/// How long a read waits before it reports an interruption. That lets the library notice that
/// another stage has failed, rather than sit on a silent pipe.
const POLL_TIMEOUT: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };

/// A file or a pipe. A read that waits long returns `Interrupted`, and none returns `WouldBlock`.
pub struct Stream {
    file: File,
    /// Whether a read can wait for ever.
    may_stall: bool,
}

impl Stream {
    /// `is_stored` is whether it is a file or a disk, which never keep a reader waiting.
    pub fn new(file: File, is_stored: bool) -> Self {
        // Only on Linux does `poll` work on terminals and other devices.
        let can_poll = |kind: FileType| kind.is_fifo() || kind.is_socket();
        let may_stall = !is_stored
            && (cfg!(target_os = "linux")
                || file.metadata().is_ok_and(|m| can_poll(m.file_type())));
        #[cfg(target_os = "linux")]
        if may_stall {
            // The default of 64 KiB costs a context switch for each segment. This is the most that
            // an ordinary user may ask for, and a refusal costs only speed.
            _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        }
        Self { file, may_stall }
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// The bytes that a pipe holds now.
    pub fn available(&self) -> u64 {
        if !self.may_stall {
            return 0;
        }
        rustix::io::ioctl_fionread(&self.file).unwrap_or(0)
    }

    fn receive(&self, read: impl FnOnce(&File) -> io::Result<usize>) -> io::Result<usize> {
        let ready = if self.may_stall { self.wait(PollFlags::IN) } else { Ok(()) };
        let result = match ready {
            Ok(()) => read(&self.file),
            // On macOS `poll` never reports that a named FIFO's last writer has closed it. Only a
            // read shows that, so one that can't block follows each time-out.
            Err(_) if cfg!(target_vendor = "apple") => {
                let flags = fcntl_getfl(&self.file)?;
                fcntl_setfl(&self.file, flags | OFlags::NONBLOCK)?;
                let result = read(&self.file);
                fcntl_setfl(&self.file, flags)?;
                result
            }
            Err(error) => Err(error),
        };
        if let Ok(0) = result {
            super::signals::die_if_signalled();
        }
        self.unblock(result, PollFlags::IN)
    }

    /// Turns "would block" into a wait, and an interruption that makes the caller try again.
    fn unblock(&self, result: io::Result<usize>, event: PollFlags) -> io::Result<usize> {
        match result {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                self.wait(event)?;
                Err(io::ErrorKind::Interrupted.into())
            }
            result => result,
        }
    }

    fn wait(&self, event: PollFlags) -> io::Result<()> {
        match poll(&mut [PollFd::new(&self.file, event)], Some(&POLL_TIMEOUT))? {
            0 => Err(io::ErrorKind::Interrupted.into()),
            _ => Ok(()),
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.receive(|mut file| file.read(buffer))
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.receive(|mut file| file.read_vectored(buffers))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unblock(self.file().write(bytes), PollFlags::OUT)
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        self.unblock(self.file().write_vectored(slices), PollFlags::OUT)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
