//! A reply's body, which is read only as fast as the client takes it, within a bound on memory.
//!
//! A file is decrypted a whole segment at a time, which may be 4 MiB, and a paused player may stop
//! taking it at any byte and stay for hours. So a reply owns only a small chunk. The rest of its
//! block waits in [`Blocks`], where it may be thrown away to make room, and then is read again.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use hyper::body::{Bytes, Frame, SizeHint};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::site::{Place, Site};
use super::source::OpenFile;
use crate::Error;
use crate::sync::lock;

/// The most bytes that a reply takes at a time.
pub(super) const CHUNK: usize = 64 * 1024;
/// The most bytes that are being read at once.
const MAX_READING: usize = 16 << 20;
/// The most bytes that wait for clients to take them.
const MAX_WAITING: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Body {
    /// The whole of a reply that the server wrote itself, or the start of a file's.
    first: Option<Bytes>,
    reader: Option<Arc<BlockReader>>,
    /// The offsets that have yet to be sent.
    left: Range<u64>,
    reading: Option<Reading>,
    rest: Option<RestOfBlock>,
    /// Called each time the client has made room for more.
    pub on_progress: Option<Box<dyn Fn() + Send>>,
}

type Reading = Pin<Box<dyn Future<Output = Result<Block, Error>> + Send>>;

impl Body {
    pub(super) fn text(text: String) -> Self {
        Self { left: 0..text.len() as u64, first: Some(text.into()), ..Self::default() }
    }

    pub(super) fn file(reader: BlockReader, range: Range<u64>) -> Self {
        Self { reader: Some(Arc::new(reader)), left: range, ..Self::default() }
    }

    /// Reads the first block now, while a failure can still be given a status and a page.
    pub(super) async fn read_first_block(&mut self) -> Result<(), Error> {
        if !self.left.is_empty() {
            self.first = Some(poll_fn(|context| self.poll_chunk(context)).await?);
        }
        Ok(())
    }

    fn poll_chunk(&mut self, context: &mut Context<'_>) -> Poll<Result<Bytes, Error>> {
        if let Some(chunk) = self.first.take() {
            return Poll::Ready(Ok(chunk));
        }
        if let Some(chunk) = self.rest.as_mut().and_then(RestOfBlock::next_chunk) {
            return Poll::Ready(Ok(chunk));
        }
        self.rest = None;
        let reader = self.reader.as_ref().expect("only a file has more than its first chunk");
        let reading = self
            .reading
            .get_or_insert_with(|| Box::pin(Arc::clone(reader).read(self.left.clone())));
        let outcome = ready!(reading.as_mut().poll(context));
        self.reading = None;
        let block = outcome?;
        self.rest = block.rest;
        Poll::Ready(Ok(block.first))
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
        let chunk = ready!(body.poll_chunk(context))?;
        body.left.start += chunk.len() as u64;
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
}

impl BlockReader {
    pub(super) fn new(site: Arc<Site>, blocks: Arc<Blocks>, place: Place, open: &OpenFile) -> Self {
        Self { site, blocks, place, salt: open.file.salt, block_size: open.block_size() }
    }

    /// Reads the block at the start of a range.
    async fn read(self: Arc<Self>, range: Range<u64>) -> Result<Block, Error> {
        let len = (range.end - range.start).min(self.block_size) as usize;
        let permit = Arc::clone(&self.blocks.reading).acquire_many_owned(len as u32).await;
        let permit = permit.expect("the semaphore is never closed");
        // The buffer is allocated here and not on the reading threads. An allocator has a heap for
        // each thread, and only in one heap can each block reuse the memory of the last.
        let buffer = vec![0; len];
        run_blocking(move || {
            let block = self.read_into(buffer, range.start);
            drop(permit);
            block
        })
        .await
    }

    fn read_into(&self, mut buffer: Vec<u8>, offset: u64) -> Result<Block, Error> {
        let open = self.site.open_unless_open(&self.place)?;
        if open.file.salt != self.salt {
            return Err(Error::Refused("The file was replaced."));
        }
        let len = open
            .read(&mut buffer, offset)
            .inspect_err(|failure| self.site.note_failure(&self.place, offset, failure))?;
        buffer.truncate(len);
        Ok(self.blocks.split(buffer))
    }
}

/// Does work that may block on another thread. If it panics, only its own request fails.
pub(super) async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    match spawn_blocking(work).await {
        Ok(outcome) => outcome,
        Err(_panic) => Err(Error::Refused("The server's own messages say why.")),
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
        if bytes.capacity() <= CHUNK {
            return Block { first: bytes.into(), rest: None };
        }
        let first = Bytes::copy_from_slice(&bytes[..bytes.len().min(CHUNK)]);
        let mut waiting = lock(&self.waiting);
        let number = waiting.next_number;
        waiting.next_number += 1;
        waiting.blocks.insert(number, bytes);
        while waiting.blocks.values().map(Vec::capacity).sum::<usize>() > MAX_WAITING {
            waiting.blocks.pop_first();
        }
        let rest = RestOfBlock { blocks: Arc::clone(self), number, taken: first.len() };
        Block { first, rest: Some(rest) }
    }
}

/// A reply's claim on a block in [`Blocks`]. Dropping it frees the block.
struct RestOfBlock {
    blocks: Arc<Blocks>,
    number: u64,
    taken: usize,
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
