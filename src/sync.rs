//! Threads: how many to start, and locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// The threads for a job when `wanted` were asked for. 0 asks for one on each core, up to the
/// `useful` number, and `spare` more to cover those that wait for a disk.
pub(crate) fn thread_count(wanted: usize, useful: usize, spare: usize) -> usize {
    match wanted {
        0 => thread::available_parallelism().map_or(1, usize::from).min(useful) + spare,
        _ => wanted.min(64),
    }
}

/// Locks a mutex even if a thread panicked while it held it. That panic is passed on where the
/// thread is joined, and a second one here would only hide it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
