#![no_main]

use xtink::OnDamage;
use xtink_fuzz::{Edit, SEGMENT, open, sample};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>)| {
    let (choice, edits) = input;
    let sample = sample(choice);
    let file = sample.edited(&edits);
    let mut output = Vec::new();
    // It fails only if no segment at all is found.
    if open(&file, OnDamage::Zeros).and_then(|plaintext| plaintext.copy_to(&mut output)).is_err() {
        assert!(output.is_empty() && file != sample.file);
    }
    assert!(output.len() <= sample.plaintext.len());

    // Inserted bytes can reach the limits in docs/damage.md. A record that is inserted near the
    // end can be taken for the highest, which hides the later ones.
    let is_crafted =
        edits.iter().any(|edit| matches!(edit, Edit::Insert { .. } | Edit::InsertRecord { .. }));
    for (i, (record, expected)) in
        sample.records().zip(sample.plaintext.chunks(SEGMENT)).enumerate()
    {
        let is_there = file.windows(record.len()).any(|bytes| bytes == record);
        let given = output.chunks(SEGMENT).nth(i).unwrap_or_default();
        if given == expected {
            assert!(is_there, "segment {i}");
        } else {
            assert!(given.iter().all(|&byte| byte == 0), "segment {i}");
            assert!(!is_there || is_crafted, "segment {i}");
        }
    }
});
