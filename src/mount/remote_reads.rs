//! Reads that wait for a web server.
//!
//! A server may stall for minutes. So these reads leave FUSE's threads free to list folders and
//! close files, and a program that is killed doesn't have to wait for its read.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use fuser::{Errno, INodeNo, ReplyData, RequestId};
use rustix::process::Signal;

use super::view::View;
use crate::sync::lock;

/// A read that the kernel is waiting for.
pub(super) struct PendingRead {
    pub request: RequestId,
    /// The ID of the thread that asked.
    pub caller: u32,
    pub offset: u64,
    pub len: u32,
    pub reply: ReplyData,
}

pub(super) struct RemoteReads {
    view: Arc<View>,
    /// Each queue has a thread, which removes it when it is empty. A file's reads are done one at
    /// a time, so that they continue one HTTP request instead of each making its own.
    queues: Mutex<HashMap<INodeNo, VecDeque<PendingRead>>>,
}

impl RemoteReads {
    pub(super) fn new(view: Arc<View>) -> Arc<Self> {
        Arc::new(Self { view, queues: Mutex::default() })
    }

    pub(super) fn add(self: &Arc<Self>, file: INodeNo, read: PendingRead) {
        let mut queues = lock(&self.queues);
        if let Some(queue) = queues.get_mut(&file) {
            return queue.push_back(read);
        }
        let reads = Arc::clone(self);
        match thread::Builder::new().spawn(move || reads.answer_all(file)) {
            Ok(_) => _ = queues.insert(file, VecDeque::from([read])),
            Err(_) => read.reply.error(Errno::ENOMEM),
        }
    }

    /// Fails a read if its program is being killed, and returns whether it did.
    ///
    /// The kernel asks for this at any signal. But programs don't expect a signal that they handle
    /// to fail a read from a file, and for a mapped file that would be SIGBUS.
    pub(super) fn cancel_if_killed(&self, request: RequestId) -> bool {
        for queue in lock(&self.queues).values_mut() {
            if let Some(index) = queue.iter().position(|read| read.request == request)
                && is_being_killed(queue[index].caller)
                && let Some(read) = queue.remove(index)
            {
                read.reply.error(Errno::EINTR);
                return true;
            }
        }
        false
    }

    fn answer_all(&self, file: INodeNo) {
        while let Some((request, offset, len)) = self.next(file) {
            let outcome = self.view.read(file, offset, len);
            match (self.take(file, request), outcome) {
                (Some(reply), Ok(bytes)) => reply.data(&bytes),
                (Some(reply), Err(error)) => reply.error(error),
                (None, _) => {}
            }
        }
    }

    /// Describes a file's oldest read. That stays in the queue, where it can still be cancelled.
    fn next(&self, file: INodeNo) -> Option<(RequestId, u64, u32)> {
        let mut queues = lock(&self.queues);
        let Some(read) = queues[&file].front() else {
            queues.remove(&file);
            return None;
        };
        Some((read.request, read.offset, read.len))
    }

    /// Removes the read that [`next`](Self::next) gave, unless it has been cancelled.
    fn take(&self, file: INodeNo, request: RequestId) -> Option<ReplyData> {
        let mut queues = lock(&self.queues);
        let queue = queues.get_mut(&file)?;
        if queue.front()?.request != request {
            return None;
        }
        queue.pop_front().map(|read| read.reply)
    }
}

/// When a signal is going to end a process, Linux makes SIGKILL pending in each of its threads.
fn is_being_killed(thread: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{thread}/status")).unwrap_or_default();
    let pending = status.lines().find_map(|line| line.strip_prefix("SigPnd:"));
    let pending = pending.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    pending.is_some_and(|mask| mask & (1 << (Signal::KILL.as_raw() - 1)) != 0)
}
