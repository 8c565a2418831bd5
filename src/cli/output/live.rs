//! Keeping a file that is still being written safe from a power cut.

use std::fs::File;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

/// The most recording that a power cut costs, besides the segment that isn't full yet.
const INTERVAL: Duration = Duration::from_secs(1);

/// Runs `write`, and meanwhile flushes `file` whenever it has grown. Another thread does that, so
/// that a slow disk doesn't hold up the producer. Also returns the first flush or close that failed,
/// since the system reports such an error only once.
pub fn keep_flushing<T>(file: &File, write: impl FnOnce() -> T) -> (T, io::Result<()>) {
    let (writing, finished) = mpsc::channel::<()>();
    let flusher = move || {
        let mut flushed = 0;
        while finished.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let len = file.metadata()?.len();
            if len != std::mem::replace(&mut flushed, len) {
                crate::output::flush(file)?;
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let flusher = thread::Builder::new().spawn_scoped(scope, flusher);
        let written = write();
        drop(writing);
        let rethrow = |panic| std::panic::resume_unwind(panic);
        let flushed = flusher.and_then(|flusher| flusher.join().unwrap_or_else(rethrow));
        (written, flushed.and_then(|()| crate::output::check_close(file)))
    })
}
