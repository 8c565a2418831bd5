//! The plaintext of a damaged file, read at any offset.

use std::io::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use xtink::{Error, Flaw, ReadAt};

use crate::positional::read_all;
use crate::support::*;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_holds_what_a_recovery_writes(
        len in prop_oneof![0..3 * S, 8 * S..12 * S, Just(9 * S)],
        edits in vec((0..12 * R, 0..1500usize, 0..1500usize), 0..4),
        buffer_len in prop_oneof![Just(700), Just(5 * S)],
    ) {
        let mut file = encrypt(&pattern(len));
        let decryptor = open(&file).unwrap().0;
        for (at, lost, added) in edits {
            let at = at.min(file.len());
            file.splice(at..file.len().min(at + lost), vec![0x55; added % 3 * added / 2]);
        }
        let (expected, report) = recover(&decryptor, &[&file]);
        match decryptor.salvage(&file) {
            Ok(salvaged) => {
                prop_assert_eq!(salvaged.size().unwrap(), expected.len() as u64);
                prop_assert!(read_all(&salvaged, buffer_len).unwrap() == expected);
                prop_assert_eq!(salvaged.report().unwrap(), report);
                prop_assert!(read_all(&salvaged, buffer_len).unwrap() == expected);
            }
            Err(_) => prop_assert!(expected.is_empty() && report.truncated),
        }
    }
}

#[test]
fn opening_and_reading_what_is_intact_do_not_wait_for_the_whole_file() {
    let plaintext = pattern(1000 * S + 10);
    let file = encrypt(&plaintext);
    let shifted = [&file[..H + 500 * R], &file[H + 500 * R + 100..]].concat();
    for damaged in [&file[..], &file[..H + 900 * R + 50], &shifted] {
        let source = Counted::new(damaged);
        let salvaged = open(&file).unwrap().0.salvage(&source).unwrap();
        for offset in [0, 800 * S] {
            let mut buffer = [0; S];
            assert_eq!(salvaged.read_at(&mut buffer, offset as u64).unwrap(), S);
            assert_eq!(buffer, plaintext[offset..][..S]);
        }
        assert!(source.take() < 20 * R);
    }
}

#[test]
fn a_strict_reader_gets_errors_in_place_of_zeros() {
    let file = encrypt(&pattern(6 * S + 1));
    let damaged = [&file[..H + R + 9], &file[H + 2 * R + 9..H + 5 * R]].concat();
    let salvaged = open(&file).unwrap().0.salvage(&damaged).unwrap().strict();
    let read = |offset: usize| {
        salvaged.read_at(&mut [0; 9 * S], offset as u64).map_err(|e| e.downcast::<Error>().unwrap())
    };
    assert_eq!((read(0).unwrap(), read(3 * S).unwrap()), (S, 2 * S));
    assert!(
        matches!(read(2500), Err(Error::DamagedSegment { bytes, .. }) if bytes == (1024..3072))
    );
    assert!(matches!(read(5 * S), Err(Error::DamagedSegment { flaw: Flaw::Truncated, .. })));
    assert!(salvaged.size().is_err());
}

#[test]
fn a_record_that_changes_after_the_survey_is_not_released() {
    let file = encrypt(&pattern(2 * S));
    let mut temporary = tempfile::NamedTempFile::new().unwrap();
    temporary.write_all(&file).unwrap();
    let salvaged = open(&file).unwrap().0.salvage(temporary.reopen().unwrap()).unwrap();
    assert!(salvaged.report().unwrap().is_ok());
    temporary.reopen().unwrap().write_all(&[0; H + 16]).unwrap();
    std::thread::spawn(move || assert!(salvaged.read_at(&mut [0], 0).is_err())).join().unwrap();
}
