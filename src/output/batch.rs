//! Committing many files with few flushes.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::new_file::NewFile;
use super::os;
use super::outputs::Outputs;
use crate::sync::lock;

/// Larger batches save no more time.
const MAX_FILES: usize = 400;

/// These bound the work that is lost when a run is killed, and the wait for the last flush.
const MAX_BYTES: u64 = 32 << 20;
const MAX_WAIT: Duration = Duration::from_secs(2);

/// Finished files that wait to be flushed and named together. Any thread may add one.
///
/// The thread that fills a batch commits it, while the others go on to fill the next. Two commits
/// may overlap, so that one names and closes files while the other waits for the disk. So at most
/// three batches are open at once, and their size follows from the limit on open files.
pub struct Batch<'a, T, F> {
    outputs: &'a Outputs,
    capacity: usize,
    /// Each file, with its token.
    waiting: Mutex<Vec<(NewFile, T)>>,
    /// Each commit holds one of these, and they alternate.
    turns: [Mutex<()>; 2],
    /// How many commits have begun.
    commits: AtomicUsize,
    done: F,
}

impl<'a, T, F: Fn(T, io::Result<()>)> Batch<'a, T, F> {
    /// A batch that calls `done` with each file's token and result.
    pub fn new(outputs: &'a Outputs, done: F) -> Self {
        // With nothing to flush there is nothing to wait for. Otherwise three batches get half of
        // the descriptors between them, and the threads' inputs and outputs have the rest.
        let capacity = if outputs.syncs() { os::open_file_limit() / 6 } else { 1 };
        Self {
            outputs,
            capacity: capacity.clamp(1, MAX_FILES),
            waiting: Mutex::default(),
            turns: Default::default(),
            commits: AtomicUsize::new(0),
            done,
        }
    }

    /// Prepares for many files. It is best called before the threads start.
    pub fn expect_many(&self) {
        os::reserve_descriptors(3 * self.capacity);
    }

    /// Adds a finished file. When it has been committed, or has failed, the batch's callback gets
    /// `token` and the result, perhaps on another thread.
    pub fn push(&self, file: NewFile, token: T) {
        if self.capacity == 1 {
            return (self.done)(token, self.outputs.commit(file));
        }
        let mut waiting = lock(&self.waiting);
        waiting.push((file, token));
        let bytes: u64 = waiting.iter().map(|(file, _)| file.written()).sum();
        let (first, _) = &waiting[0];
        if waiting.len() >= self.capacity
            || bytes >= MAX_BYTES
            || first.opened.elapsed() >= MAX_WAIT
        {
            self.commit(waiting);
        }
    }

    /// Commits what is waiting, and returns when all that was pushed has been dealt with.
    pub fn drain(&self) {
        self.commit(lock(&self.waiting));
        for turn in &self.turns {
            drop(lock(turn));
        }
    }

    /// Commits what is left. Dropping a batch instead leaves nothing of the files in it.
    pub fn finish(self) {
        self.drain();
    }

    fn commit(&self, mut waiting: MutexGuard<Vec<(NewFile, T)>>) {
        // `waiting` stays locked until this one's turn comes, so no fourth batch can fill.
        let number = self.commits.fetch_add(1, Ordering::Relaxed);
        let _turn = lock(&self.turns[number % 2]);
        let (mut files, tokens): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
        drop(waiting);
        if files.is_empty() {
            return;
        }
        let results = self.outputs.commit_all(&mut files);
        drop(files);
        for (token, result) in tokens.into_iter().zip(results) {
            (self.done)(token, result);
        }
    }
}
