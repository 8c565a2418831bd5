//! Xoofff-Tink: authenticated encryption of numbered messages that open in any order.

use std::fmt;

use subtle::{Choice, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::kernel::{Backend, Deck, Frame};
use crate::{Error, Result};

/// The bytes that follow the ciphertext in a cryptogram: the counter and the tag.
pub(crate) const TRAILER: usize = 8 + 32;

/// The Xoofff-Tink cipher under one key and header.
///
/// This is Algorithm 5 of D. M. Alter, "Tink Outside the Deck" (Radboud University, 2024), with an
/// 8-byte counter and a 32-byte tag. It is the bare cipher; for files, see
/// [`create`](crate::create).
///
/// **Never wrap two messages under the same key, header and counter.** Doing so reveals the XOR of
/// the two plaintexts.
///
/// ```
/// # fn main() -> xtink::Result<()> {
/// let tink = xtink::Tink::new(&[7; 32], b"a header used once")?;
/// let first = tink.wrap(0, b"one");
/// let second = tink.wrap(1, b"two");
/// assert_eq!(tink.unwrap(&second)?, (1, b"two".to_vec()));
/// assert_eq!(tink.unwrap(&first)?, (0, b"one".to_vec()));
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Tink {
    /// Xoofff after the header. Boxed, so that moving it leaves no copy of the key.
    pub(super) deck: Box<Deck>,
}

impl Tink {
    /// Sets up the cipher on [`Backend::current`].
    ///
    /// # Errors
    ///
    /// Those of [`Backend::current`].
    pub fn new(key: &[u8; 32], header: &[u8]) -> Result<Self> {
        Ok(Self::with_backend(Backend::current()?, key, header))
    }

    /// Sets up the cipher on a given back end, to compare one with another.
    pub fn with_backend(backend: Backend, key: &[u8; 32], header: &[u8]) -> Self {
        Self { deck: Box::new(Deck::new(backend, key, header)) }
    }

    /// Encrypts `plaintext` into a cryptogram: ciphertext, little-endian counter, tag.
    pub fn wrap(&self, counter: u64, plaintext: &[u8]) -> Vec<u8> {
        let mut cryptogram = [plaintext, &[0; TRAILER]].concat();
        self.wrap_cryptogram(counter, &mut cryptogram);
        cryptogram
    }

    /// Opens a cryptogram, and returns its counter and its plaintext.
    ///
    /// # Errors
    ///
    /// [`Error::NotAuthentic`] unless it was wrapped under this key and header.
    pub fn unwrap(&self, cryptogram: &[u8]) -> Result<(u64, Vec<u8>)> {
        let (ciphertext, counter, tag) = split_trailer(cryptogram).ok_or(Error::NotAuthentic)?;
        let mut data = ciphertext.to_vec();
        self.unwrap_in_place(counter, &mut data, &tag)?;
        Ok((counter, data))
    }

    /// Encrypts `data` in place and returns its tag.
    #[must_use = "the data can't be opened without its tag"]
    pub fn wrap_in_place(&self, counter: u64, data: &mut [u8]) -> [u8; 32] {
        let mut deck = self.start(counter, data);
        if !data.is_empty() {
            deck.expand_and_absorb(data, Frame::One);
        }
        let mut tag = [0; 32];
        deck.expand(&mut tag);
        tag
    }

    /// Checks `tag`, and only then decrypts `data` in place.
    ///
    /// # Errors
    ///
    /// [`Error::NotAuthentic`], with `data` left as it was.
    pub fn unwrap_in_place(&self, counter: u64, data: &mut [u8], tag: &[u8; 32]) -> Result<()> {
        let deck = self.start(counter, data);
        check(deck.clone(), data, tag)?;
        deck.expand(data);
        Ok(())
    }

    /// Checks `tag` without decrypting, in about half the time.
    ///
    /// # Errors
    ///
    /// [`Error::NotAuthentic`].
    pub fn verify(&self, counter: u64, ciphertext: &[u8], tag: &[u8; 32]) -> Result<()> {
        check(self.start(counter, ciphertext), ciphertext, tag)
    }

    /// Turns a plaintext that is followed by room for the trailer into a cryptogram.
    pub(crate) fn wrap_cryptogram(&self, counter: u64, buffer: &mut [u8]) {
        let (data, trailer) = buffer.split_at_mut(buffer.len() - TRAILER);
        trailer[..8].copy_from_slice(&counter.to_le_bytes());
        trailer[8..].copy_from_slice(&self.wrap_in_place(counter, data));
    }

    /// Xoofff after the counter, whose frame bit says whether the message is empty.
    fn start(&self, counter: u64, message: &[u8]) -> Deck {
        let mut deck = Deck::clone(&self.deck);
        let frame = if message.is_empty() { Frame::One } else { Frame::Zero };
        deck.absorb(&counter.to_le_bytes(), frame);
        deck
    }
}

impl fmt::Debug for Tink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tink").finish_non_exhaustive()
    }
}

fn check(mut deck: Deck, ciphertext: &[u8], tag: &[u8; 32]) -> Result<()> {
    if !ciphertext.is_empty() {
        deck.absorb(ciphertext, Frame::One);
    }
    // The right tag for a forged ciphertext is itself a secret.
    let mut expected = Zeroizing::new([0; 32]);
    deck.expand(&mut *expected);
    if same_tag(&expected, tag).into() { Ok(()) } else { Err(Error::NotAuthentic) }
}

/// Compares two tags in constant time.
pub(super) fn same_tag(a: &[u8; 32], b: &[u8; 32]) -> Choice {
    // `subtle` pays for each element that it compares, so it is given words rather than bytes.
    let words = |tag: &[u8; 32]| -> [u64; 4] {
        std::array::from_fn(|i| u64::from_ne_bytes(tag.as_chunks().0[i]))
    };
    words(a).ct_eq(&words(b))
}

/// The ciphertext, the counter and the tag of a cryptogram, if it is long enough to be one.
pub(crate) fn split_trailer(cryptogram: &[u8]) -> Option<(&[u8], u64, [u8; 32])> {
    let (rest, tag) = cryptogram.split_last_chunk()?;
    let (ciphertext, counter) = rest.split_last_chunk()?;
    Some((ciphertext, u64::from_le_bytes(*counter), *tag))
}
