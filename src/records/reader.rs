//! Reading authentic bytes from front to back, on the caller's thread.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use super::batch::{Batch, PieceKind};
use super::input::PieceReader;
use crate::Result;
use crate::format::{BadPiece, RecordCipher};

/// Authentic bytes that are read from front to back: a payload, or the plaintext in its frames.
///
/// The end is reported only after the last record has passed. Once damage has been met, every call
/// reports it again, until [`skip_damaged`](Self::skip_damaged) passes it.
pub(crate) trait InOrder: BufRead {
    /// Moves `bytes` forward, or to the end, and returns how far it went. Damage to what lies
    /// wholly on the way does no harm.
    fn skip(&mut self, bytes: u64) -> Result<u64>;

    /// Passes over the damage that the last call reported, and returns its length.
    ///
    /// That gets past bytes that have changed, but not past any that were lost or added. Returns
    /// `None` if no damage was reported, or if it is at the end of the input, where it stays.
    fn skip_damaged(&mut self) -> Option<u64>;
}

/// Reads the payload of a stream of records, one segment at a time.
pub(crate) struct Reader<R> {
    cipher: RecordCipher,
    input: PieceReader<R>,
    /// Holds one record.
    batch: Batch,
    /// The part of the batch that is authentic and has not been read.
    unread: Range<usize>,
    damage: Option<BadPiece>,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(cipher: RecordCipher, input: R) -> Self {
        let input = PieceReader::new(input, cipher.layout, PieceKind::Records);
        let batch = Batch::new(cipher.layout, 1);
        Self { cipher, input, batch, unread: 0..0, damage: None }
    }

    /// Reads the next record, or returns `false` if the last has been read.
    fn next_record(&mut self) -> Result<bool> {
        self.check_damage()?;
        if self.batch.is_last {
            return Ok(false);
        }
        self.unread = 0..0;
        self.input.fill(&mut self.batch, || false)?;
        Ok(true)
    }

    fn open_record(&mut self) -> Result<()> {
        let opened = self.cipher.open_run(self.batch.run());
        self.unread = 0..opened.len;
        self.damage = opened.bad;
        self.check_damage()
    }

    fn check_damage(&self) -> Result<()> {
        match self.damage {
            Some(bad) => Err(bad.error(self.cipher.layout)),
            None => Ok(()),
        }
    }
}

impl<R: Read> InOrder for Reader<R> {
    fn skip(&mut self, bytes: u64) -> Result<u64> {
        let segment_size = self.cipher.layout.segment_size();
        let mut left = bytes;
        loop {
            let step = left.min(self.unread.len() as u64);
            self.unread.start += step as usize;
            left -= step;
            if left == 0 || !self.next_record()? {
                return Ok(bytes - left);
            }
            if left >= segment_size && !self.batch.is_last {
                left -= segment_size;
            } else {
                self.open_record()?;
            }
        }
    }

    fn skip_damaged(&mut self) -> Option<u64> {
        if self.damage.is_none() || self.batch.is_last {
            return None;
        }
        self.damage = None;
        Some(self.cipher.layout.segment_size())
    }
}

impl<R: Read> BufRead for Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() && self.next_record()? {
            self.open_record()?;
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
