//! Keeping a file that is still being written safe from a power cut.

use std::fs::File;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

use crate::output;

/// The most recording that a power cut costs, besides the segment that isn't full yet.
const INTERVAL: Duration = Duration::from_secs(1);

/// Runs `write`, and meanwhile flushes `file` whenever it has grown. Another thread does that, so
/// that a slow disk doesn't hold up the producer. Also returns the first flush or close that failed,
/// since the system reports such an error only once.
pub fn keep_flushing<T>(file: &File, write: impl FnOnce() -> T) -> (T, io::Result<()>) {
    // Nothing is ever sent. Dropping the sender is what wakes the thread.
    let (sender, receiver) = mpsc::channel::<()>();
    let flush_until_done = move || {
        let mut flushed_len = 0;
        while receiver.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let len = file.metadata()?.len();
            if len != flushed_len {
                output::flush(file)?;
                flushed_len = len;
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let flusher = thread::Builder::new().spawn_scoped(scope, flush_until_done);
        let written = write();
        drop(sender);
        let flushed = match flusher {
            Ok(flusher) => flusher.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
            Err(error) => Err(error),
        };
        (written, flushed.and_then(|()| output::check_close(file)))
    })
}
