#![no_main]

use std::io::{Read, Seek, SeekFrom};

use xtink::{OnDamage, Source};
use xtink_fuzz::{Edit, HEADER, RECORD, SEGMENT, open, sample};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>, u16)| {
    let (choice, edits, skip) = input;
    let sample = sample(choice);
    let file = sample.edited(&edits);
    let is_whole = file == sample.file;
    let piped = || open(Source::from_reader(&file[..]), OnDamage::Fail);
    // Inserted bytes can make it look like a page of a file with parity.
    let Ok(plaintext) = piped() else { return assert!(!is_whole) };

    let mut copied = Vec::new();
    let mut read = Vec::new();
    assert_eq!(plaintext.copy_to(&mut copied).is_ok(), is_whole);
    assert_eq!(piped().unwrap().read_to_end(&mut read).is_ok(), is_whole);
    assert_eq!(piped().unwrap().verify().is_ok_and(|report| report.is_ok()), is_whole);
    assert!(copied == read && sample.plaintext.starts_with(&read));

    let mut reader = piped().unwrap();
    let mut rest = Vec::new();
    let expected = sample.plaintext.get(usize::from(skip)..).unwrap_or_default();
    if reader.seek(SeekFrom::Start(skip.into())).is_ok() && reader.read_to_end(&mut rest).is_ok() {
        assert_eq!(rest, expected);
    } else {
        assert!(expected.starts_with(&rest));
    }

    for segment in file[HEADER..].chunks(RECORD).flat_map(|piece| sample.opener.open(piece)) {
        let rest = &sample.plaintext[segment.offset as usize..];
        assert_eq!(segment.plaintext, rest[..rest.len().min(SEGMENT)]);
        assert_eq!(segment.is_last, rest.len() < SEGMENT);
    }
});
