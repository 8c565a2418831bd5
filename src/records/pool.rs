//! Threads that take jobs from one producer, and hand them in to the [queue](super::queue).
//!
//! The threads of the [pipeline](super::pipeline) fetch their own input. Here it is handed to them,
//! so one stage can feed another: the cipher feeds the decompressor, and the compressor the cipher.

use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::{io, mem, thread};

use super::queue::{Queue, affordable_threads};
use crate::sync::lock;
use crate::{Error, Result};

/// The producer's end of a pool.
pub(crate) struct Pool<'a, J> {
    /// Passes on a job and whether it is the last, and returns a free one unless a job has failed.
    exchange: &'a mut (dyn FnMut(J, bool) -> Option<J> + Send),
    has_failed: &'a (dyn Fn() -> bool + Sync),
}

impl<J: Default> Pool<'_, J> {
    /// Takes `job`, and leaves one in its place whose buffers can be used again. A lone job is done
    /// on the caller's thread, which is why this asks whether it `is_last`.
    pub(crate) fn submit(&mut self, job: &mut J, is_last: bool) -> Result<()> {
        *job = (self.exchange)(mem::take(job), is_last).ok_or_else(stopped)?;
        Ok(())
    }

    /// Fails if a job has, so that a producer that waits for input can give up.
    pub(crate) fn check(&self) -> Result<()> {
        if (self.has_failed)() { Err(stopped()) } else { Ok(()) }
    }
}

/// What the producer is told. [`run`] returns the failure itself.
fn stopped() -> Error {
    Error::Write(io::Error::other("an earlier write failed"))
}

/// Calls `work` on each job that `produce` submits, with a state `S` for each thread, and then
/// `emit` in order. With `threads` at 0 their number is chosen here.
pub(crate) fn run<J: Default + Send, S: Default + Send, T>(
    threads: usize,
    work: impl Fn(&mut S, &mut J) -> Result<()> + Sync,
    mut emit: impl FnMut(&mut J) -> Result<()> + Send,
    produce: impl FnOnce(Pool<J>) -> Result<T>,
) -> Result<T> {
    let queue = Queue::new(0, |job: &mut J, worked: Result<()>| {
        worked?;
        emit(job)?;
        Ok(ControlFlow::Continue(()))
    });
    let work_on = |state: &mut S, number: u64, mut job: J| {
        let worked = work(state, &mut job);
        queue.hand_in(number..number + 1, job, worked);
    };

    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    let next_job = || lock(&receiver).recv();
    let worker = || {
        let mut state = S::default();
        while let Ok((number, job)) = next_job()
            && !queue.has_ended()
        {
            work_on(&mut state, number, job);
        }
    };

    let produced = thread::scope(|scope| {
        // The workers stop when this is dropped, even if the producer panics.
        let sender = sender;
        let mut own_state = S::default();
        let mut submitted = 0;
        let mut started = 0;
        // It is only worth finding out once there is a second job.
        let mut max_threads = None;

        let mut exchange = |job, is_last: bool| {
            if started > 0 || !is_last {
                let max_threads = *max_threads.get_or_insert_with(|| affordable_threads(threads));
                let spawn =
                    || thread::Builder::new().spawn_scoped(scope, || queue.run_worker(worker));
                // If the system has no thread to give, the others do its share.
                if max_threads > 1 && started < max_threads && spawn().is_ok() {
                    started += 1;
                    // Each thread has one job to work on, and one that waits.
                    queue.add_free(J::default());
                    queue.add_free(J::default());
                }
            }
            if started == 0 {
                work_on(&mut own_state, submitted, job);
            } else {
                sender.send((submitted, job)).expect("the receiver outlives the threads");
            }
            submitted += 1;
            queue.take_free()
        };
        produce(Pool { exchange: &mut exchange, has_failed: &|| queue.has_ended() })
    });
    queue.finish()?;
    produced
}
