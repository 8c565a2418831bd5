#![no_main]

use std::io::{Read, Seek, SeekFrom};

use xtink::{OnDamage, ReadAt};
use xtink_fuzz::{Edit, open, sample};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>, Vec<(u64, u8, u16)>)| {
    let sample = sample(input.0);
    let file = sample.edited(&input.1);
    let Ok(mut reader) = open(&file, OnDamage::Fail) else { return assert!(file != sample.file) };

    for &(offset, shift, len) in input.2.iter().take(8) {
        let offset = offset >> (shift % 64);
        let rest = sample.plaintext.get(offset as usize..).unwrap_or_default();
        let expected = &rest[..rest.len().min(len.into())];

        let mut copied = Vec::new();
        let mut read = Vec::new();
        let was_copied = reader.copy_range(offset..offset.saturating_add(len.into()), &mut copied);
        reader.seek(SeekFrom::Start(offset)).unwrap();
        let was_read = reader.by_ref().take(len.into()).read_to_end(&mut read);
        for (is_ok, bytes) in [(was_copied.is_ok(), copied), (was_read.is_ok(), read)] {
            assert!(if is_ok { bytes == expected } else { expected.starts_with(&bytes) });
            assert!(is_ok || file != sample.file);
        }
    }
    assert!(reader.size().ok().is_none_or(|size| size == sample.plaintext.len() as u64));
});
