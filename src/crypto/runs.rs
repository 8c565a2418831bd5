//! Xoofff-Tink on a run of cryptograms: equally long, back to back, and numbered in order.
//!
//! Short cryptograms go through the cipher in groups, one in each element of the vectors. Long
//! ones, those left over, and a group in which any tag fails go one at a time.

use subtle::Choice;
use zeroize::zeroize_bytes;

use super::tink::{TRAILER, Tink, same_tag, split_trailer};
use crate::kernel::{Decks, Frame, MAX_WIDTH, Rows};

/// The longest message that goes in a group. A longer one fills the vectors well enough alone, and
/// so is spared the copying that a group takes.
const LONGEST_IN_A_GROUP: usize = 4 << 10;

impl Tink {
    /// [`wrap_cryptogram`](Self::wrap_cryptogram) on each `stride` bytes of `run`, with the
    /// counters from `first` up.
    pub(crate) fn wrap_run(&self, first: u64, run: &mut [u8], stride: usize) {
        let grouped = self.groups(run, stride).map_or(0, |groups| groups.wrap(first, run));
        for (buffer, counter) in run.chunks_exact_mut(stride).zip(counters(first)).skip(grouped) {
            self.wrap_cryptogram(counter, buffer);
        }
    }

    /// How many cryptograms at the start of `run` are authentic and hold the counters from `first`
    /// up. Each is `stride` bytes long.
    pub(crate) fn verify_run(&self, first: u64, run: &[u8], stride: usize) -> usize {
        let mut count = self.groups(run, stride).map_or(0, |groups| groups.verify(first, run));
        for (cryptogram, counter) in run.chunks_exact(stride).zip(counters(first)).skip(count) {
            let Some((ciphertext, tag)) = split_numbered(cryptogram, counter) else { break };
            if self.verify(counter, ciphertext, &tag).is_err() {
                break;
            }
            count += 1;
        }
        count
    }

    /// Like [`verify_run`](Self::verify_run), and decrypts those cryptograms in place. The first
    /// that fails, and all after it, are left as they were.
    pub(crate) fn unwrap_run(&self, first: u64, run: &mut [u8], stride: usize) -> usize {
        let mut count = self.groups(run, stride).map_or(0, |groups| groups.unwrap(first, run));
        for (cryptogram, counter) in run.chunks_exact_mut(stride).zip(counters(first)).skip(count) {
            let Some((_, tag)) = split_numbered(cryptogram, counter) else { break };
            if self.unwrap_in_place(counter, &mut cryptogram[..stride - TRAILER], &tag).is_err() {
                break;
            }
            count += 1;
        }
        count
    }

    /// The way to take `run` in groups, if there is one and it pays.
    fn groups(&self, run: &[u8], stride: usize) -> Option<Groups> {
        // An empty message has other frame bits, and no file has two of them.
        let len = stride - TRAILER;
        if !(1..=LONGEST_IN_A_GROUP).contains(&len) || run.len() <= stride {
            return None;
        }
        Some(Groups { decks: self.deck.for_many_records()?, stride, len })
    }
}

/// The counters from `first` up. A detached record brings its own, which may be the very last.
fn counters(first: u64) -> impl Iterator<Item = u64> {
    (0..).map(move |step| first.wrapping_add(step))
}

/// The ciphertext and the tag of a cryptogram, if it holds `counter`.
fn split_numbered(cryptogram: &[u8], counter: u64) -> Option<(&[u8], [u8; 32])> {
    let (ciphertext, stored, tag) = split_trailer(cryptogram)?;
    if stored == counter { Some((ciphertext, tag)) } else { None }
}

/// The cipher for as many cryptograms at once as there are decks.
///
/// [`wrap`](Self::wrap), [`verify`](Self::verify) and [`unwrap`](Self::unwrap) take whole groups
/// from the start of a run until one fails, and return how many cryptograms they are done with.
struct Groups {
    /// Xoofff after the header.
    decks: Decks,
    stride: usize,
    /// The length of each message.
    len: usize,
}

impl Groups {
    fn wrap(&self, first: u64, run: &mut [u8]) -> usize {
        let Self { stride, len, .. } = *self;
        let count = self.decks.count();
        let mut done = 0;
        for group in run.chunks_exact_mut(count * stride) {
            for (buffer, counter) in
                group.chunks_exact_mut(stride).zip(counters(first + done as u64))
            {
                buffer[len..len + 8].copy_from_slice(&counter.to_le_bytes());
                buffer[len + 8..].fill(0);
            }
            let mut decks = self.start(group);
            decks.expand(Rows::new(group, stride, 0..len));
            decks.absorb(Rows::new(group, stride, 0..len), Frame::One);
            decks.expand(Rows::new(group, stride, len + 8..stride));
            done += count;
        }
        done
    }

    fn verify(&self, first: u64, run: &[u8]) -> usize {
        let count = self.decks.count();
        let mut done = 0;
        for group in run.chunks_exact(count * self.stride) {
            if !self.passes(first.wrapping_add(done as u64), group, self.start(group)) {
                break;
            }
            done += count;
        }
        done
    }

    fn unwrap(&self, first: u64, run: &mut [u8]) -> usize {
        let count = self.decks.count();
        let mut done = 0;
        for group in run.chunks_exact_mut(count * self.stride) {
            let decks = self.start(group);
            if !self.passes(first.wrapping_add(done as u64), group, decks.clone()) {
                break;
            }
            decks.expand(Rows::new(group, self.stride, 0..self.len));
            done += count;
        }
        done
    }

    /// Xoofff after each counter that `group` holds.
    fn start(&self, group: &[u8]) -> Decks {
        let mut decks = self.decks.clone();
        decks.absorb(Rows::new(group, self.stride, self.len..self.len + 8), Frame::Zero);
        decks
    }

    /// Whether all of `group` is authentic and numbered from `first`, given its
    /// [`start`](Self::start).
    fn passes(&self, first: u64, group: &[u8], mut decks: Decks) -> bool {
        for (cryptogram, counter) in group.chunks_exact(self.stride).zip(counters(first)) {
            if split_numbered(cryptogram, counter).is_none() {
                return false;
            }
        }
        decks.absorb(Rows::new(group, self.stride, 0..self.len), Frame::One);
        let mut expected = [[0; 32]; MAX_WIDTH];
        decks.expand(Rows::new(expected.as_flattened_mut(), 32, 0..32));
        let mut all_match = Choice::from(1);
        for (cryptogram, expected) in group.chunks_exact(self.stride).zip(&expected) {
            let stored = cryptogram.last_chunk().expect("a cryptogram ends with its tag");
            all_match &= same_tag(stored, expected);
        }
        // The right tag for a forged ciphertext is itself a secret.
        zeroize_bytes(expected.as_flattened_mut());
        all_match.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

    /// Two of the widest groups, and some left over.
    const COUNT: usize = 2 * MAX_WIDTH + 3;

    /// The counters carry into their second word in the middle of a group.
    const FIRST: u64 = u32::MAX as u64 - 2;

    fn ciphers() -> impl Iterator<Item = Tink> {
        Backend::available().into_iter().map(|backend| Tink::with_backend(backend, &[3; 32], b"h"))
    }

    /// Plaintexts with rubbish where their trailers go, and the same wrapped one at a time.
    fn plain_and_wrapped(tink: &Tink, stride: usize) -> (Vec<u8>, Vec<u8>) {
        let plain: Vec<u8> = (0..=250).cycle().take(COUNT * stride).collect();
        let wrap = |(buffer, counter): (&[u8], _)| tink.wrap(counter, &buffer[..stride - TRAILER]);
        let wrapped = plain.chunks(stride).zip(FIRST..).flat_map(wrap).collect();
        (plain, wrapped)
    }

    /// Asserts that just the first `good` cryptograms pass, and that no other is touched.
    fn assert_opens(tink: &Tink, wrapped: &[u8], plain: &[u8], stride: usize, good: usize) {
        let mut expected = wrapped.to_vec();
        for start in (0..good * stride).step_by(stride) {
            let message = start..start + stride - TRAILER;
            expected[message.clone()].copy_from_slice(&plain[message]);
        }
        let mut run = wrapped.to_vec();
        assert_eq!(tink.verify_run(FIRST, &run, stride), good, "stride {stride}");
        assert_eq!(tink.unwrap_run(FIRST, &mut run, stride), good, "stride {stride}");
        assert!(run == expected, "stride {stride}, {good} good");
    }

    #[test]
    fn a_run_is_the_same_as_its_cryptograms_one_at_a_time() {
        for tink in ciphers() {
            for len in (0..=100).chain([1024, LONGEST_IN_A_GROUP, LONGEST_IN_A_GROUP + 1]) {
                let stride = len + TRAILER;
                let (plain, wrapped) = plain_and_wrapped(&tink, stride);
                let mut run = plain.clone();
                tink.wrap_run(FIRST, &mut run, stride);
                assert!(run == wrapped, "{len} bytes");
                assert_opens(&tink, &wrapped, &plain, stride, COUNT);
                assert_opens(&tink, &[], &[], stride, 0);
            }
        }
    }

    #[test]
    fn a_run_stops_at_a_changed_cryptogram_and_leaves_the_rest_alone() {
        let len = 100;
        let stride = len + TRAILER;
        for tink in ciphers() {
            let (plain, wrapped) = plain_and_wrapped(&tink, stride);
            for bad in 0..COUNT {
                // The ciphertext's ends, the counter, and each word of the tag.
                for column in [0, len - 1, len, len + 8, len + 16, len + 24, stride - 1] {
                    let mut changed = wrapped.clone();
                    changed[bad * stride + column] ^= 1;
                    assert_opens(&tink, &changed, &plain, stride, bad);
                }
            }
        }
    }

    #[test]
    fn a_run_stops_at_an_authentic_cryptogram_that_is_out_of_place() {
        let stride = 100 + TRAILER;
        for tink in ciphers() {
            let (plain, wrapped) = plain_and_wrapped(&tink, stride);
            for bad in 1..COUNT {
                let mut changed = wrapped.clone();
                changed.copy_within(..stride, bad * stride);
                assert_opens(&tink, &changed, &plain, stride, bad);
            }
        }
    }
}
