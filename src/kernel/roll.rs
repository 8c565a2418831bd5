//! Xoofff's two rolling functions.
//!
//! Read sheet by sheet, with lane (x, y) as word `3 * x + y`, a state is a twelve-word shift
//! register: a roll drops the first word and appends a new one. The states of consecutive blocks
//! are thus overlapping windows on one sequence of words, and an unaligned load gives one lane of
//! all of them with no transposition.

use std::hint::black_box;
use std::marker::PhantomData;

use zeroize::zeroize_bytes;

use super::vector::{MAX_WIDTH, State, Vector};

/// The feedback of a shift register.
pub(super) trait Feedback {
    /// The register's next word, from its first three.
    fn next<V: Vector>(cpu: V::Cpu, a: V, b: V, c: V) -> V;

    /// Rolls each state once.
    #[inline(always)]
    fn roll<V: Vector>(cpu: V::Cpu, s: &State<V>) -> State<V> {
        let next = Self::next(cpu, s[0], s[4], s[8]);
        [s[4], s[5], s[6], s[7], s[8], s[9], s[10], s[11], s[1], s[2], s[3], next]
    }
}

/// roll_Xc, which makes the masks of the compression layer.
pub(super) enum Compression {}

impl Feedback for Compression {
    #[inline(always)]
    fn next<V: Vector>(cpu: V::Cpu, a: V, b: V, _: V) -> V {
        let a_shifted_by_13 = V::splat(cpu, (1 << 13) - 1).and_not(a.rotate_left::<13>());
        a.xor3(a_shifted_by_13, b.rotate_left::<3>())
    }
}

/// roll_Xe, which makes the states of the expansion layer.
pub(super) enum Expansion {}

impl Feedback for Expansion {
    #[inline(always)]
    fn next<V: Vector>(cpu: V::Cpu, a: V, b: V, c: V) -> V {
        let b_and_c = b.and_not(c).xor(c);
        b_and_c.xor3(a.rotate_left::<5>(), b.rotate_left::<13>()).xor(V::splat(cpu, 7))
    }
}

/// Where a lane of the state sits in the register.
const fn position(lane: usize) -> usize {
    3 * (lane % 4) + lane / 4
}

/// A new word needs the one ten places before it, so only this many can be made at once.
const INDEPENDENT: usize = 10;

/// A state and its next `V::WIDTH` rolls.
pub(super) struct Roller<F, V: Vector> {
    cpu: V::Cpu,
    /// The sequence, in little-endian words, with room for a vector's store past its end.
    words: [[u8; 4]; 12 + 2 * MAX_WIDTH],
    feedback: PhantomData<F>,
}

impl<F: Feedback, V: Vector> Roller<F, V> {
    #[inline(always)]
    pub(super) fn new(cpu: V::Cpu, state: &State<u32>) -> Self {
        let mut roller = Self { cpu, words: [[0; 4]; _], feedback: PhantomData };
        for (lane, word) in state.iter().enumerate() {
            roller.words[position(lane)] = word.to_le_bytes();
        }
        roller.extend(roller.feedback_from(0));
        roller
    }

    /// The next `V::WIDTH` states.
    #[inline(always)]
    pub(super) fn peek(&self) -> State<V> {
        let mut lanes = [V::splat(self.cpu, 0); 12];
        for (lane, vector) in lanes.iter_mut().enumerate() {
            *vector = self.load(position(lane));
        }
        lanes
    }

    /// Moves on by `V::WIDTH` states.
    ///
    /// Call this before a permutation rather than after it. A vector load that spans pending stores
    /// stalls, and the permutation gives these stores the time to reach the cache.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
        let new = self.feedback_from(V::WIDTH);
        self.words.copy_within(V::WIDTH..V::WIDTH + 12, 0);
        self.extend(new);
    }

    /// The state after `rolls` more rolls, which may be up to `V::WIDTH`.
    #[inline(always)]
    pub(super) fn state_after(&self, rolls: usize) -> State<u32> {
        std::array::from_fn(|lane| u32::from_le_bytes(self.words[rolls + position(lane)]))
    }

    /// Puts `V::WIDTH` words after the first state, given the feedback from that state.
    #[inline(always)]
    fn extend(&mut self, new: V) {
        new.store(self.words[12..].as_flattened_mut());
        if V::WIDTH > INDEPENDENT {
            let more = self.feedback_from(INDEPENDENT);
            more.store(self.words[12 + INDEPENDENT..].as_flattened_mut());
        }
        // Left to itself, the compiler keeps the words in registers and builds vectors by inserts.
        black_box(&mut self.words);
    }

    /// The words that follow the state at `start`. Those past [`INDEPENDENT`] are of no use.
    #[inline(always)]
    fn feedback_from(&self, start: usize) -> V {
        F::next(self.cpu, self.load(start), self.load(start + 1), self.load(start + 2))
    }

    #[inline(always)]
    fn load(&self, start: usize) -> V {
        V::load(self.cpu, self.words[start..].as_flattened())
    }
}

impl<F, V: Vector> Drop for Roller<F, V> {
    fn drop(&mut self) {
        zeroize_bytes(self.words.as_flattened_mut());
    }
}
