//! The Xoofff deck function, on any back end.

use super::backend::{Backend, Simd};
use super::farfalle::{Absorb, Expand, ExpandAndAbsorb, Farfalle};
use super::multi_record::{AbsorbRows, ExpandRows, MultiDeck, Rows};
use super::portable::Portable;
use super::xoodoo::BLOCK;

/// The bit, if any, that follows the bytes of a string.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Frame {
    None,
    Zero,
    One,
}

impl Frame {
    fn bit(self) -> Option<u8> {
        match self {
            Self::None => None,
            Self::Zero => Some(0),
            Self::One => Some(1),
        }
    }

    /// The byte that holds the frame bit and the first bit of the padding.
    pub(super) fn pad(self) -> u8 {
        self.bit().map_or(0b01, |bit| 0b10 | bit)
    }
}

/// Xoofff under a key, after one or more strings. Wiped when dropped.
#[derive(Clone)]
pub(crate) struct Deck(Inner);

#[derive(Clone)]
enum Inner {
    Simd(Simd, Farfalle),
    Portable(Portable),
}

impl Deck {
    /// Takes the first string at once, since a deck function has no output before it.
    pub(crate) fn new(backend: Backend, key: &[u8; 32], first: &[u8]) -> Self {
        let mut deck = Self(match backend.simd() {
            Some(simd) => Inner::Simd(simd, Farfalle::new(key)),
            None => Inner::Portable(Portable::new(key)),
        });
        deck.absorb(first, Frame::None);
        deck
    }

    /// Appends a string to the sequence.
    pub(crate) fn absorb(&mut self, string: &[u8], frame: Frame) {
        match &mut self.0 {
            Inner::Simd(_, deck) if string.len() < BLOCK => deck.absorb_short(string, frame.pad()),
            Inner::Simd(simd, deck) => simd.run(Absorb { deck, string, pad: frame.pad() }),
            Inner::Portable(deck) => deck.absorb(string, frame.bit()),
        }
    }

    /// Adds the output for the sequence so far, from offset 0, to `data`.
    pub(crate) fn expand(&self, data: &mut [u8]) {
        match &self.0 {
            Inner::Simd(_, deck) if data.len() < BLOCK => deck.expand_short(data),
            Inner::Simd(simd, deck) => simd.run(Expand { deck, data }),
            Inner::Portable(deck) => deck.expand(data),
        }
    }

    /// [`expand`](Self::expand), then [`absorb`](Self::absorb) of the result, in one pass.
    pub(crate) fn expand_and_absorb(&mut self, data: &mut [u8], frame: Frame) {
        match &mut self.0 {
            Inner::Simd(simd, deck) => simd.run(ExpandAndAbsorb { deck, data, pad: frame.pad() }),
            Inner::Portable(deck) => {
                deck.expand(data);
                deck.absorb(data, frame.bit());
            }
        }
    }

    /// As many copies as a vector is wide, unless the back end has no vectors.
    pub(crate) fn for_many_records(&self) -> Option<Decks> {
        match &self.0 {
            Inner::Simd(simd, deck) => Some(Decks { simd: *simd, decks: MultiDeck::new(deck) }),
            Inner::Portable(_) => None,
        }
    }
}

/// Copies of a [`Deck`] that go on side by side, each with strings of its own. Wiped when dropped.
#[derive(Clone)]
pub(crate) struct Decks {
    simd: Simd,
    decks: MultiDeck,
}

impl Decks {
    /// How many there are, and so how many rows each call takes.
    pub(crate) fn count(&self) -> usize {
        self.simd.width()
    }

    /// [`Deck::absorb`], of one row for each deck.
    pub(crate) fn absorb(&mut self, strings: Rows<&[u8]>, frame: Frame) {
        self.simd.run(AbsorbRows { decks: &mut self.decks, strings, pad: frame.pad() });
    }

    /// [`Deck::expand`], into one row for each deck.
    pub(crate) fn expand(&self, data: Rows<&mut [u8]>) {
        self.simd.run(ExpandRows { decks: &self.decks, data });
    }
}
