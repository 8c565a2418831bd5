//! Putting jobs back in order after threads have worked on them side by side.
//!
//! The thread that hands in the job that is due emits it, and goes on emitting for as long as the
//! next is ready. So no thread waits for its turn, and with a slow output one of them writes
//! without a pause. An error takes its place in the order too, so what is emitted doesn't depend on
//! the number of threads.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, PoisonError};
use std::{hint, io, mem};

use crate::sync::{lock, thread_count};
use crate::{Error, Result};

/// Reading and writing are one thread's work each, and two more keep up with them.
const USEFUL_THREADS: usize = 4;

/// The address space that another thread may take. Most of it is the arena that glibc's allocator
/// sets aside for the thread, and the rest covers its stack and its jobs.
const ROOM_FOR_A_THREAD: usize = 128 << 20;

/// Passes each job `J`, with the result `R` of the work on it, to `emit` in order.
///
/// A job that has been emitted is free, and its buffers are used again. A fixed number of jobs thus
/// bounds the memory.
pub(super) struct Queue<J, R, E> {
    emit: Mutex<E>,
    state: Mutex<State<J, R>>,
    /// Signals a free job, or the end of the run.
    changed: Condvar,
}

struct State<J, R> {
    free: Vec<J>,
    /// The jobs that wait to be emitted, by their numbers.
    ready: BTreeMap<u64, Ready<J, R>>,
    /// The number of the job to emit. It stays put meanwhile, so that no other is emitted.
    due: u64,
    /// How the run has ended, if `emit` has broken or failed, or a thread has panicked.
    outcome: Option<Result<()>>,
}

struct Ready<J, R> {
    job: J,
    result: R,
    /// The number of the job that follows it.
    next: u64,
}

impl<J, R, E: FnMut(&mut J, R) -> Result<ControlFlow<()>>> Queue<J, R, E> {
    /// A queue with no jobs yet. The first to be emitted has the number `due`.
    pub(super) fn new(due: u64, emit: E) -> Self {
        let state = State { free: Vec::new(), ready: BTreeMap::new(), due, outcome: None };
        Self { emit: Mutex::new(emit), state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Adds a new job to the free ones. It is taken last, so its memory isn't touched while the
    /// others suffice.
    pub(super) fn add_free(&self, job: J) {
        lock(&self.state).free.insert(0, job);
    }

    /// Waits for a free job. `None` if the run has ended.
    pub(super) fn take_free(&self) -> Option<J> {
        let must_wait = |state: &mut State<J, R>| state.outcome.is_none() && state.free.is_empty();
        let state = self.changed.wait_while(lock(&self.state), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        if state.outcome.is_none() { state.free.pop() } else { None }
    }

    /// Takes a job that has been worked on, and emits all that are now due. `numbers` runs from
    /// this job's number to the next one's.
    pub(super) fn hand_in(&self, numbers: Range<u64>, job: J, result: R) {
        let mut state = lock(&self.state);
        state.ready.insert(numbers.start, Ready { job, result, next: numbers.end });
        while state.outcome.is_none() {
            let due = state.due;
            let Some(Ready { mut job, result, next }) = state.ready.remove(&due) else { break };
            drop(state);
            let emitted = lock(&self.emit)(&mut job, result);
            state = lock(&self.state);
            match emitted {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => state.outcome = Some(Ok(())),
                Err(error) => state.outcome = Some(Err(error)),
            }
            state.due = next;
            state.free.push(job);
            self.changed.notify_all();
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        lock(&self.state).outcome.is_some()
    }

    /// Runs one thread's `work`. If that panics the run ends, so that no other thread waits for it.
    pub(super) fn run_worker(&self, work: impl FnOnce()) {
        let guard = EndOnDrop(self);
        work();
        // Asking `thread::panicking` in the guard would not do, since that is also true when the
        // whole call is made from a destructor during a panic of the caller's own.
        mem::forget(guard);
    }

    /// The error that ended the run, if one did.
    pub(super) fn finish(&self) -> Result<()> {
        lock(&self.state).outcome.take().unwrap_or(Ok(()))
    }
}

struct EndOnDrop<'a, J, R, E>(&'a Queue<J, R, E>);

impl<J, R, E> Drop for EndOnDrop<'_, J, R, E> {
    fn drop(&mut self) {
        lock(&self.0.state).outcome =
            Some(Err(Error::Write(io::Error::other("a thread panicked"))));
        self.0.changed.notify_all();
    }
}

/// The threads to use, with the caller's own, when `wanted` were asked for. 0 asks for as many as
/// help.
///
/// A thread that the system refuses is no trouble. But one that starts and then finds no memory
/// aborts the process, so under a limit such as `ulimit -v` the number is lowered until all fit.
pub(super) fn affordable_threads(wanted: usize) -> usize {
    let mut threads = thread_count(wanted, USEFUL_THREADS, 0);
    while threads > 1 && !can_allocate(ROOM_FOR_A_THREAD.saturating_mul(threads - 1)) {
        threads /= 2;
    }
    threads
}

/// The pages are never touched, so they use no real memory.
fn can_allocate(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    // The compiler may assume that an allocation succeeds if nothing looks at it.
    probe.try_reserve_exact(bytes).is_ok() && !hint::black_box(probe.as_ptr()).is_null()
}
