//! Opening records one at a time, with no I/O.

use xtink::{Error, ErrorKind, Header, Keyring, RecordOpener};

use crate::support::frames::Maker;
use crate::support::*;

fn opener(file: &[u8]) -> RecordOpener {
    RecordOpener::new(&Header::parse(file).unwrap(), &mut keyring(), b"").unwrap()
}

#[test]
fn records_open_in_any_order_and_tell_their_places() {
    for len in SIZES {
        let plaintext = pattern(len);
        let file = encrypt(&plaintext);
        let opener = opener(&file[..H]);
        for (index, record) in file[H..].chunks(R).enumerate().rev() {
            let segment = opener.open(record).unwrap();
            assert_eq!(segment.index, index as u64);
            assert_eq!(segment.offset, (index * S) as u64);
            assert_eq!(segment.is_last, index == len / S);
            assert_eq!(segment.plaintext, plaintext[index * S..len.min(index * S + S)]);
        }
    }
}

#[test]
fn a_record_that_is_changed_cut_or_foreign_is_refused() {
    let file = encrypt(&pattern(2 * S));
    let opener = opener(&file);
    let is_refused = |record: &[u8]| matches!(opener.open(record), Err(Error::NotAuthentic));
    let record = &file[H..H + R];
    for i in 0..R {
        let mut changed = record.to_vec();
        changed[i] ^= 1;
        assert!(is_refused(&changed), "byte {i}");
        assert!(is_refused(&record[..i]), "cut at {i}");
    }
    assert!(is_refused(&file[H..H + 2 * R]));
    assert!(is_refused(&encrypt(&pattern(2 * S))[H..H + R]));

    // Only the file's maker can make these.
    let tink = Maker::of(&file, &[7; 32]).tink;
    assert!(is_refused(&tink.wrap(0, &[0; S + 1])));
    assert!(is_refused(&tink.wrap(u64::MAX, &[0; S])));
}

#[test]
fn the_key_the_context_and_the_header_must_be_right() {
    let mut file = encrypt_with(options(&locks()).context(b"ctx"), b"data");
    let unlock = |file: &[u8], mut keyring, context: &[u8]| {
        RecordOpener::new(&Header::parse(file).unwrap(), &mut keyring, context)
    };
    assert_eq!(
        unlock(&file, keyring(), b"ctx").unwrap().open(&file[H..]).unwrap().plaintext,
        b"data"
    );
    assert!(matches!(unlock(&file, Keyring::new(), b"ctx"), Err(Error::WrongKey)));
    assert!(matches!(unlock(&file, keyring(), b"other"), Err(Error::WrongContext)));

    file = encrypt(b"data");
    file[H - 9] ^= 1;
    fix_checksum(&mut file[..H]);
    assert_eq!(unlock(&file, keyring(), b"").unwrap_err().kind(), ErrorKind::BadFile);
}

#[test]
fn frames_are_never_given_out_as_the_plaintext() {
    let file = encrypt_with(options(&locks()).pad(true), b"hello");
    let error = RecordOpener::new(&Header::parse(&file).unwrap(), &mut keyring(), b"").unwrap_err();
    assert!(error.to_string().contains("compressed or padded"), "{error}");
}
