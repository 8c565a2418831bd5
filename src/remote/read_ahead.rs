//! Fetching what a reader will want next, on several connections at once.
//!
//! The bytes ahead are cut into stretches, and a thread fetches each into memory. A thread tries
//! only once. If it fails, the reader gives up all the stretches and asks for the next bytes
//! itself, so there is one place that retries, and one that reports errors.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::connections::BUSY_TIMEOUT;
use super::file::RemoteFile;
use super::retry::RequestError;

/// A shorter stretch would spend most of its time waiting for its first byte.
const MIN_STRETCH: u64 = 1 << 20;
/// Stretches share this much memory, except that each connection may always have an eighth of it.
const MEMORY: u64 = 32 << 20;
/// A thread hands over its stretch in chunks, so that the reader need not wait for all of it.
const CHUNK: u64 = 64 * 1024;
/// After a server has refused a connection, one more is allowed each time this much has been read.
const BYTES_PER_RAISE: u64 = 256 << 20;

/// The connections that all the readers of a file may use between them.
pub(super) struct ConnectionLimit {
    wanted: AtomicUsize,
    /// How many of those an open-ended request takes.
    reserved: usize,
    in_use: AtomicUsize,
    /// How many the server seems to accept, times [`BYTES_PER_RAISE`]. Each byte that is read adds
    /// one, so that a passing failure doesn't slow all the rest of a long download.
    accepted: AtomicU64,
}

impl ConnectionLimit {
    pub(super) fn new(wanted: usize, reserved: usize) -> Self {
        Self { wanted: wanted.into(), reserved, in_use: 0.into(), accepted: (u64::MAX / 2).into() }
    }

    pub(super) fn set_wanted(&self, wanted: usize) {
        self.wanted.store(wanted, Relaxed);
    }

    /// How many stretches may be under way at once.
    pub(super) fn connections(&self) -> u64 {
        let accepted = self.accepted.load(Relaxed) / BYTES_PER_RAISE;
        let wanted = self.wanted.load(Relaxed) - self.reserved;
        accepted.min(wanted as u64)
    }

    pub(super) fn count_read(&self, bytes: usize) {
        self.accepted.fetch_add(bytes as u64, Relaxed);
    }

    pub(super) fn lower_to(&self, connections: usize) {
        self.accepted.store(connections.max(1) as u64 * BYTES_PER_RAISE, Relaxed);
    }

    /// The longest that a stretch may be.
    pub(super) fn max_stretch(&self) -> u64 {
        MEMORY / self.connections().clamp(1, 8)
    }

    fn take(self: &Arc<Self>) -> Option<Arc<Permit>> {
        let limit = self.connections() as usize;
        let one_more = |in_use| if in_use < limit { Some(in_use + 1) } else { None };
        self.in_use.fetch_update(Relaxed, Relaxed, one_more).ok()?;
        Some(Arc::new(Permit(Arc::clone(self))))
    }
}

/// The right to one stretch. Its thread and its reader share it, so that it comes back only when
/// both the connection and the memory are free.
struct Permit(Arc<ConnectionLimit>);

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.in_use.fetch_sub(1, Relaxed);
    }
}

/// The stretches that lie ahead of one reader, in order and with no gap between them.
pub(super) struct ReadAhead {
    pub limit: Arc<ConnectionLimit>,
    stretches: VecDeque<Stretch>,
}

impl ReadAhead {
    pub(super) fn new(limit: Arc<ConnectionLimit>) -> Self {
        Self { limit, stretches: VecDeque::new() }
    }

    /// Where the last stretch ends.
    pub(super) fn end(&self) -> Option<u64> {
        self.stretches.back().map(|stretch| stretch.left.end)
    }

    pub(super) fn cancel(&mut self) {
        self.stretches.clear();
    }

    /// Starts as many more stretches as the limit permits, within `window` bytes of `offset`.
    pub(super) fn extend(&mut self, file: &Arc<RemoteFile>, offset: u64, window: u64) {
        self.stretches.retain(|stretch| stretch.left.end > offset);
        let Some(size) = file.size() else { return };
        let connections = self.limit.connections();
        if connections < 2 {
            return;
        }
        let len = (window / connections).clamp(MIN_STRETCH, self.limit.max_stretch());
        loop {
            let start = self.end().unwrap_or(offset);
            let end = size.min(start.saturating_add(len));
            if start >= end || end - offset > window {
                return;
            }
            let Some(permit) = self.limit.take() else { return };
            let Some(stretch) = Stretch::start(Arc::clone(file), start..end, permit) else {
                return;
            };
            self.stretches.push_back(stretch);
        }
    }

    /// Reads at `offset`, which was last given to [`extend`](Self::extend). It returns `None` if no
    /// stretch holds that byte.
    pub(super) fn read(
        &mut self,
        buffer: &mut [u8],
        offset: u64,
    ) -> Result<Option<usize>, RequestError> {
        let Some(stretch) = self.stretches.front_mut() else { return Ok(None) };
        match stretch.read(buffer, offset) {
            Ok(len) => Ok(Some(len)),
            // Servers turn away extra connections with all sorts of statuses, or with none.
            Err(error) => {
                self.limit.lower_to(self.stretches.len() / 2);
                self.cancel();
                Err(error.made_temporary())
            }
        }
    }
}

/// A range that a thread is fetching. The thread stops when this is dropped.
struct Stretch {
    /// The bytes that the reader has yet to take.
    left: Range<u64>,
    /// The first of those bytes.
    chunk: VecDeque<u8>,
    /// The rest of them. An empty chunk comes first, as soon as the server has answered.
    chunks: mpsc::Receiver<Result<Vec<u8>, RequestError>>,
    is_answered: bool,
    _permit: Arc<Permit>,
}

impl Stretch {
    /// Returns `None` if the system has no thread to give.
    fn start(file: Arc<RemoteFile>, range: Range<u64>, permit: Arc<Permit>) -> Option<Self> {
        let (sender, chunks) = mpsc::channel();
        let stretch = Self {
            left: range.clone(),
            chunk: VecDeque::new(),
            chunks,
            is_answered: false,
            _permit: Arc::clone(&permit),
        };
        let work = move || {
            if let Err(error) = fetch(&file, range, |chunk| sender.send(Ok(chunk)).is_ok()) {
                _ = sender.send(Err(error));
            }
            drop(permit);
        };
        thread::Builder::new().spawn(work).ok()?;
        Some(stretch)
    }

    fn read(&mut self, buffer: &mut [u8], offset: u64) -> Result<usize, RequestError> {
        while self.left.start + self.chunk.len() as u64 <= offset {
            self.left.start += self.chunk.len() as u64;
            let timeout = if self.is_answered { Duration::MAX } else { BUSY_TIMEOUT };
            let Ok(chunk) = self.chunks.recv_timeout(timeout) else {
                return Err(RequestError::temporary(
                    "the server doesn't answer another connection",
                ));
            };
            self.chunk = chunk?.into();
            self.is_answered = true;
        }
        self.chunk.drain(..(offset - self.left.start) as usize);
        let len = self.chunk.read(buffer).expect("memory can be read");
        self.left.start = offset + len as u64;
        Ok(len)
    }
}

/// Passes each chunk of a range to `send`, for as long as that returns true. A server may cap the
/// size of its replies, so a range can take more than one.
fn fetch(
    file: &RemoteFile,
    mut left: Range<u64>,
    send: impl Fn(Vec<u8>) -> bool,
) -> Result<(), RequestError> {
    while !left.is_empty()
        && let Some(mut download) = file.request(left.start, left.end - left.start)?
    {
        if !send(Vec::new()) {
            return Ok(());
        }
        let end = left.end.min(download.left.end);
        while download.left.start < end {
            let mut chunk = vec![0; (end - download.left.start).min(CHUNK) as usize];
            let mut filled = 0;
            while filled < chunk.len() {
                filled += download.read(&mut chunk[filled..])?;
            }
            if !send(chunk) {
                return Ok(());
            }
        }
        left.start = end;
    }
    Ok(())
}
