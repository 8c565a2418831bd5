//! The two ways to read authentic bytes, as traits, so that a decoder can stand in front of either.

use std::io::{self, BufRead, Read, Write};
use std::ops::Range;

use super::{Reader, Salvaged, SeekableReader};
use crate::read_at::{self, Section};
use crate::{ReadAt, Result};

/// Bytes that are read from front to back. The methods are those of [`Reader`].
pub(crate) trait InOrder: BufRead {
    fn skip(&mut self, bytes: u64) -> Result<u64>;

    fn skip_damaged(&mut self) -> Option<u64>;
}

impl<R: Read> InOrder for Reader<R> {
    fn skip(&mut self, bytes: u64) -> Result<u64> {
        Reader::skip(self, bytes)
    }

    fn skip_damaged(&mut self) -> Option<u64> {
        Reader::skip_damaged(self)
    }
}

/// Bytes that are read at any offset, from any thread.
pub(crate) trait RandomAccess: ReadAt + Send + Sync {
    /// Writes a range, clipped at the end, and returns the bytes written.
    fn copy_range(&self, range: Range<u64>, output: &mut (dyn Write + Send)) -> Result<u64> {
        read_at::copy(Section(self, range), output)
    }
}

impl<S: ReadAt + Send + Sync> RandomAccess for SeekableReader<S> {
    fn copy_range(&self, range: Range<u64>, output: &mut (dyn Write + Send)) -> Result<u64> {
        SeekableReader::copy_range(self, range, output)
    }
}

impl<S: ReadAt + Send + Sync> RandomAccess for Salvaged<S> {}

/// Fails only once for each damaged stretch, and then goes on after it.
pub(crate) struct PastDamage<R: ?Sized>(pub Box<R>);

impl<R: InOrder + ?Sized> BufRead for PastDamage<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        // Damage that is there now was reported by the call before.
        self.0.skip_damaged();
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
    }
}

impl<R: InOrder + ?Sized> Read for PastDamage<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.skip_damaged();
        self.0.read(buffer)
    }
}
