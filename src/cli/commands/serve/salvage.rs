//! The plaintext under `--salvage`, which names its gaps before it gives out any of their zeros.

use std::io;
use std::sync::{Arc, Once};

use super::warnings::Warnings;
use crate::cli::report::{Name, damage};
use crate::{Error, ReadAt, Salvaged};

/// A local file of up to this size is searched for gaps at once, since nobody will notice the wait.
/// Any other is searched only if a gap is met, which for most files is never.
const SEARCHED_AT_ONCE: u64 = 256 << 20;

pub struct Patched<S> {
    /// It fails in a gap, which is how a gap is told from zeros that are authentic.
    pub strict: Arc<Salvaged<S>>,
    size: u64,
    name: Name,
    warnings: &'static Warnings,
    named_gaps: Once,
}

impl<S: ReadAt + Sync> Patched<S> {
    pub fn new(
        salvaged: Salvaged<S>,
        is_local: bool,
        name: Name,
        warnings: &'static Warnings,
    ) -> io::Result<Self> {
        let (size, strict) = (salvaged.size()?, Arc::new(salvaged.strict()));
        if strict.size().is_err() {
            let text = format_args!("its end is lost, so only its first {size} bytes are served");
            warnings.warn(&name, text);
        }
        let patched = Self { strict, size, name, warnings, named_gaps: Once::new() };
        if is_local && size <= SEARCHED_AT_ONCE {
            patched.name_gaps()?;
        }
        Ok(patched)
    }

    fn name_gaps(&self) -> io::Result<()> {
        if !self.named_gaps.is_completed() {
            let gaps = self.strict.report()?.damaged;
            self.named_gaps.call_once(|| {
                for gap in gaps.iter().filter(|gap| gap.offset < self.size).map(damage::describe) {
                    self.warnings
                        .warn(&self.name, format_args!("zeros stand in for damaged {gap}"));
                }
            });
        }
        Ok(())
    }
}

impl<S: ReadAt + Sync> ReadAt for Patched<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if offset >= self.size {
            return Ok(0);
        }
        self.strict.read_at(buffer, offset).or_else(|error| match error.downcast()? {
            Error::DamagedSegment { bytes, .. } if bytes.contains(&offset) => {
                self.name_gaps()?;
                let len = (bytes.end - offset).min(buffer.len() as u64) as usize;
                buffer[..len].fill(0);
                Ok(len)
            }
            other => Err(other.into()),
        })
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn prefers_order(&self) -> bool {
        self.strict.prefers_order()
    }
}
