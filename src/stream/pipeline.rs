//! A bounded, ordered pipeline that overlaps reading, the cipher and writing.
//!
//! Every thread does the same: take a free batch, fill it, work on it, and hand it in. The thread
//! that hands in the batch that is due writes it, and goes on writing for as long as others are
//! ready. So no thread waits for its turn, and the threads share themselves out between the stages
//! as the load demands: with a slow output one of them writes without a pause.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::batch::{Batch, Slicer};
use crate::Result;

/// Large enough to make system calls rare, and small enough to stay in a core's cache.
const BATCH_BYTES: usize = 512 * 1024;

/// Inputs up to this size are done before another thread would have started.
const SERIAL_BYTES: usize = 1024 * 1024;

/// Reading and writing are one thread's work each, and two more keep up with them.
const USEFUL_THREADS: usize = 4;

/// These bound the memory that a large thread count would ask for.
const MAX_THREADS: usize = 64;
const MAX_BYTES: usize = 64 << 20;

/// Calls `work` on each batch, in parallel, and `emit` on the results in order, until the input
/// ends or there is an error. An error takes its place in that order too, so what is emitted doesn't
/// depend on the number of threads. With `threads` at 0 that number is chosen here.
pub(super) fn run<T: Send>(
    mut input: Slicer<impl Read + Send>,
    threads: usize,
    work: impl Fn(&mut Batch) -> T + Sync,
    mut emit: impl FnMut(&Batch, T) -> Result<()> + Send,
) -> Result<()> {
    let mut batch = Batch::new(input.size(), BATCH_BYTES);
    let mut done = 0;
    while threads == 1 || done <= SERIAL_BYTES {
        input.fill(&mut batch, || false)?;
        let result = work(&mut batch);
        emit(&batch, result)?;
        if batch.is_last {
            return Ok(());
        }
        done = batch.bytes().len().saturating_add(done);
    }

    let threads = match threads {
        0 => thread::available_parallelism().map_or(1, usize::from).min(USEFUL_THREADS),
        _ => threads.min(MAX_THREADS),
    };
    let batches = (2 * threads).min(MAX_BYTES / batch.capacity());
    let mut free: Vec<_> = (1..batches).map_while(|_| batch.try_another()).collect();
    free.push(batch);
    let threads = threads.min(free.len());
    let pipeline = Pipeline {
        input: Mutex::new(Input { slicer: input, turn: 0, closed: false }),
        work,
        emit: Mutex::new(emit),
        queue: Mutex::new(Queue { free, ready: BTreeMap::new(), due: 0, outcome: None }),
        changed: Condvar::new(),
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, || pipeline.serve());
        }
        pipeline.serve();
    });
    lock(&pipeline.queue).outcome.take().expect("the last batch or an error is always emitted")
}

struct Pipeline<R, W, E, T> {
    input: Mutex<Input<R>>,
    work: W,
    emit: Mutex<E>,
    queue: Mutex<Queue<T>>,
    /// Signals a free batch or an outcome.
    changed: Condvar,
}

struct Input<R> {
    slicer: Slicer<R>,
    /// The place in the output of the next batch to be filled.
    turn: u64,
    closed: bool,
}

struct Queue<T> {
    free: Vec<Batch>,
    ready: BTreeMap<u64, (Batch, Result<T>)>,
    /// The turn to emit. It stays put while that batch is written, so no other can be.
    due: u64,
    outcome: Option<Result<()>>,
}

impl<R, W, E, T> Pipeline<R, W, E, T>
where
    R: Read,
    W: Fn(&mut Batch) -> T,
    E: FnMut(&Batch, T) -> Result<()>,
{
    fn serve(&self) {
        let _guard = StopOnPanic(&self.queue, &self.changed);
        while let Some(mut batch) = self.take_free() {
            let Some((turn, filled)) = self.fill(&mut batch) else { return };
            let result = filled.map(|()| (self.work)(&mut batch));
            self.hand_in(turn, batch, result);
        }
    }

    fn take_free(&self) -> Option<Batch> {
        let idle = |queue: &mut Queue<T>| queue.outcome.is_none() && queue.free.is_empty();
        let queue = self.changed.wait_while(lock(&self.queue), idle);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        if queue.outcome.is_some() { None } else { queue.free.pop() }
    }

    fn fill(&self, batch: &mut Batch) -> Option<(u64, Result<()>)> {
        let stopped = || lock(&self.queue).outcome.is_some();
        let mut input = self.input.lock().ok()?;
        if input.closed || stopped() {
            return None;
        }
        let filled = input.slicer.fill(batch, stopped);
        input.closed = filled.is_err() || batch.is_last;
        input.turn += 1;
        Some((input.turn - 1, filled))
    }

    fn hand_in(&self, turn: u64, batch: Batch, result: Result<T>) {
        let mut queue = lock(&self.queue);
        queue.ready.insert(turn, (batch, result));
        while let (None, due) = (&queue.outcome, queue.due)
            && let Some((batch, result)) = queue.ready.remove(&due)
        {
            drop(queue);
            let emitted = result.and_then(|result| lock(&self.emit)(&batch, result));
            queue = lock(&self.queue);
            if emitted.is_err() || batch.is_last {
                queue.outcome = Some(emitted);
            }
            queue.due += 1;
            queue.free.push(batch);
            self.changed.notify_all();
        }
    }
}

/// Releases the other threads if the caller's reader or writer panics. The scope then passes the
/// panic on, so the outcome set here is never seen.
struct StopOnPanic<'a, T>(&'a Mutex<Queue<T>>, &'a Condvar);

impl<T> Drop for StopOnPanic<'_, T> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(self.0).outcome = Some(Ok(()));
            self.1.notify_all();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
