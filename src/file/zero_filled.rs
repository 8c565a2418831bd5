//! A damaged plaintext with zeros in its gaps. The gaps are reported before any is read.

use std::io;
use std::sync::Once;

use super::plaintext::{Notice, Notify};
use crate::frames::Bytes;
use crate::records::RandomAccess;
use crate::{Damage, Error, ReadAt, Result};

/// A local file of up to this size is searched for gaps at once, since nobody will notice the wait.
/// Any other is searched only if a gap is met, which for most files is never.
const SEARCHED_AT_ONCE: u64 = 256 << 20;

pub(super) struct ZeroFilled<'a, F> {
    /// It fails in a gap, which is how a gap is told from zeros that are authentic.
    strict: Bytes<'a>,
    size: u64,
    find_gaps: F,
    notify: Notify,
    gaps_reported: Once,
}

impl<'a, F: Fn() -> Result<Vec<Damage>>> ZeroFilled<'a, F> {
    /// `size` is where the last intact segment ends.
    pub(super) fn new(strict: Bytes<'a>, size: u64, find_gaps: F, notify: Notify) -> Result<Self> {
        if strict.size().is_err() {
            notify(Notice::LostEnd(size));
        }
        let filled = Self { strict, size, find_gaps, notify, gaps_reported: Once::new() };
        if size <= SEARCHED_AT_ONCE && !filled.strict.prefers_order() {
            filled.report_gaps()?;
        }
        Ok(filled)
    }

    fn report_gaps(&self) -> Result<()> {
        if self.gaps_reported.is_completed() {
            return Ok(());
        }
        let gaps = (self.find_gaps)()?;
        self.gaps_reported.call_once(|| {
            for gap in gaps.into_iter().filter(|gap| gap.offset < self.size) {
                (self.notify)(Notice::ZeroFilled(gap));
            }
        });
        Ok(())
    }
}

impl<F: Fn() -> Result<Vec<Damage>>> ReadAt for ZeroFilled<'_, F> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if offset >= self.size {
            return Ok(0);
        }
        let error = match self.strict.read_at(buffer, offset) {
            Ok(len) => return Ok(len),
            Err(error) => Error::reading(error),
        };
        let Some(end_of_gap) = error.end_of_damage(offset) else { return Err(error.into()) };
        self.report_gaps()?;
        let len = (end_of_gap - offset).min(buffer.len() as u64) as usize;
        buffer[..len].fill(0);
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn prefers_order(&self) -> bool {
        self.strict.prefers_order()
    }
}

impl<F: Fn() -> Result<Vec<Damage>> + Send + Sync> RandomAccess for ZeroFilled<'_, F> {}
