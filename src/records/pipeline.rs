//! Overlapping reading, the cipher and writing, in bounded memory.
//!
//! Every thread does the same: take a free batch, fill it, work on it, and hand it in to the
//! [queue](super::queue). So the threads share themselves out between the stages as the load demands.

use std::ops::ControlFlow;
use std::thread;

use super::batch::Batch;
use super::input::Input;
use super::queue::{Queue, affordable_threads};
use crate::Result;
use crate::format::Layout;

/// Most files are small, and clearing a full batch would cost them more than the cipher does. So a
/// stream's first batch has this size, and each one that fills up is followed by a larger one.
const FIRST_BATCH_BYTES: usize = 64 * 1024;

/// Large enough to make system calls rare, and small enough to stay in a core's cache.
const BATCH_BYTES: usize = 512 * 1024;

/// A thread that works alone gains nothing from larger batches, and each page that they add must be
/// faulted in.
const SERIAL_BATCH_BYTES: usize = 128 * 1024;

/// Inputs up to this size are done before another thread would have started.
const SERIAL_BYTES: usize = 1024 * 1024;

/// Up to this size, threads and their batches cost more than they save. So unless they are asked
/// for, they wait until the input is known to be larger.
const SMALL_INPUT: usize = 4 << 20;

/// This bounds the memory of all batches together, which matters with the largest segments.
const MAX_BYTES: usize = 64 << 20;

/// Calls `work` on each batch, in parallel, and `emit` on the results in order, until the input
/// ends, `emit` breaks or there is an error. With `threads` at 0 their number is chosen here.
pub(crate) fn run<T: Send>(
    input: &impl Input,
    threads: usize,
    work: impl Fn(&mut Batch) -> T + Sync,
    mut emit: impl FnMut(&Batch, T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let layout = input.layout();
    let full_capacity = full_capacity(layout);

    // The pieces that were read before an error are emitted before it is returned.
    let mut deliver = |batch: &mut Batch, (result, read): (T, Result<()>)| {
        if emit(batch, result)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        read?;
        Ok(if batch.is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };

    // The start of the input is done on the caller's thread alone.
    let first_capacity = match input.pieces() {
        // From a server, each small batch would be a request of its own.
        Some(pieces) => pieces.min(full_capacity as u64) as usize,
        None => capacity_for(FIRST_BATCH_BYTES, layout),
    };
    let mut batch = Batch::new(layout, first_capacity);
    let serial_capacity = capacity_for(SERIAL_BATCH_BYTES, layout);
    let is_large = input.len_left().is_some_and(|len| len > SMALL_INPUT as u64);
    let serial_bytes = if threads == 0 && !is_large { SMALL_INPUT } else { SERIAL_BYTES };
    let mut done = 0;
    let due = loop {
        let read = input.fill(&mut batch, || false).expect("the input has not ended");
        let result = work(&mut batch);
        if deliver(&mut batch, (result, read))?.is_break() {
            return Ok(());
        }
        done = batch.bytes().len().saturating_add(done);
        if done > serial_bytes {
            break batch.end();
        }
        let was_filled = batch.end() - batch.first == batch.capacity() as u64;
        if was_filled && batch.capacity() < serial_capacity {
            batch = Batch::new(layout, serial_capacity);
        }
    };
    drop(batch);

    let max_batches = MAX_BYTES / (full_capacity * layout.record_len());
    let threads = affordable_threads(threads).min(max_batches);
    let batches = if threads == 1 { 1 } else { max_batches.min(2 * threads) };
    let queue = Queue::new(due, deliver);
    for _ in 0..batches {
        queue.add_free(Batch::new(layout, full_capacity));
    }
    let worker = || {
        while let Some(mut batch) = queue.take_free()
            && let Some(read) = input.fill(&mut batch, || queue.has_ended())
        {
            let result = work(&mut batch);
            queue.hand_in(batch.first..batch.end(), batch, (result, read));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, || queue.run_worker(worker));
        }
        queue.run_worker(worker);
    });
    assert!(queue.has_ended(), "an input ends with a last batch or an error");
    queue.finish()
}

/// How many pieces a full batch has.
pub(crate) fn full_capacity(layout: Layout) -> usize {
    capacity_for(BATCH_BYTES, layout)
}

fn capacity_for(bytes: usize, layout: Layout) -> usize {
    (bytes / layout.segment_len()).max(1)
}
