//! A bounded, ordered pipeline that overlaps reading, the cipher and writing.
//!
//! Every thread does the same: take a free batch, fill it, work on it, and hand it in. The thread
//! that hands in the batch that is due writes it, and goes on writing for as long as others are
//! ready. So no thread waits for its turn, and the threads share themselves out between the stages
//! as the load demands: with a slow output one of them writes without a pause.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};
use std::{hint, mem, thread};

use super::batch::Batch;
use crate::sync::{lock, thread_count};
use crate::{Layout, Result};

/// Most files are small, and clearing a full batch would cost them more than the cipher does. So
/// the first batch has this size, and each one that fills up is followed by a larger one.
const FIRST_BATCH_BYTES: usize = 64 * 1024;

/// Large enough to make system calls rare, and small enough to stay in a core's cache.
const BATCH_BYTES: usize = 512 * 1024;

/// Inputs up to this size are done before another thread would have started.
const SERIAL_BYTES: usize = 1024 * 1024;

/// This bounds the memory of all batches together, which matters with the largest segments.
const MAX_BYTES: usize = 64 << 20;

/// Reading and writing are one thread's work each, and two more keep up with them.
const USEFUL_THREADS: usize = 4;

/// The address space that another thread may take. Most of it is the arena that glibc's allocator
/// sets aside for the thread, and the rest covers its stack and its batches.
const ROOM_FOR_A_THREAD: usize = 128 << 20;

/// Where the pipeline's pieces come from.
pub(super) trait Input: Sync {
    fn layout(&self) -> Layout;

    /// Puts the next pieces that no thread has had into `batch`, or returns `None` if there are no
    /// more. Unless it is the last or comes with an error, a batch has at least one piece.
    ///
    /// With an error, the batch holds the full pieces that came before it. An input that can wait
    /// for long gives up once `cancelled` is true.
    fn fill(&self, batch: &mut Batch, cancelled: impl Fn() -> bool) -> Option<Result<()>>;
}

/// Calls `work` on each batch, in parallel, and `emit` on the results in order, until the input
/// ends, `emit` breaks or there is an error. An error takes its place in that order too, so what is
/// emitted doesn't depend on the number of threads. With `threads` at 0 that number is chosen here.
pub(super) fn run<T: Send>(
    input: &impl Input,
    threads: usize,
    work: impl Fn(&mut Batch) -> T + Sync,
    mut emit: impl FnMut(&Batch, T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let layout = input.layout();
    let room_for = |bytes: usize| (bytes / layout.segment_len()).max(1);
    let full_room = full_room(layout);

    let mut batch = Batch::new(layout, room_for(FIRST_BATCH_BYTES));
    let mut done = 0;
    let due = loop {
        let read = input.fill(&mut batch, || false).expect("the input has not ended");
        let result = work(&mut batch);
        if let Some(outcome) = deliver(&mut emit, &batch, result, read) {
            return outcome;
        }
        done = batch.bytes().len().saturating_add(done);
        if threads != 1 && done > SERIAL_BYTES {
            break batch.end();
        }
        if batch.room() < full_room && batch.end() - batch.first == batch.room() as u64 {
            batch = Batch::new(layout, full_room.min(4 * batch.room()));
        }
    };
    drop(batch);

    let most_batches = MAX_BYTES / (full_room * layout.record_len());
    let threads = affordable_threads(threads).min(most_batches);
    let batches = if threads == 1 { 1 } else { most_batches.min(2 * threads) };
    let free = (0..batches).map(|_| Batch::new(layout, full_room)).collect();
    let pipeline = Pipeline {
        input,
        work,
        emit: Mutex::new(emit),
        queue: Mutex::new(BatchQueue {
            free,
            ready: BTreeMap::new(),
            due,
            state: RunState::Running,
        }),
        changed: Condvar::new(),
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, || pipeline.run_worker());
        }
        pipeline.run_worker();
    });
    match mem::replace(&mut lock(&pipeline.queue).state, RunState::Running) {
        RunState::Finished(outcome) => outcome,
        RunState::Running | RunState::Panicked => unreachable!("the threads stop for nothing else"),
    }
}

/// How many pieces a full batch has.
pub(super) fn full_room(layout: Layout) -> usize {
    (BATCH_BYTES / layout.segment_len()).max(1)
}

/// Emits a batch. If it is the last to be emitted, this returns the outcome of the whole run.
fn deliver<T>(
    emit: &mut impl FnMut(&Batch, T) -> Result<ControlFlow<()>>,
    batch: &Batch,
    result: T,
    read: Result<()>,
) -> Option<Result<()>> {
    match emit(batch, result) {
        Ok(ControlFlow::Continue(())) => (read.is_err() || batch.is_last).then_some(read),
        Ok(ControlFlow::Break(())) => Some(Ok(())),
        Err(error) => Some(Err(error)),
    }
}

/// What the threads of one run share.
struct Pipeline<'a, I, W, E, T> {
    input: &'a I,
    work: W,
    emit: Mutex<E>,
    queue: Mutex<BatchQueue<T>>,
    /// Signals a free batch or a new state.
    changed: Condvar,
}

struct BatchQueue<T> {
    free: Vec<Batch>,
    /// The batches that wait to be emitted, by the index of their first piece.
    ready: BTreeMap<u64, DoneBatch<T>>,
    /// The first index of the batch to emit. It stays put while that batch is written, so that no
    /// other can be.
    due: u64,
    state: RunState,
}

/// A batch that has been worked on.
struct DoneBatch<T> {
    batch: Batch,
    result: T,
    /// How the reading of this batch ended.
    read: Result<()>,
}

enum RunState {
    Running,
    Finished(Result<()>),
    /// The caller's reader or writer has panicked, and the scope will pass that on.
    Panicked,
}

impl<T> BatchQueue<T> {
    fn is_running(&self) -> bool {
        matches!(self.state, RunState::Running)
    }
}

impl<I, W, E, T> Pipeline<'_, I, W, E, T>
where
    I: Input,
    W: Fn(&mut Batch) -> T,
    E: FnMut(&Batch, T) -> Result<ControlFlow<()>>,
{
    fn run_worker(&self) {
        let guard = StopOnUnwind { queue: &self.queue, changed: &self.changed };
        while let Some(mut batch) = self.take_free()
            && let Some(read) = self.input.fill(&mut batch, || !lock(&self.queue).is_running())
        {
            let result = (self.work)(&mut batch);
            self.hand_in(DoneBatch { batch, result, read });
        }
        mem::forget(guard);
    }

    fn take_free(&self) -> Option<Batch> {
        let must_wait = |queue: &mut BatchQueue<T>| queue.is_running() && queue.free.is_empty();
        let queue = self.changed.wait_while(lock(&self.queue), must_wait);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        if queue.is_running() { queue.free.pop() } else { None }
    }

    fn hand_in(&self, done: DoneBatch<T>) {
        let mut queue = lock(&self.queue);
        queue.ready.insert(done.batch.first, done);
        while let (true, due) = (queue.is_running(), queue.due)
            && let Some(DoneBatch { batch, result, read }) = queue.ready.remove(&due)
        {
            drop(queue);
            let outcome = deliver(&mut *lock(&self.emit), &batch, result, read);
            queue = lock(&self.queue);
            if let Some(outcome) = outcome {
                queue.state = RunState::Finished(outcome);
            }
            queue.due = batch.end();
            queue.free.push(batch);
            self.changed.notify_all();
        }
    }
}

/// Releases the other threads when it is dropped, which only a panic does: a thread that finishes
/// forgets it. Asking [`thread::panicking`] would not do, since that is also true when the whole
/// call is made from a destructor during a panic of the caller's own.
struct StopOnUnwind<'a, T> {
    queue: &'a Mutex<BatchQueue<T>>,
    changed: &'a Condvar,
}

impl<T> Drop for StopOnUnwind<'_, T> {
    fn drop(&mut self) {
        lock(self.queue).state = RunState::Panicked;
        self.changed.notify_all();
    }
}

/// The threads to use, with the caller's own, when `wanted` were asked for. 0 asks for as many as
/// help.
///
/// A thread that the system refuses is no trouble. But one that starts and then finds no memory
/// aborts the process, so under a limit such as `ulimit -v` the number is lowered until all fit.
pub(super) fn affordable_threads(wanted: usize) -> usize {
    let mut threads = thread_count(wanted, USEFUL_THREADS, 0);
    while threads > 1 && !has_room(ROOM_FOR_A_THREAD.saturating_mul(threads - 1)) {
        threads /= 2;
    }
    threads
}

/// Whether this much can be allocated. The pages are never touched, so they use no real memory.
fn has_room(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    // The compiler may assume that an allocation succeeds if nothing looks at it.
    probe.try_reserve_exact(bytes).is_ok() && !hint::black_box(probe.as_ptr()).is_null()
}
