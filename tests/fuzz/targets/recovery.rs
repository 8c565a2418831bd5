#![no_main]

use std::io::Cursor;

use xtink_fuzz::{Edit, SEGMENT, sample};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Vec<Edit>>)| {
    let sample = sample(input.0);
    let copies = &input.1[..input.1.len().min(3)];
    let sources: Vec<_> = copies.iter().map(|edits| sample.edited(edits)).collect();
    let mut recovery = sample.decryptor.recover(sources.len(), |i| Ok(&sources[i])).unwrap();
    let mut output = Cursor::new(Vec::new());
    recovery.write_to(&mut output).unwrap();
    let (output, report) = (output.into_inner(), recovery.report());
    assert_eq!(report.is_ok(), recovery.segments_found() == sample.records().count() as u64);
    assert!(!report.is_ok() || output == sample.plaintext);

    // Inserted bytes, or a heap of broken records, can reach the limits in docs/recovery.md.
    let edits = || copies.iter().flatten();
    let is_crafted = edits().any(|edit| matches!(edit, Edit::Insert { .. }))
        || edits().filter(|edit| matches!(edit, Edit::InsertRecord { .. })).count() > 3;
    for (i, record) in sample.records().enumerate() {
        let is_there = sources.iter().any(|s| s.windows(record.len()).any(|bytes| bytes == record));
        let is_listed = report.damaged.iter().any(|run| run.segments.contains(&(i as u64)));
        let expected = &sample.plaintext[i * SEGMENT..][..record.len() - 40];
        match output.get(i * SEGMENT..i * SEGMENT + expected.len()) {
            Some(bytes) if is_listed => assert!(bytes.iter().all(|&byte| byte == 0)),
            Some(bytes) => assert!(bytes == expected && (is_there || expected.is_empty())),
            None => assert!(report.truncated),
        }
        let is_last = expected.len() < SEGMENT;
        let is_kept =
            if is_last { !report.truncated } else { !is_listed && output.len() > i * SEGMENT };
        assert!(is_kept == is_there || is_crafted && is_there, "segment {i}");
    }
});
