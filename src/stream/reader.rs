//! Decrypting what is read, front to back.

use std::fmt;
use std::io::{self, BufRead, Read};

use super::batch::{Batch, Pieces};
use super::records::{BadPiece, HAS_FRAMES, Records};
use super::sequential::PieceReader;
use crate::Result;

/// Reads the plaintext of a stream of records, one segment at a time.
///
/// It reports the end only after the last record has passed. Once it has met damage, every call
/// reports it again, unless [`skip_damaged`](Self::skip_damaged) has passed it.
pub struct Reader<R> {
    records: Records,
    input: PieceReader<R>,
    /// Holds one record.
    batch: Batch,
    /// The part of the batch that is authentic plaintext and has not been read.
    unread: std::ops::Range<usize>,
    damage: Option<BadPiece>,
    /// Whether every call fails, since the records hold frames.
    refuses: bool,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(records: Records, input: R, refuses: bool) -> Self {
        let input = PieceReader::new(input, records.layout, Pieces::Records);
        let batch = Batch::new(records.layout, 1);
        Self { records, input, batch, unread: 0..0, damage: None, refuses }
    }

    /// Moves `bytes` forward, or to the end, and returns how far it went.
    ///
    /// Whole segments on the way are read but not checked, so damage to them does no harm.
    ///
    /// # Errors
    ///
    /// [`Error::Read`](crate::Error::Read), and
    /// [`Error::DamagedSegment`](crate::Error::DamagedSegment) for the segment where it stops.
    pub fn skip(&mut self, bytes: u64) -> Result<u64> {
        let segment = self.records.layout.segment_size();
        let mut left = bytes;
        loop {
            let step = left.min(self.unread.len() as u64);
            self.unread.start += step as usize;
            left -= step;
            if left == 0 || !self.next_record()? {
                return Ok(bytes - left);
            }
            if left >= segment && !self.batch.is_last {
                left -= segment;
            } else {
                self.open()?;
            }
        }
    }

    /// Passes over the damaged segment that the last call reported, and returns its length.
    ///
    /// Reading then goes on with the next record in its place. That gets past bytes that have
    /// changed, but not past any that were lost or added. Returns `None` if no damage was reported,
    /// or if it is at the end of the input, and then the error stays.
    pub fn skip_damaged(&mut self) -> Option<u64> {
        self.damage.take_if(|_| !self.batch.is_last).map(|_| self.records.layout.segment_size())
    }

    /// Reads the next record, unless the last has been read.
    fn next_record(&mut self) -> Result<bool> {
        self.check()?;
        if self.batch.is_last {
            return Ok(false);
        }
        self.unread = 0..0;
        self.input.fill(&mut self.batch, || false)?;
        Ok(true)
    }

    fn open(&mut self) -> Result<()> {
        let opened = self.records.open_batch(&mut self.batch);
        (self.unread, self.damage) = (0..opened.len, opened.bad);
        self.check()
    }

    fn check(&self) -> Result<()> {
        if self.refuses {
            return Err(HAS_FRAMES);
        }
        self.damage.map_or(Ok(()), |bad| Err(bad.error(self.records.layout)))
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() && self.next_record()? {
            self.open()?;
        }
        Ok(&self.batch.bytes()[self.unread.clone()])
    }

    fn consume(&mut self, len: usize) {
        self.unread.start += len.min(self.unread.len());
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("segment", &self.batch.first).finish_non_exhaustive()
    }
}
