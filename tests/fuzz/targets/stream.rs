#![no_main]

use std::io::Read;

use xtink_fuzz::{Edit, HEADER, SEGMENT, sample};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>, u16)| {
    let (sample, skip) = (sample(input.0), usize::from(input.2));
    let file = sample.edited(&input.1);
    let records = file.get(HEADER..).unwrap_or_default();
    let is_whole = records == &sample.file[HEADER..];

    let (mut piped, mut read) = (Vec::new(), Vec::new());
    assert_eq!(sample.decryptor.decrypt(records, &mut piped).is_ok(), is_whole);
    assert_eq!(sample.decryptor.reader(records).read_to_end(&mut read).is_ok(), is_whole);
    assert_eq!(sample.decryptor.verify(records).unwrap().is_ok(), is_whole);
    assert!(piped == read && sample.plaintext.starts_with(&read));

    let (mut reader, mut rest) = (sample.decryptor.reader(records), Vec::new());
    let expected = sample.plaintext.get(skip..).unwrap_or_default();
    let ended = reader.skip(skip as u64).is_ok() && reader.read_to_end(&mut rest).is_ok();
    assert!(if ended { rest == expected } else { expected.starts_with(&rest) });

    let mut detached = Vec::new();
    _ = sample.decryptor.decrypt_part(records, &mut detached);
    assert!(detached.chunks(SEGMENT).all(|got| sample.plaintext.chunks(SEGMENT).any(|s| s == got)));
});
