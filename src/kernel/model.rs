//! A vector as wide as AVX-512's in plain arrays, so that any CPU tests the generic loops at that
//! width.

use std::array::from_fn;

use super::choose::pattern;
use super::farfalle::{Absorb, Expand, ExpandAndAbsorb, Farfalle};
use super::multi_record::{AbsorbRows, ExpandRows, MultiDeck, Rows};
use super::vector::{Job, MAX_WIDTH, State, Vector};
use super::{BLOCK, Backend, Deck, Frame};

#[derive(Clone, Copy)]
struct Wide([u32; MAX_WIDTH]);

impl Vector for Wide {
    type Cpu = ();
    const WIDTH: usize = MAX_WIDTH;
    const OVERLAPS: bool = true;

    fn splat((): (), word: u32) -> Self {
        Self([word; _])
    }

    fn load((): (), bytes: &[u8]) -> Self {
        Self(from_fn(|i| u32::load((), &bytes[4 * i..])))
    }

    fn store(self, bytes: &mut [u8]) {
        bytes[..4 * MAX_WIDTH].copy_from_slice(self.0.map(u32::to_le_bytes).as_flattened());
    }

    fn xor(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] ^ other.0[i]))
    }

    fn and_not(self, other: Self) -> Self {
        Self(from_fn(|i| !self.0[i] & other.0[i]))
    }

    fn rotate_left<const N: i32>(self) -> Self {
        Self(self.0.map(Vector::rotate_left::<N>))
    }

    fn load_lanes((): (), bytes: &[u8]) -> State<Self> {
        let word = |i: usize| u32::load((), &bytes[4 * i..]);
        from_fn(|lane| Self(from_fn(|block| word(12 * block + lane))))
    }

    fn to_blocks(lanes: State<Self>) -> State<Self> {
        let word = |i: usize| lanes[i % 12].0[i / 12];
        from_fn(|vector| Self(from_fn(|element| word(MAX_WIDTH * vector + element))))
    }
}

/// A deck for the model, and the `xoofff` crate in the same state.
fn deck_and_reference(first: &[u8]) -> (Farfalle, Deck) {
    let mut deck = Farfalle::new(&[9; 32]);
    Absorb { deck: &mut deck, string: first, pad: Frame::None.pad() }.run::<Wide>(());
    (deck, Deck::new(Backend::PORTABLE, &[9; 32], first))
}

#[test]
fn one_message_matches_the_xoofff_crate() {
    for len in (0..BLOCK * (2 * MAX_WIDTH + 1)).step_by(BLOCK / 4).chain([30_001]) {
        let mut data = pattern(len);
        let mut expected = pattern(len);
        let (mut deck, mut reference) = deck_and_reference(&data);
        ExpandAndAbsorb { deck: &mut deck, data: &mut data, pad: Frame::One.pad() }.run::<Wide>(());
        Expand { deck: &deck, data: &mut data }.run::<Wide>(());
        reference.expand_and_absorb(&mut expected, Frame::One);
        reference.expand(&mut expected);
        assert!(data == expected, "{len} bytes");
    }
}

#[test]
fn several_messages_at_once_match_the_xoofff_crate() {
    for len in 0..=2 * BLOCK + 1 {
        let stride = len + 5;
        let columns = 2..len + 2;
        let mut table = pattern(MAX_WIDTH * stride);
        let mut expected = pattern(MAX_WIDTH * stride);
        let (deck, reference) = deck_and_reference(b"header");
        let mut decks = MultiDeck::new(&deck);
        for frame in [Frame::Zero, Frame::One] {
            let strings = Rows::new(&table[..], stride, columns.clone());
            AbsorbRows { decks: &mut decks, strings, pad: frame.pad() }.run::<Wide>(());
        }
        let data = Rows::new(&mut table[..], stride, columns.clone());
        ExpandRows { decks: &decks, data }.run::<Wide>(());

        for row in expected.chunks_mut(stride) {
            let mut reference = reference.clone();
            let row = &mut row[columns.clone()];
            reference.absorb(row, Frame::Zero);
            reference.absorb(row, Frame::One);
            reference.expand(row);
        }
        assert!(table == expected, "{len} bytes");
    }
}
