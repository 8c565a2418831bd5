//! A stream of plaintext that doesn't stop at damage.

use std::io::{self, BufRead, Read};

use crate::Reader;

/// Makes a reader fail only once for each damaged segment, and then go on after it.
///
/// This is what [`Catalog::read`](super::Catalog::read) and
/// [`Extractor::new`](super::Extractor::new) need in order to save the members beyond the damage.
/// They learn from each error how many bytes are missing. Any other caller must do the same.
pub fn past_damage<R: Read>(reader: Reader<R>) -> impl BufRead {
    PastDamage(reader)
}

struct PastDamage<R>(Reader<R>);

impl<R: Read> BufRead for PastDamage<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        // Damage that is there now was reported by the call before.
        self.0.skip_damaged();
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
    }
}

impl<R: Read> Read for PastDamage<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.skip_damaged();
        self.0.read(buffer)
    }
}
