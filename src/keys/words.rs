//! Passphrases made of words, for reading over the phone.
//!
//! The `mnemonic` crate's words were chosen for that: they are short, known in many languages, and
//! hard to mistake for each other.

use mnemonic::MN_WORDS;
use zeroize::Zeroizing;

use crate::Result;
use crate::crypto::random;

/// Seven of the 1,633 words are worth 74 bits.
const COUNT: usize = 7;

/// Room for that many words and their hyphens. A string that grew would leave a copy behind.
const CAPACITY: usize = 8 * COUNT;

/// A new passphrase: words in lower case, with a hyphen between each two.
pub(crate) fn generate() -> Result<Zeroizing<String>> {
    loop {
        let mut words = Zeroizing::new([0; COUNT]);
        for word in words.iter_mut() {
            // The remainder of so large a number has no bias to speak of.
            *word = (u64::from_le_bytes(random()?) % MN_WORDS.len() as u64) as usize;
        }
        let passphrase = join(&*words);
        // Very rarely, the same letters also spell other words.
        if tidy(&passphrase).as_ref() == Some(&passphrase) {
            return Ok(passphrase);
        }
    }
}

/// The passphrase that `typed` spells, whatever its letter case and whatever is between its
/// letters. `None` if [`generate`] makes no such passphrase.
pub(crate) fn tidy(typed: &str) -> Option<Zeroizing<String>> {
    let mut letters = Zeroizing::new(Vec::with_capacity(typed.len()));
    letters.extend(typed.bytes().filter(u8::is_ascii_alphabetic));
    letters.make_ascii_lowercase();

    let mut words = Zeroizing::new([0; COUNT]);
    if split(&letters, &mut *words) { Some(join(&*words)) } else { None }
}

/// Whether a passphrase can have this word in it.
#[cfg(browser_module)]
pub(crate) fn is_word(typed: &[u8]) -> bool {
    MN_WORDS.iter().any(|word| word.eq_ignore_ascii_case(typed))
}

/// Fills `words` with the numbers of words that spell exactly `letters`, if there are any.
fn split(letters: &[u8], words: &mut [usize]) -> bool {
    let Some((first, others)) = words.split_first_mut() else { return letters.is_empty() };
    for (number, word) in MN_WORDS.iter().enumerate() {
        if letters.strip_prefix(*word).is_some_and(|rest| split(rest, others)) {
            *first = number;
            return true;
        }
    }
    false
}

fn join(words: &[usize]) -> Zeroizing<String> {
    let mut text = Zeroizing::new(String::with_capacity(CAPACITY));
    for &word in words {
        if !text.is_empty() {
            text.push('-');
        }
        text.extend(MN_WORDS[word].iter().copied().map(char::from));
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_passphrase_is_worth_74_bits() {
        let distinct: HashSet<_> = MN_WORDS.iter().collect();
        assert!(COUNT as f64 * (distinct.len() as f64).log2() > 74.0);
        for word in MN_WORDS {
            assert!(word.iter().all(u8::is_ascii_lowercase) && word.len() < CAPACITY / COUNT);
        }
        let passphrase = generate().unwrap();
        assert_eq!(passphrase.split('-').count(), COUNT);
        assert_ne!(passphrase, generate().unwrap());
    }

    #[test]
    fn only_the_letters_count() {
        let printed = "xray-lemon-tiger-motor-opera-unit-salad";
        for typed in [
            printed,
            " X-ray lemon Tiger, motor.\topera\u{2013}unit_SALAD.\r\n",
            "xraylemontigermotoroperaunitsalad",
        ] {
            assert_eq!(tidy(typed).as_deref().map(String::as_str), Some(printed), "{typed}");
        }
        for typed in ["", &printed[5..], &printed[1..], &format!("{printed}-salad")] {
            assert_eq!(tidy(typed), None, "{typed}");
        }
    }
}
