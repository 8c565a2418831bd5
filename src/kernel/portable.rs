//! The `xoofff` crate: the back end for every other CPU, and the reference for the rest.

use xoofff::Xoofff;
use zeroize::Zeroizing;

use super::xoodoo::BLOCK;

/// An [`Xoofff`] that is wiped, and that is only ever seen between two whole strings.
///
/// The crate silently ignores calls made in the wrong phase; here there is no phase to get wrong.
#[derive(Clone)]
pub(super) struct Portable(Xoofff);

impl Portable {
    pub(super) fn new(key: &[u8; 32]) -> Self {
        Self(Xoofff::new(key))
    }

    pub(super) fn absorb(&mut self, string: &[u8], frame_bit: Option<u8>) {
        self.0.restart();
        self.0.absorb(string);
        self.0.finalize(frame_bit.unwrap_or(0), usize::from(frame_bit.is_some()), 0);
    }

    pub(super) fn expand(&self, data: &mut [u8]) {
        let mut output = self.clone();
        let mut stream = Zeroizing::new([0; 4 * BLOCK]);
        for chunk in data.chunks_mut(stream.len()) {
            output.0.squeeze(&mut stream[..chunk.len()]);
            chunk.iter_mut().zip(stream.iter()).for_each(|(byte, key)| *byte ^= key);
        }
    }
}

impl Drop for Portable {
    fn drop(&mut self) {
        // SAFETY: the pointer comes from a live `&mut`, and `Xoofff` is `Copy`, so nothing leaks.
        // The write is volatile so that it isn't removed as a dead store.
        unsafe { std::ptr::write_volatile(&mut self.0, Xoofff::new(&[])) }
    }
}
