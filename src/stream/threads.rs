//! How many threads the pipeline starts.

use std::{hint, thread};

/// Reading and writing are one thread's work each, and two more keep up with them.
const USEFUL_THREADS: usize = 4;

const MAX_THREADS: usize = 64;

/// The address space that another thread may take. Most of it is the arena that glibc's allocator
/// sets aside for the thread, and the rest covers its stack and its batches.
const ROOM_FOR_A_THREAD: usize = 128 << 20;

/// The threads to use, with the caller's own, when `wanted` were asked for. 0 asks for as many as
/// help.
///
/// A thread that the system refuses is no trouble. But one that starts and then finds no memory
/// aborts the process, so under a limit such as `ulimit -v` the number is lowered until all fit.
pub(super) fn affordable(wanted: usize) -> usize {
    let mut threads = match wanted {
        0 => thread::available_parallelism().map_or(1, usize::from).min(USEFUL_THREADS),
        _ => wanted.min(MAX_THREADS),
    };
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
