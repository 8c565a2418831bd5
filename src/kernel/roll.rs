//! Xoofff's two rolling functions.
//!
//! Read sheet by sheet, with lane (x, y) as word `3 * x + y`, a state is a twelve-word shift
//! register: a roll drops the first word and appends a new one. The states of consecutive blocks
//! are thus overlapping windows on one sequence of words, and an unaligned load gives one lane of
//! all of them with no transposition.

use std::hint::black_box;
use std::marker::PhantomData;

use zeroize::Zeroize;

use super::vector::{MAX_WIDTH, State, Vector};

/// The feedback of a shift register: its next word, from its first three.
pub(super) trait Feedback {
    fn next(a: u32, b: u32, c: u32) -> u32;
}

/// roll_Xc, which makes the masks of the compression layer.
pub(super) enum Compression {}

impl Feedback for Compression {
    #[inline(always)]
    fn next(a: u32, b: u32, _: u32) -> u32 {
        a ^ (a << 13) ^ b.rotate_left(3)
    }
}

/// roll_Xe, which makes the states of the expansion layer.
pub(super) enum Expansion {}

impl Feedback for Expansion {
    #[inline(always)]
    fn next(a: u32, b: u32, c: u32) -> u32 {
        (b & c) ^ a.rotate_left(5) ^ b.rotate_left(13) ^ 7
    }
}

/// Where a lane of the state sits in the register.
const fn position(lane: usize) -> usize {
    3 * (lane % 4) + lane / 4
}

/// A state and its next `V::WIDTH + 1` rolls.
pub(super) struct Roller<F, V> {
    words: [u32; 12 + MAX_WIDTH + 1],
    marker: PhantomData<(F, V)>,
}

impl<F: Feedback, V: Vector> Roller<F, V> {
    #[inline(always)]
    pub(super) fn new(state: &State<u32>) -> Self {
        let mut roller = Self { words: [0; _], marker: PhantomData };
        for (lane, &word) in state.iter().enumerate() {
            roller.words[position(lane)] = word;
        }
        roller.extend(V::WIDTH);
        roller
    }

    /// The next `V::WIDTH` states.
    #[inline(always)]
    pub(super) fn peek(&self, cpu: V::Cpu) -> State<V> {
        let mut lanes = [V::splat(cpu, 0); 12];
        for (lane, vector) in lanes.iter_mut().enumerate() {
            *vector = V::load_words(cpu, &self.words[position(lane)..]);
        }
        lanes
    }

    /// Takes the next `V::WIDTH` states.
    ///
    /// The words for the following call are made now. Their stores then have a whole permutation
    /// in which to reach the cache; a vector load that spans pending stores would stall.
    #[inline(always)]
    pub(super) fn next(&mut self, cpu: V::Cpu) -> State<V> {
        let lanes = self.peek(cpu);
        self.words.copy_within(V::WIDTH..V::WIDTH + 12, 0);
        self.extend(V::WIDTH);
        // Left to itself, the compiler keeps the words in registers and builds vectors by inserts.
        black_box(&mut self.words);
        lanes
    }

    /// The state after `rolls` more rolls, which may be up to `V::WIDTH + 1`.
    #[inline(always)]
    pub(super) fn state_after(&mut self, rolls: usize) -> State<u32> {
        let w = &mut self.words[V::WIDTH..];
        w[12] = F::next(w[0], w[1], w[2]);
        std::array::from_fn(|lane| self.words[rolls + position(lane)])
    }

    #[inline(always)]
    fn extend(&mut self, count: usize) {
        let w = &mut self.words;
        for i in 0..count {
            w[12 + i] = F::next(w[i], w[i + 1], w[i + 2]);
        }
    }
}

impl<F, V> Drop for Roller<F, V> {
    fn drop(&mut self) {
        self.words.zeroize();
    }
}
