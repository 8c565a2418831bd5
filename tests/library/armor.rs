//! Armor round a real file. The tests in src/armor try every form of the text.

use std::io::{self, Read};

use xtink::layers::Layers;
use xtink::{Error, ErrorKind, Result, Source};

use crate::support::*;

fn armored(plaintext: &[u8]) -> Vec<u8> {
    encrypt_with(options(&locks()).layers(Layers::default().with_armor(true)), plaintext)
}

fn decrypt(text: impl Read + Send, plaintext: &mut Vec<u8>) -> Result<()> {
    xtink::open(Source::from_reader(text), &mut keyring())?.copy_to(plaintext)
}

#[test]
fn every_size_comes_back() {
    for size in SIZES {
        let mut plaintext = Vec::new();
        decrypt(&armored(&pattern(size))[..], &mut plaintext).unwrap();
        assert_eq!(plaintext, pattern(size));
    }
}

#[test]
fn armor_that_is_cut_anywhere_is_a_bad_file() {
    let text = armored(&pattern(S + 1));
    for len in 0..text.len() - 1 {
        let mut plaintext = Vec::new();
        let error = decrypt(&text[..len], &mut plaintext).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadFile, "cut at {len}: {error}");
        assert!(pattern(S + 1).starts_with(&plaintext));
    }
}

#[test]
fn a_second_file_after_the_first_is_never_passed_over() {
    for size in SIZES {
        let error = decrypt(&armored(&pattern(size)).repeat(2)[..], &mut Vec::new()).unwrap_err();
        assert!(matches!(error, Error::DamagedArmor { .. }), "{error}");
    }
}

#[test]
fn a_failing_source_is_not_called_damage() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    let text = armored(&pattern(5000));
    let error = decrypt(text[..6000].chain(Failing), &mut Vec::new()).unwrap_err();
    assert!(matches!(error, Error::Read(_)), "{error}");
}
