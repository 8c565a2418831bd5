//! The bound on the memory that plaintext takes.
//!
//! A source decrypts a whole segment at a time, which may be 4 MiB, and a paused player may stop
//! taking it at any byte and stay for hours. So a reply owns only a small chunk. The rest of its
//! segment waits here, where it may be thrown away to make room, and then is read again.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use hyper::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::sync::lock;

/// The most that a reply takes at a time.
pub(super) const CHUNK: usize = 64 * 1024;
/// The most that is being read at once, and the most that waits for clients.
const MAX_READING: usize = 16 << 20;
const MAX_WAITING: usize = 32 << 20;

/// The plaintext that has been read for all replies, and has yet to be sent.
pub(super) struct Blocks {
    reading: Arc<Semaphore>,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    /// By number, so the oldest comes first.
    blocks: BTreeMap<u64, Vec<u8>>,
    next_number: u64,
}

impl Blocks {
    pub(super) fn new() -> Self {
        Self { reading: Arc::new(Semaphore::new(MAX_READING)), waiting: Mutex::default() }
    }

    /// Waits until `len` more bytes, at most one segment, may be read.
    pub(super) async fn reserve(&self, len: usize) -> OwnedSemaphorePermit {
        let permit = Arc::clone(&self.reading).acquire_many_owned(len as u32).await;
        permit.expect("the semaphore is never closed")
    }

    /// Returns the first chunk of a block, and a claim on the rest if there is more.
    pub(super) fn split(self: &Arc<Self>, block: Vec<u8>) -> (Bytes, Option<Rest>) {
        if block.capacity() <= CHUNK {
            return (block.into(), None);
        }
        let first = Bytes::copy_from_slice(&block[..block.len().min(CHUNK)]);
        let Waiting { blocks, next_number } = &mut *lock(&self.waiting);
        *next_number += 1;
        blocks.insert(*next_number, block);
        while blocks.values().map(Vec::capacity).sum::<usize>() > MAX_WAITING {
            blocks.pop_first();
        }
        let rest = Rest { blocks: Arc::clone(self), number: *next_number, taken: first.len() };
        (first, Some(rest))
    }
}

/// A reply's claim on the rest of a block.
pub(super) struct Rest {
    blocks: Arc<Blocks>,
    number: u64,
    taken: usize,
}

impl Rest {
    /// The next chunk, unless the block is finished or has been thrown away.
    pub(super) fn next_chunk(&mut self) -> Option<Bytes> {
        let waiting = lock(&self.blocks.waiting);
        let chunk = waiting.blocks.get(&self.number)?[self.taken..].chunks(CHUNK).next()?;
        self.taken += chunk.len();
        Some(Bytes::copy_from_slice(chunk))
    }
}

impl Drop for Rest {
    fn drop(&mut self) {
        lock(&self.blocks.waiting).blocks.remove(&self.number);
    }
}
