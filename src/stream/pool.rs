//! Threads that take jobs from one producer, work on them side by side, and emit them in order.
//!
//! The threads of the [pipeline](super::pipeline) fetch their own input. Here it is handed to them,
//! so one stage can feed another: the cipher feeds the decompressor, and the compressor the cipher.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, mem, thread};

use super::pipeline;
use crate::sync::lock;
use crate::{Error, Result};

/// The producer's end of a pool.
pub(crate) trait Pool<J>: Send {
    /// Takes `job`, and leaves one in its place whose buffers can be used again. A lone job is done
    /// on the caller's thread, which is why this asks whether it `is_last`.
    fn submit(&mut self, job: &mut J, is_last: bool) -> Result<()>;

    /// Fails if a job has, so that a producer that waits for input can give up.
    fn check(&self) -> Result<()>;
}

/// Calls `work` on each job that `produce` submits, with a state `S` for each thread, and then
/// `emit` in order. Errors take their place in that order, so the outcome doesn't depend on the
/// number of threads. With `threads` at 0 that number is chosen here.
pub(crate) fn run<J: Default + Send, S: Default + Send, T>(
    threads: usize,
    work: impl Fn(&mut S, &mut J) -> Result<()> + Sync,
    emit: impl FnMut(&mut J) -> Result<()> + Send,
    produce: impl FnOnce(&mut dyn Pool<J>) -> Result<T>,
) -> Result<T> {
    let queue = Queue {
        waiting: VecDeque::new(),
        ready: BTreeMap::new(),
        free: Vec::new(),
        submitted: 0,
        due: 0,
        is_closed: false,
        failure: None,
    };
    let (queue, changed, emit) = (Mutex::new(queue), Condvar::new(), Mutex::new(emit));
    let shared = Shared { work, emit, queue, changed };
    let produced = thread::scope(|scope| {
        let _close = OnDrop(|| shared.change(|queue| queue.is_closed = true));
        let state = S::default();
        produce(&mut Producer { shared: &shared, scope, state, threads, limit: None, started: 0 })
    });
    let failure = lock(&shared.queue).failure.take();
    failure.map_or(produced, Err)
}

struct Shared<J, W, E> {
    work: W,
    emit: Mutex<E>,
    queue: Mutex<Queue<J>>,
    changed: Condvar,
}

struct Queue<J> {
    /// The jobs that no thread has taken, with their numbers.
    waiting: VecDeque<(u64, J)>,
    /// The jobs that wait to be emitted, and how their work went.
    ready: BTreeMap<u64, (J, Result<()>)>,
    free: Vec<J>,
    submitted: u64,
    /// The number of the job to emit. It stays put meanwhile, so that no other is emitted.
    due: u64,
    is_closed: bool,
    failure: Option<Error>,
}

impl<J, W, E: FnMut(&mut J) -> Result<()>> Shared<J, W, E> {
    fn change(&self, change: impl FnOnce(&mut Queue<J>)) {
        change(&mut lock(&self.queue));
        self.changed.notify_all();
    }

    /// Waits until `is_done` or a failure.
    fn wait(&self, is_done: impl Fn(&Queue<J>) -> bool) -> Result<MutexGuard<'_, Queue<J>>> {
        let must_wait = |queue: &mut Queue<J>| queue.failure.is_none() && !is_done(queue);
        let queue = self.changed.wait_while(lock(&self.queue), must_wait);
        let queue = queue.unwrap_or_else(PoisonError::into_inner);
        if queue.failure.is_some() { Err(stopped()) } else { Ok(queue) }
    }

    fn serve<S: Default>(&self)
    where
        W: Fn(&mut S, &mut J) -> Result<()>,
    {
        // Only a panic drops this. It releases the other threads, and the scope then passes it on.
        let on_panic = OnDrop(|| self.change(|queue| queue.failure = Some(stopped())));
        let mut state = S::default();
        while self.take_job().map(|job| self.work_on(&mut state, job)).is_some() {}
        mem::forget(on_panic);
    }

    fn take_job(&self) -> Option<(u64, J)> {
        self.wait(|queue| queue.is_closed || !queue.waiting.is_empty()).ok()?.waiting.pop_front()
    }

    /// Whoever finishes the job that is due emits it, and any that are ready behind it.
    fn work_on<S>(&self, state: &mut S, (number, mut job): (u64, J))
    where
        W: Fn(&mut S, &mut J) -> Result<()>,
    {
        let worked = (self.work)(state, &mut job);
        let mut queue = lock(&self.queue);
        queue.ready.insert(number, (job, worked));
        while let (None, due) = (&queue.failure, queue.due)
            && let Some((mut job, worked)) = queue.ready.remove(&due)
        {
            drop(queue);
            let emitted = worked.and_then(|()| lock(&self.emit)(&mut job));
            queue = lock(&self.queue);
            queue.failure = queue.failure.take().or(emitted.err());
            queue.due += 1;
            queue.free.push(job);
            self.changed.notify_all();
        }
    }
}

struct Producer<'scope, 'env, J, S, W, E> {
    shared: &'env Shared<J, W, E>,
    scope: &'scope thread::Scope<'scope, 'env>,
    /// For the jobs that are done on the producer's own thread.
    state: S,
    threads: usize,
    /// How many threads may be started, once a second job has made that worth finding out.
    limit: Option<usize>,
    started: usize,
}

impl<J, S, W, E> Pool<J> for Producer<'_, '_, J, S, W, E>
where
    J: Default + Send,
    S: Default + Send,
    W: Fn(&mut S, &mut J) -> Result<()> + Sync,
    E: FnMut(&mut J) -> Result<()> + Send,
{
    fn submit(&mut self, job: &mut J, is_last: bool) -> Result<()> {
        let shared = self.shared;
        if self.started > 0 || !is_last {
            let limit =
                *self.limit.get_or_insert_with(|| pipeline::affordable_threads(self.threads));
            if limit > 1 && self.started < limit {
                // If the system has no thread to give, the others do its share.
                let thread = thread::Builder::new().spawn_scoped(self.scope, || shared.serve());
                self.started += usize::from(thread.is_ok());
            }
        }
        let most_jobs = (2 * self.started as u64).max(1);
        let mut queue = shared.wait(|queue| queue.submitted - queue.due < most_jobs)?;
        let numbered = (queue.submitted, mem::take(job));
        queue.submitted += 1;
        if self.started == 0 {
            drop(queue);
            shared.work_on(&mut self.state, numbered);
            queue = shared.wait(|_| true)?;
        } else {
            queue.waiting.push_back(numbered);
            shared.changed.notify_all();
        }
        *job = queue.free.pop().unwrap_or_default();
        Ok(())
    }

    fn check(&self) -> Result<()> {
        self.shared.wait(|_| true).map(drop)
    }
}

/// What the producer is told. [`run`] returns the failure itself.
fn stopped() -> Error {
    Error::Write(io::Error::other("an earlier write failed"))
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
