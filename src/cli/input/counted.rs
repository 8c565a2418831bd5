//! Counting the bytes of an input as they pass.

use std::io::{self, IoSliceMut, Read};

/// A reader that tells `count` the length of each read.
///
/// Unlike [`io::Take`], it passes a vectored read on whole, so that one system call can fill many
/// segments.
pub struct Counted<R, F> {
    input: R,
    count: F,
}

impl<R: Read, F: FnMut(u64)> Counted<R, F> {
    pub fn new(input: R, count: F) -> Self {
        Self { input, count }
    }
}

impl<R: Read, F: FnMut(u64)> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_vectored(&mut [IoSliceMut::new(buffer)])
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.input.read_vectored(buffers).inspect(|&len| (self.count)(len as u64))
    }
}
