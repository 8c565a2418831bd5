//! Choosing the back end to use, and cross-checking it against the `xoofff` crate.

use std::ffi::OsStr;
use std::sync::OnceLock;

use super::backend::{Backend, Simd};
use super::deck::{Deck, Frame};
use super::multi_record::Rows;
use super::xoodoo::BLOCK;
use crate::{Error, Result};

impl Backend {
    /// The back end that the library uses: the one that the `XTINK_BACKEND` environment variable
    /// names, or else the fastest.
    ///
    /// The first call makes the choice, and compares its output with that of the `xoofff` crate.
    ///
    /// # Errors
    ///
    /// [`Error::Backend`] if this CPU lacks the named back end, or the comparison fails.
    pub fn current() -> Result<Self> {
        static CURRENT: OnceLock<Result<Backend, String>> = OnceLock::new();
        let choose = || Self::choose(&std::env::var_os("XTINK_BACKEND").unwrap_or_default());
        CURRENT.get_or_init(choose).clone().map_err(Error::Backend)
    }

    fn choose(wanted: &OsStr) -> Result<Self, String> {
        let available = Self::available();
        let matches = |b: &&Self| wanted.is_empty() || wanted.eq_ignore_ascii_case(b.name());
        let Some(&backend) = available.iter().find(matches) else {
            let names = available.iter().map(|b| b.name()).collect::<Vec<_>>().join(", ");
            return Err(format!("XTINK_BACKEND is {wanted:?}, but this CPU has only: {names}"));
        };
        if !backend.passes_self_test() {
            return Err(format!(
                "the {backend:?} back end fails its self-test; set XTINK_BACKEND=portable"
            ));
        }
        Ok(backend)
    }

    /// Compares every bulk loop with the `xoofff` crate, on a whole batch and on a partial one.
    fn passes_self_test(self) -> bool {
        let len = BLOCK * (self.simd().map_or(0, Simd::width) + 2) + 5;
        let (deck, data) = self.sample(len);
        let (_, expected) = Self::PORTABLE.sample(len);
        data == expected && agrees_on_many_records(&deck)
    }

    /// A deck that has been through each loop with `len` bytes, and its output.
    fn sample(self, len: usize) -> (Deck, Vec<u8>) {
        let mut data = pattern(len);
        let mut deck = Deck::new(self, b"xtink start-up cross-check key..", &data);
        deck.expand_and_absorb(&mut data, Frame::One);
        deck.absorb(b"counter", Frame::Zero);
        deck.expand(&mut data);
        deck.expand(&mut data[..32]);
        (deck, data)
    }
}

/// Whether copies of `deck` give side by side what they give one at a time.
fn agrees_on_many_records(deck: &Deck) -> bool {
    // Each deck takes a first block, one from inside the loop, and a partial one.
    const LEN: usize = 2 * BLOCK + 5;
    let Some(mut decks) = deck.for_many_records() else { return true };
    let data = pattern(decks.count() * LEN);
    let mut rows = data.clone();
    decks.absorb(Rows::new(&rows, LEN, 0..LEN), Frame::One);
    decks.expand(Rows::new(&mut rows, LEN, 0..LEN));
    data.chunks(LEN).zip(rows.chunks_mut(LEN)).all(|(string, row)| {
        let mut deck = deck.clone();
        deck.absorb(string, Frame::One);
        // Adding the same output again gives the string back.
        deck.expand(row);
        row == string
    })
}

/// Bytes whose period is a prime, so that no two blocks of a batch are alike.
pub(super) fn pattern(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_back_end_is_chosen_by_name_and_passes_its_self_test() {
        for backend in Backend::available() {
            assert_eq!(Backend::choose(backend.name().to_uppercase().as_ref()), Ok(backend));
        }
        assert_eq!(Backend::choose("".as_ref()), Ok(Backend::available()[0]));
        assert!(Backend::choose("mmx".as_ref()).unwrap_err().contains("portable"));
    }
}
