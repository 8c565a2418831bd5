//! The input of `xtink encrypt --live`, which ends when it is asked to.

use std::io::{self, IoSliceMut, Read};
use std::time::Duration;

use super::open::Input;
use crate::cli::os::{self, Stream};
use crate::cli::report::Console;

/// How long a producer has to finish after the first signal.
const GRACE: Duration = Duration::from_secs(5);

/// An input that may hold bytes which have been sent but not read.
pub trait Pipe: Read {
    fn available(&self) -> u64;
}

impl Pipe for Input {
    fn available(&self) -> u64 {
        // All of a file is there already, so stopping short would only lose some of it.
        if self.size.is_some() { u64::MAX } else { self.stream().map_or(0, Stream::available) }
    }
}

/// Reads until the producer closes its pipe, the time after a signal runs out, or a second signal
/// comes. A read of a silent pipe is interrupted now and then, which is when this looks.
pub struct Live<'a, P> {
    pipe: P,
    console: &'a Console,
    has_announced: bool,
    /// Once it is time to end: what is left of the bytes that the pipe held then.
    left: Option<u64>,
}

impl<'a, P: Pipe> Live<'a, P> {
    pub fn new(pipe: P, console: &'a Console) -> Self {
        Self { pipe, console, has_announced: false, left: None }
    }

    /// Whether it ended before its producer did.
    pub fn was_cut_short(&self) -> bool {
        self.left == Some(0)
    }
}

impl<P: Pipe> Read for Live<'_, P> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_vectored(&mut [IoSliceMut::new(buffer)])
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        match os::asked_to_stop() {
            Some(waited) if waited >= GRACE => {
                _ = self.left.get_or_insert_with(|| self.pipe.available())
            }
            Some(_) if !std::mem::replace(&mut self.has_announced, true) => {
                self.console.advise(format_args!(
                    "sealing when the input ends, or in {} seconds; Ctrl-C again seals now",
                    GRACE.as_secs()
                ));
            }
            _ => {}
        }
        let Some(left) = &mut self.left else { return self.pipe.read_vectored(buffers) };
        let len = self.pipe.by_ref().take(*left).read_vectored(buffers)?;
        *left -= len as u64;
        Ok(len)
    }
}
