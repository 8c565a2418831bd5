//! A buffer over the part of a source that a scan has reached.

use std::ops::Range;

use crate::read_at::{ReadAt, read_exact_at};
use crate::{Error, Result};

const READ_AHEAD: u64 = 256 * 1024;

pub(super) struct Window<'a, S> {
    source: &'a S,
    pub size: u64,
    /// The bytes of the source at `start`.
    buffer: Vec<u8>,
    start: u64,
}

impl<'a, S: ReadAt> Window<'a, S> {
    pub(super) fn new(source: &'a S, size: u64) -> Self {
        Self { source, size, buffer: Vec::new(), start: 0 }
    }

    /// A range that lies within the source.
    pub(super) fn get(&mut self, range: Range<u64>) -> Result<&[u8]> {
        let len = range.end - range.start;
        if range.start < self.start || range.end > self.start + self.buffer.len() as u64 {
            // Moving forward, read enough that a range which creeps along is seldom read again.
            let wanted = if range.start < self.start { len } else { len + len.max(READ_AHEAD) };
            self.start = range.start;
            self.buffer.resize(wanted.min(self.size - range.start) as usize, 0);
            read_exact_at(self.source, &mut self.buffer, self.start).map_err(Error::reading)?;
        }
        Ok(&self.buffer[(range.start - self.start) as usize..][..len as usize])
    }
}
