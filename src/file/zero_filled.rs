//! A damaged plaintext with zeros in its gaps, which names them before it gives out any of those.

use std::io;
use std::sync::Once;

use super::notice::{Notice, Notify};
use crate::content::Bytes;
use crate::stream::{RandomAccess, fill_gap};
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
    named_gaps: Once,
}

impl<'a, F: Fn() -> Result<Vec<Damage>>> ZeroFilled<'a, F> {
    /// `size` is where the last intact segment ends.
    pub(super) fn new(strict: Bytes<'a>, size: u64, find_gaps: F, notify: Notify) -> Result<Self> {
        if strict.size().is_err() {
            notify(Notice::LostEnd(size));
        }
        let filled = Self { strict, size, find_gaps, notify, named_gaps: Once::new() };
        if size <= SEARCHED_AT_ONCE && !filled.strict.prefers_order() {
            filled.name_gaps()?;
        }
        Ok(filled)
    }

    fn name_gaps(&self) -> Result<()> {
        if !self.named_gaps.is_completed() {
            let gaps = (self.find_gaps)()?.into_iter().filter(|gap| gap.offset < self.size);
            self.named_gaps.call_once(|| gaps.map(Notice::ZeroFilled).for_each(&*self.notify));
        }
        Ok(())
    }
}

impl<F: Fn() -> Result<Vec<Damage>>> ReadAt for ZeroFilled<'_, F> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if offset >= self.size {
            return Ok(0);
        }
        self.strict.read_at(buffer, offset).or_else(|error| {
            let error = Error::reading(error);
            let end = error.end_of_damage(offset).ok_or(error)?;
            self.name_gaps()?;
            Ok(fill_gap(buffer, offset..end))
        })
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn prefers_order(&self) -> bool {
        self.strict.prefers_order()
    }
}

impl<F: Fn() -> Result<Vec<Damage>> + Send + Sync> RandomAccess for ZeroFilled<'_, F> {}
