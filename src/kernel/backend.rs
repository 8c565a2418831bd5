//! Finding, choosing and cross-checking the back ends.

use std::ffi::OsStr;
use std::fmt;
use std::sync::OnceLock;

use super::abreast::Rows;
use super::deck::{Deck, Frame};
use super::farfalle::Ceiling;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::neon::Neon;
use super::vector::{Job, Vector};
use super::xoodoo::BLOCK;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512, sse2::Sse2};
use crate::{Error, Result};

/// An implementation of the cipher that this CPU can run. All give the same results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(Option<Simd>);

impl Backend {
    pub(super) const PORTABLE: Self = Self(None);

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

    /// Every back end that this CPU can run, the fastest first.
    pub fn available() -> Vec<Self> {
        Simd::detect().map(|simd| Self(Some(simd))).chain([Self::PORTABLE]).collect()
    }

    /// `avx512`, `avx2`, `sse2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        self.0.map_or("portable", Simd::name)
    }

    /// Runs only the permutations that wrapping `len` bytes needs, as a yardstick for the
    /// benchmark. Not part of the API.
    #[doc(hidden)]
    pub fn permutation_ceiling(self, len: usize) {
        match self.0 {
            Some(simd) => simd.run(Ceiling { len }),
            None => Ceiling { len }.run::<u32>(()),
        }
    }

    pub(super) fn simd(self) -> Option<Simd> {
        self.0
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
        let len = BLOCK * (self.0.map_or(0, Simd::width) + 2) + 5;
        let ((deck, data), (_, expected)) = (self.sample(len), Self::PORTABLE.sample(len));
        data == expected && agrees_abreast(&deck)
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
fn agrees_abreast(deck: &Deck) -> bool {
    // Each deck takes a first block, one from inside the loop, and a partial one.
    const LEN: usize = 2 * BLOCK + 5;
    let Some(mut decks) = deck.abreast() else { return true };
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

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A vector unit, with the proof that this CPU has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Simd {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(Sse2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Neon),
}

impl Simd {
    fn detect() -> impl Iterator<Item = Self> {
        let units: [Option<Self>; _] = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Sse2::detect().map(Self::Sse2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Neon::detect().map(Self::Neon),
        ];
        units.into_iter().flatten()
    }

    fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => "sse2",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(_) => "neon",
        }
    }

    /// The [`Vector::WIDTH`] of this unit.
    pub(super) fn width(self) -> usize {
        struct Width<'a>(&'a mut usize);
        impl Job for Width<'_> {
            fn run<V: Vector>(self, _: V::Cpu) {
                *self.0 = V::WIDTH;
            }
        }
        let mut width = 0;
        self.run(Width(&mut width));
        width
    }

    pub(super) fn run(self, job: impl Job) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => cpu.run(job),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.run(job),
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(cpu) => cpu.run(job),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(cpu) => cpu.run(job),
        }
    }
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

    /// The other tests loop over `available`, so none of them notices a back end left out of it.
    #[test]
    fn no_vector_unit_of_this_cpu_is_left_out() {
        let units = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", is_x86_feature_detected!("avx512f")),
            #[cfg(target_arch = "x86_64")]
            ("avx2", is_x86_feature_detected!("avx2")),
            ("sse2", cfg!(target_arch = "x86_64")),
            ("neon", cfg!(all(target_arch = "aarch64", target_endian = "little"))),
            ("portable", true),
        ];
        let expected: Vec<_> = units.iter().filter(|unit| unit.1).map(|unit| unit.0).collect();
        let found: Vec<_> = Backend::available().into_iter().map(Backend::name).collect();
        println!("back ends under test: {found:?}");
        assert_eq!(found, expected);
    }
}
