//! Encoding on a thread of its own, so that the writer waits for it only at the end of a group.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::{io, panic};

use super::code::Encoder;
use super::page::{self, Page};
use crate::sync::lock;

/// The blocks that may wait for the encoder, which does its work in bursts.
const QUEUED_BLOCKS: usize = 8;

/// Consecutive data pages of one group.
pub(super) type Block = Vec<Page>;

/// An encoder, and the thread that feeds it for the length of one group.
pub(super) struct Coder {
    encoder: Arc<Mutex<Encoder>>,
    worker: Option<Worker>,
    /// Blocks that the encoder has finished with.
    spare: Arc<Mutex<Vec<Block>>>,
}

struct Worker {
    queue: SyncSender<Block>,
    thread: JoinHandle<()>,
}

impl Coder {
    pub(super) fn new(parity_pages: usize) -> Self {
        let encoder = Arc::new(Mutex::new(Encoder::new(parity_pages)));
        Self { encoder, worker: None, spare: Arc::default() }
    }

    /// Takes a block to encode, and gives another to fill.
    pub(super) fn exchange(&mut self, block: Block) -> Block {
        self.worker = self.worker.take().or_else(|| self.start().ok());
        let Some(worker) = &self.worker else {
            // The system has no thread to give.
            encode(&mut lock(&self.encoder), &block);
            return block;
        };
        // This fails only if the thread has panicked, which `wait` passes on.
        _ = worker.queue.send(block);
        lock(&self.spare).pop().unwrap_or_default()
    }

    fn start(&self) -> io::Result<Worker> {
        let (queue, blocks): (_, Receiver<Block>) = mpsc::sync_channel(QUEUED_BLOCKS);
        let (encoder, spare) = (self.encoder.clone(), self.spare.clone());
        let thread = thread::Builder::new().spawn(move || {
            for block in blocks {
                encode(&mut lock(&encoder), &block);
                lock(&spare).push(block);
            }
        })?;
        Ok(Worker { queue, thread })
    }

    /// The encoder, once it has had every block.
    pub(super) fn wait(&mut self) -> MutexGuard<'_, Encoder> {
        if let Some(Worker { queue, thread }) = self.worker.take() {
            drop(queue);
            thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
        lock(&self.encoder)
    }
}

pub(super) fn encode(encoder: &mut Encoder, block: &[Page]) {
    block.iter().for_each(|page| encoder.push(page::payload(page)));
}
