//! A reply's body, which is read only as fast as the client takes it, within a bound on memory.
//!
//! A file is decrypted a whole segment at a time, which may be 4 MiB, and a paused player may stop
//! taking it at any byte and stay for hours. So a reply owns only a small chunk. The rest of its
//! block waits in [`Blocks`], where it may be thrown away to make room, and then is read again.
//!
//! While the last chunk of one block is being sent, other threads read the next.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::ops::Range;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use hyper::body::{Bytes, Frame, SizeHint};
use tokio::sync::Semaphore;
use tokio::task::{JoinHandle, spawn_blocking};

use super::downloads::Download;
use super::site::{Place, Site};
use super::source::OpenFile;
use crate::Error;
use crate::sync::lock;

/// How much is read at a time, unless a segment is larger. With less, handing it from thread to thread
/// costs more than decrypting it. A reply takes a block of up to this size whole.
const SMALL_BLOCK: usize = 256 << 10;
/// How much a reply takes at a time of a larger block.
const CHUNK: usize = 64 << 10;
/// With only one, no thread would be decrypting while a block is handed over.
const SMALL_BLOCKS_AHEAD: usize = 2;
/// The most bytes that are being read at once.
const MAX_READING: usize = 16 << 20;
/// The most bytes that wait for clients to take them.
const MAX_WAITING: usize = 32 << 20;

const PANICKED: Error = Error::Refused("The server's own messages say why.");

#[derive(Default)]
pub(super) struct Body {
    /// The whole of a reply that the server wrote itself, or the start of a file's.
    first: Option<Bytes>,
    reader: Option<Arc<BlockReader>>,
    /// The offsets that have yet to be sent.
    left: Range<u64>,
    /// The blocks that come next, in order.
    readings: VecDeque<Reading>,
    rest: Option<RestOfBlock>,
    /// Called each time the client has made room for more.
    pub on_progress: Option<Box<dyn Fn() + Send>>,
    pub download: Option<Download>,
}

/// A read that goes on by itself until this is dropped.
struct Reading {
    /// What it asks for. It may get less.
    range: Range<u64>,
    task: JoinHandle<Result<Block, Error>>,
}

impl Drop for Reading {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Body {
    pub(super) fn text(text: String) -> Self {
        Self { left: 0..text.len() as u64, first: Some(text.into()), ..Self::default() }
    }

    pub(super) fn file(reader: BlockReader, range: Range<u64>) -> Self {
        Self { reader: Some(Arc::new(reader)), left: range, ..Self::default() }
    }

    /// Reads the first block on this thread, while a failure can still be given a status and a page.
    /// The client is waiting, perhaps after a seek, so it reads as little as it can.
    pub(super) fn read_first_block(&mut self) -> Result<(), Error> {
        if let Some(reader) = &self.reader
            && !self.left.is_empty()
        {
            let len = reader.block_size.min(self.left.end - self.left.start);
            let block = reader.read_into(&mut vec![0; len as usize], self.left.start)?;
            self.first = Some(block.first);
            self.rest = block.rest;
        }
        Ok(())
    }

    /// Whether a block is small enough to be allocated on any thread. See [`BlockReader::read`].
    pub(super) fn has_small_blocks(&self) -> bool {
        self.reader.as_ref().is_some_and(|reader| reader.block_size <= SMALL_BLOCK as u64)
    }

    fn poll_chunk(&mut self, context: &mut Context<'_>) -> Poll<Result<Bytes, Error>> {
        if let Some(chunk) = self.first.take() {
            return Poll::Ready(Ok(chunk));
        }
        if let Some(chunk) = self.rest.as_mut().and_then(RestOfBlock::next_chunk) {
            return Poll::Ready(Ok(chunk));
        }
        self.rest = None;
        self.read_ahead();
        let next = self.readings.front_mut().expect("a file has more to be read");
        let outcome = ready!(Pin::new(&mut next.task).poll(context));
        self.readings.pop_front();
        let block = outcome.unwrap_or(Err(PANICKED))?;
        self.rest = block.rest;
        Poll::Ready(Ok(block.first))
    }

    /// Starts as many reads as there may be.
    fn read_ahead(&mut self) {
        let Some(reader) = &self.reader else { return };
        // After a read that stopped short, the later ones start in the wrong place.
        if self.readings.front().is_some_and(|next| next.range.start != self.left.start) {
            self.readings.clear();
        }
        let mut start = self.readings.back().map_or(self.left.start, |last| last.range.end);
        while self.readings.len() < reader.max_readings && start < self.left.end {
            let len = reader.block_size.max(SMALL_BLOCK as u64).min(self.left.end - start);
            let task = tokio::spawn(Arc::clone(reader).read(start, len as usize));
            self.readings.push_back(Reading { range: start..start + len, task });
            start += len;
        }
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Error>>> {
        let body = self.get_mut();
        if body.left.is_empty() {
            return Poll::Ready(None);
        }
        // On an error hyper closes the connection, so the client gets less than it was promised.
        let chunk = ready!(body.poll_chunk(context)).inspect_err(|failure| {
            if let Some(download) = &mut body.download {
                download.fail(failure);
            }
        })?;
        body.left.start += chunk.len() as u64;
        body.rest.take_if(|rest| rest.taken == rest.len);
        if body.rest.is_none() {
            body.read_ahead();
        }
        if let Some(on_progress) = &body.on_progress {
            on_progress();
        }
        Poll::Ready(Some(Ok(Frame::data(chunk))))
    }

    fn is_end_stream(&self) -> bool {
        self.left.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.left.end - self.left.start)
    }
}

/// Reads the blocks of one file. It doesn't keep the file open, so that paused clients can't use up
/// the descriptors.
pub(super) struct BlockReader {
    site: Arc<Site>,
    blocks: Arc<Blocks>,
    place: Place,
    /// Tells the file from any other that is put in its place.
    salt: [u8; 32],
    block_size: u64,
    /// How many blocks may be read at once.
    max_readings: usize,
    /// For a download, how many of the file's losses the user has been told of. It stops at any more.
    pub known_losses: Option<usize>,
}

impl BlockReader {
    pub(super) fn new(site: Arc<Site>, blocks: Arc<Blocks>, place: Place, open: &OpenFile) -> Self {
        let salt = open.file.salt;
        let block_size = open.block_size();
        let is_one_at_a_time = block_size > SMALL_BLOCK as u64 || open.prefers_order();
        let max_readings = if is_one_at_a_time { 1 } else { SMALL_BLOCKS_AHEAD };
        Self { site, blocks, place, salt, block_size, max_readings, known_losses: None }
    }

    /// Reads at most `len` bytes.
    async fn read(self: Arc<Self>, offset: u64, len: usize) -> Result<Block, Error> {
        let permit = Arc::clone(&self.blocks.reading).acquire_many_owned(len as u32).await;
        let permit = permit.expect("the semaphore is never closed");
        // The buffer is allocated here and not on the reading threads. An allocator has a heap for
        // each thread, and only in one heap can each block reuse the memory of the last.
        let mut buffer = vec![0; len];
        let read = move || {
            let _permit = permit;
            match self.read_into(&mut buffer, offset) {
                Err(Error::Caller { .. }) if self.site.changes_unseen(&self.place) => {
                    self.read_into(&mut buffer, offset)
                }
                outcome => outcome,
            }
        };
        spawn_blocking(read).await.unwrap_or(Err(PANICKED))
    }

    /// Reads a block, which takes over the buffer unless it fails.
    fn read_into(&self, buffer: &mut Vec<u8>, offset: u64) -> Result<Block, Error> {
        let open = self.site.open_unless_open(&self.place)?;
        if open.file.salt != self.salt {
            return Err(Error::Changed);
        }
        let len = open
            .read(buffer, offset)
            .inspect_err(|failure| self.site.note_failure(&self.place, offset, failure))?;
        if self.known_losses.is_some_and(|known| open.losses().len() > known) {
            self.site.note_damage(&self.place, offset);
            return Err(Error::Refused(
                "Part of the file is damaged. Download it again to save it with zeros in that part.",
            ));
        }
        buffer.truncate(len);
        Ok(self.blocks.split(mem::take(buffer)))
    }
}

/// The plaintext that has been read for all replies, and has yet to be sent.
pub(super) struct Blocks {
    /// A permit for each byte that may be being read.
    reading: Arc<Semaphore>,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    /// By number, so the oldest comes first.
    blocks: BTreeMap<u64, Vec<u8>>,
    next_number: u64,
}

/// What one read has given.
struct Block {
    first: Bytes,
    rest: Option<RestOfBlock>,
}

impl Blocks {
    pub(super) fn new() -> Self {
        Self { reading: Arc::new(Semaphore::new(MAX_READING)), waiting: Mutex::default() }
    }

    /// Takes the first chunk of some bytes, and keeps the rest for as long as there is room.
    fn split(self: &Arc<Self>, bytes: Vec<u8>) -> Block {
        if bytes.capacity() <= SMALL_BLOCK {
            return Block { first: bytes.into(), rest: None };
        }
        let first = Bytes::copy_from_slice(&bytes[..bytes.len().min(CHUNK)]);
        let len = bytes.len();
        let mut waiting = lock(&self.waiting);
        let number = waiting.next_number;
        waiting.next_number += 1;
        waiting.blocks.insert(number, bytes);
        while waiting.blocks.values().map(Vec::capacity).sum::<usize>() > MAX_WAITING {
            waiting.blocks.pop_first();
        }
        let rest = RestOfBlock { blocks: Arc::clone(self), number, taken: first.len(), len };
        Block { first, rest: Some(rest) }
    }
}

/// A reply's claim on a block in [`Blocks`]. Dropping it frees the block.
struct RestOfBlock {
    blocks: Arc<Blocks>,
    number: u64,
    taken: usize,
    len: usize,
}

impl RestOfBlock {
    /// The next chunk, unless the block is finished or has been thrown away.
    fn next_chunk(&mut self) -> Option<Bytes> {
        let waiting = lock(&self.blocks.waiting);
        let block = waiting.blocks.get(&self.number)?;
        let chunk = block[self.taken..].chunks(CHUNK).next()?;
        self.taken += chunk.len();
        Some(Bytes::copy_from_slice(chunk))
    }
}

impl Drop for RestOfBlock {
    fn drop(&mut self) {
        lock(&self.blocks.waiting).blocks.remove(&self.number);
    }
}
