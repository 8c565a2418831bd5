//! Reads and writes that behave the same on files, pipes and the console.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read, Seek, Write};
use std::os::windows::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::interrupts::{catches_stop_signals, die_if_signalled};
use crate::sync::lock;

/// How long a recording waits for its input before it reports an interruption.
const POLL_TIMEOUT: Duration = Duration::from_millis(200);

/// Ctrl-C reaches each program by a thread of its own, so it may end a pipe's producer before this
/// process hears of it. The end of a pipe counts only once this long has passed.
const CTRL_C_DELAY: Duration = Duration::from_millis(100);

/// A file, a pipe or the console. During a recording, a read that waits long returns `Interrupted`.
pub struct Stream {
    file: File,
    kind: Kind,
    has_ended: bool,
}

enum Kind {
    /// A file, and where the next read starts. The system's position can't be used, since reads at
    /// an offset move it too.
    Stored(u64),
    Pipe,
    Recording(ReadAhead),
    /// It is used through the standard streams, which speak UTF-8. Its handle would use a local
    /// code page.
    Console,
}

impl Stream {
    /// `is_stored` is whether it is a file or a disk, which never keep a reader waiting.
    pub fn new(mut file: File, is_stored: bool) -> Self {
        let kind = if file.is_terminal() {
            Kind::Console
        } else if is_stored {
            Kind::Stored(file.stream_position().unwrap_or(0))
        } else {
            Kind::Pipe
        };
        Self { file, kind, has_ended: false }
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// The bytes that a recording's pipe holds now.
    pub fn available(&self) -> u64 {
        if let Kind::Recording(ahead) = &self.kind { ahead.held.load(SeqCst) } else { 0 }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if catches_stop_signals() {
            match self.kind {
                Kind::Pipe => {
                    self.kind = Kind::Recording(ReadAhead::start(self.file.try_clone()?)?)
                }
                Kind::Console => self.kind = Kind::Recording(ReadAhead::start(io::stdin())?),
                _ => {}
            }
        }
        let len = match &mut self.kind {
            Kind::Stored(at) => {
                let len = self.file.seek_read(buffer, *at)?;
                *at += len as u64;
                return Ok(len);
            }
            Kind::Pipe => self.file.read(buffer)?,
            Kind::Recording(ahead) => ahead.read(buffer)?,
            Kind::Console => io::stdin().read(buffer)?,
        };
        if len == 0 && !buffer.is_empty() && !self.has_ended {
            self.has_ended = true;
            thread::sleep(CTRL_C_DELAY);
            die_if_signalled();
        }
        Ok(len)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Kind::Console = self.kind else { return self.file.write(bytes) };
        let mut console = io::stdout().lock();
        console.write_all(bytes)?;
        console.flush()?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A pipe that another thread reads, since a read of one can't be given a time limit here.
struct ReadAhead {
    chunks: Mutex<Receiver<io::Result<Vec<u8>>>>,
    chunk: Cursor<Vec<u8>>,
    /// The bytes that have been taken from the pipe, and not yet from this.
    held: Arc<AtomicU64>,
}

impl ReadAhead {
    fn start(mut pipe: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(16);
        let held = Arc::new(AtomicU64::new(0));
        let taken = Arc::clone(&held);
        let mut buffer = vec![0; 64 << 10];
        let next = move || match pipe.read(&mut buffer) {
            Ok(0) => None,
            Ok(len) => {
                taken.fetch_add(len as u64, SeqCst);
                Some(Ok(buffer[..len].to_vec()))
            }
            Err(error) => Some(Err(error)),
        };
        let send_all = move || std::iter::from_fn(next).try_for_each(|chunk| sender.send(chunk));
        thread::Builder::new().spawn(send_all)?;
        Ok(Self { chunks: Mutex::new(chunks), chunk: Cursor::default(), held })
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            self.chunk = match lock(&self.chunks).recv_timeout(POLL_TIMEOUT) {
                Ok(chunk) => Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::Interrupted.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            };
        }
        let len = self.chunk.read(buffer)?;
        self.held.fetch_sub(len as u64, SeqCst);
        Ok(len)
    }
}
