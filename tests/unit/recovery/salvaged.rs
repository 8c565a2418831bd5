//! The plaintext of a damaged file, read at any offset.

use std::io::Write;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::recovery::Salvaged;
use crate::unit_tests::support::*;
use crate::{Error, ReadAt};

/// All that is left, with zeros in the gaps.
fn read_all(salvaged: &Salvaged<&Vec<u8>>, buffer_len: usize) -> Vec<u8> {
    let mut all = Vec::new();
    let mut buffer = vec![0xee; buffer_len];
    while (all.len() as u64) < salvaged.len() {
        let offset = all.len() as u64;
        match salvaged.read_at(&mut buffer, offset).map_err(Error::reading) {
            Ok(len) => all.extend(&buffer[..len]),
            Err(gap) => all.resize(gap.end_of_damage(offset).unwrap() as usize, 0),
        }
    }
    all
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_holds_what_a_recovery_writes(
        len in prop_oneof![0..3 * S, 8 * S..12 * S, Just(9 * S)],
        edits in vec((0..12 * R, 0..1500usize, 0..1500usize), 0..4),
        buffer_len in prop_oneof![Just(700), Just(5 * S)],
    ) {
        let mut file = encrypt(&pattern(len));
        let decryptor = decryptor(&file);
        for (at, lost, added) in edits {
            let at = at.min(file.len());
            file.splice(at..file.len().min(at + lost), vec![0x55; added % 3 * added / 2]);
        }
        let (expected, report) = recover(&decryptor, &[&file]);
        match Salvaged::new(decryptor, &file) {
            Ok(salvaged) => {
                prop_assert_eq!(salvaged.len(), expected.len() as u64);
                prop_assert!(read_all(&salvaged, buffer_len) == expected);
                prop_assert_eq!(salvaged.report().unwrap(), report);
                prop_assert!(read_all(&salvaged, buffer_len) == expected);
            }
            Err(_) => prop_assert!(expected.is_empty() && report.truncated),
        }
    }
}

#[test]
fn a_record_that_changes_after_the_survey_is_not_released() {
    let file = encrypt(&pattern(2 * S));
    let mut temporary = tempfile::NamedTempFile::new().unwrap();
    temporary.write_all(&file).unwrap();
    let salvaged = Salvaged::new(decryptor(&file), temporary.reopen().unwrap()).unwrap();
    assert!(salvaged.report().unwrap().is_ok());
    temporary.reopen().unwrap().write_all(&[0; H + 16]).unwrap();
    std::thread::spawn(move || assert!(salvaged.read_at(&mut [0], 0).is_err())).join().unwrap();
}
