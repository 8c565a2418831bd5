//! Writing pages.
//!
//! Data pages go out as they fill, and are then handed in blocks to an encoder on another thread.
//! The writer waits for it only at the end of a group, to write the parity.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::{mem, panic};

use super::page::{
    self, FileIdentity, Frame, GROUP_BYTES, GROUP_PAGES, PAGE, PAYLOAD, Page, PageKind,
};
use super::percent::Percent;
use super::reed_solomon::{self, Encoder};
use crate::Result;
use crate::crypto::random;
use crate::sync::lock;

/// Large enough to make system calls rare, and small enough to stay in a core's cache.
const BLOCK_PAGES: usize = 64;
const _: () = assert!(GROUP_PAGES.is_multiple_of(BLOCK_PAGES));

/// While there is a backlog, the encoder gets this many blocks for each new one.
const CATCH_UP_BLOCKS: usize = 3;

/// The blocks that may wait for the encoder, which does its work in bursts.
const QUEUED_BLOCKS: usize = 8;

/// Consecutive data pages of one group.
type Block = Vec<Page>;

/// Puts pages round a file. Until [`finish`](Self::finish), nothing that it writes marks an end,
/// so no repair can make a whole file of what a failed writer leaves.
pub(crate) struct Writer<W> {
    output: W,
    identity: FileIdentity,
    group: u64,
    /// The bytes of this group so far.
    length: usize,
    /// The pages being filled. A block that comes back from the encoder still has its old ones.
    block: Block,
    /// The pages of `block` that have been written.
    written: usize,
    /// The first group's blocks, which wait because its parity depends on its length.
    backlog: VecDeque<Block>,
    background: Option<BackgroundEncoder>,
    has_failed: bool,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(output: W, percent: Percent) -> Result<Self> {
        Ok(Self::with_identity(output, FileIdentity { id: random()?, percent }))
    }

    pub(super) fn with_identity(output: W, identity: FileIdentity) -> Self {
        Self {
            output,
            identity,
            group: 0,
            length: 0,
            block: Block::new(),
            written: 0,
            backlog: VecDeque::new(),
            background: None,
            has_failed: false,
        }
    }

    /// Writes the short page that ends the file, and the last parity.
    pub(crate) fn finish(mut self) -> io::Result<W> {
        self.check_not_failed()?;
        let slot = self.length / PAYLOAD;
        let used = self.length % PAYLOAD;
        self.free_space().fill(0);
        self.seal(slot, used);
        self.write_pages(slot % BLOCK_PAGES + 1)?;
        self.block.truncate(self.written);
        self.queue_block();
        self.end_group()?;
        Ok(self.output)
    }

    fn append(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let slot = self.length / PAYLOAD;
            let len = self.free_space().write(bytes)?;
            bytes = &bytes[len..];
            self.length += len;
            if self.length.is_multiple_of(PAYLOAD) {
                self.seal(slot, PAYLOAD);
            }
            if self.length.is_multiple_of(BLOCK_PAGES * PAYLOAD) {
                self.write_pages(BLOCK_PAGES)?;
                self.queue_block();
            }
            if self.length == GROUP_BYTES {
                self.end_group()?;
            }
        }
        self.write_pages(self.length / PAYLOAD % BLOCK_PAGES)
    }

    /// What is left of the payload that is being filled.
    fn free_space(&mut self) -> &mut [u8] {
        let index = self.length / PAYLOAD % BLOCK_PAGES;
        if index == self.block.len() {
            self.block.push([0; PAGE]);
        }
        &mut page::payload_mut(&mut self.block[index])[self.length % PAYLOAD..]
    }

    fn seal(&mut self, slot: usize, length: usize) {
        self.frame(slot, PageKind::Data, length).seal(&mut self.block[slot % BLOCK_PAGES]);
    }

    fn frame(&self, slot: usize, kind: PageKind, length: usize) -> Frame {
        let number = self.identity.first_page(self.group) + slot as u64;
        Frame { identity: self.identity, number, kind, length }
    }

    /// Writes those of the block's first `pages` that haven't been written.
    fn write_pages(&mut self, pages: usize) -> io::Result<()> {
        let start = mem::replace(&mut self.written, pages);
        self.output.write_all(self.block[start..pages].as_flattened())
    }

    /// Hands the current block to the encoder, or to the backlog.
    fn queue_block(&mut self) {
        self.backlog.push_back(mem::take(&mut self.block));
        self.written = 0;
        if self.background.is_none() && self.length == BLOCK_PAGES * PAYLOAD {
            reed_solomon::prepare_tables();
        }
        // The code depends on the number of parity pages only through the next power of two. Once
        // that is what it would be for a full group, the encoder can start to catch up.
        let so_far = self.identity.shape(self.group, self.length);
        let reach = self.identity.reach();
        if so_far.parity.next_power_of_two() == reach.next_power_of_two() {
            let background = self.background.get_or_insert_with(|| BackgroundEncoder::new(reach));
            for block in self.backlog.drain(..self.backlog.len().min(CATCH_UP_BLOCKS)) {
                self.block = background.exchange(block);
            }
        }
    }

    fn end_group(&mut self) -> io::Result<()> {
        let shape = self.identity.shape(self.group, self.length);
        let mut background =
            self.background.take().unwrap_or_else(|| BackgroundEncoder::new(shape.parity));
        let mut encoder = background.wait();
        for block in self.backlog.drain(..) {
            encode(&mut encoder, &block);
        }
        encoder.finish();
        for first in (0..shape.parity).step_by(BLOCK_PAGES) {
            self.block.resize(BLOCK_PAGES.min(shape.parity - first), [0; PAGE]);
            for index in first..first + self.block.len() {
                let frame = self.frame(shape.data + index, PageKind::Parity, shape.length);
                let page = &mut self.block[index - first];
                encoder.parity(index, page::payload_mut(page));
                frame.seal(page);
            }
            self.output.write_all(self.block.as_flattened())?;
        }
        drop(encoder);
        self.background = Some(background);
        self.group += 1;
        self.length = 0;
        Ok(())
    }

    fn check_not_failed(&self) -> io::Result<()> {
        if self.has_failed { Err(io::Error::other("an earlier write failed")) } else { Ok(()) }
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check_not_failed()?;
        self.append(bytes).inspect_err(|_| self.has_failed = true)?;
        Ok(bytes.len())
    }

    /// A page that isn't full stays behind, since a short page would end the file.
    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// An encoder, and the thread that feeds it for the length of one group.
struct BackgroundEncoder {
    encoder: Arc<Mutex<Encoder>>,
    worker: Option<Worker>,
    /// Blocks that the encoder has finished with.
    spare: Arc<Mutex<Vec<Block>>>,
}

struct Worker {
    queue: SyncSender<Block>,
    thread: JoinHandle<()>,
}

impl BackgroundEncoder {
    fn new(parity_pages: usize) -> Self {
        let encoder = Arc::new(Mutex::new(Encoder::new(parity_pages)));
        Self { encoder, worker: None, spare: Arc::default() }
    }

    /// Takes a block to encode, and gives another to fill.
    fn exchange(&mut self, block: Block) -> Block {
        if self.worker.is_none() {
            self.worker = self.start().ok();
        }
        let Some(worker) = &self.worker else {
            // No thread could be started.
            encode(&mut lock(&self.encoder), &block);
            return block;
        };
        // This fails only if the thread has panicked, which `wait` passes on.
        _ = worker.queue.send(block);
        lock(&self.spare).pop().unwrap_or_default()
    }

    fn start(&self) -> io::Result<Worker> {
        let (queue, blocks) = mpsc::sync_channel::<Block>(QUEUED_BLOCKS);
        let encoder = self.encoder.clone();
        let spare = self.spare.clone();
        let thread = thread::Builder::new().spawn(move || {
            for block in blocks {
                encode(&mut lock(&encoder), &block);
                lock(&spare).push(block);
            }
        })?;
        Ok(Worker { queue, thread })
    }

    /// The encoder, once it has had every block.
    fn wait(&mut self) -> MutexGuard<'_, Encoder> {
        if let Some(Worker { queue, thread }) = self.worker.take() {
            drop(queue);
            thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
        lock(&self.encoder)
    }
}

fn encode(encoder: &mut Encoder, block: &[Page]) {
    for page in block {
        encoder.push(page::payload(page));
    }
}
