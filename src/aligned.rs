//! A buffer that starts on a cache line.
//!
//! A large allocation starts 16 bytes into a page. That is the worst place to read a file into:
//! on AMD's Zen 3, the kernel's copy to just past the source's own page offset is over twice as slow.

use std::ops::{Deref, DerefMut};

pub(crate) const LINE: usize = 64;

#[derive(Debug)]
pub(crate) struct Aligned {
    bytes: Vec<u8>,
    start: usize,
}

impl Aligned {
    /// `len` zeros, whose pages cost nothing until they are used.
    pub(crate) fn new(len: usize) -> Self {
        let mut bytes = vec![0; len + LINE];
        let start = bytes.as_ptr().addr().wrapping_neg() % LINE;
        bytes.truncate(start + len);
        Self { bytes, start }
    }
}

impl Deref for Aligned {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_the_length_asked_for_and_starts_on_a_line() {
        for len in [1, 1064, 1 << 20] {
            let buffer = Aligned::new(len);
            assert_eq!((buffer.len(), buffer.as_ptr().addr() % LINE), (len, 0));
        }
    }
}
