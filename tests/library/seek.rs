//! Random access.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::thread;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use xtink::ReadAt;

use crate::support::*;

fn seeks() -> impl Strategy<Value = SeekFrom> {
    let near = || prop_oneof![-6000..6000i64, (-3..4i64, -1..2i64).prop_map(|(s, d)| s * 1024 + d)];
    prop_oneof![
        near().prop_map(|offset| SeekFrom::Start(offset as u64)),
        near().prop_map(SeekFrom::Current),
        near().prop_map(SeekFrom::End),
    ]
}

fn read_up_to(reader: impl Read, len: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.take(len).read_to_end(&mut bytes).unwrap();
    bytes
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn seeks_and_reads_match_those_on_the_plaintext(
        len in select(&SIZES[..]),
        steps in vec((seeks(), 0..4000u64), 1..12),
    ) {
        let mut model = Cursor::new(pattern(len));
        let file = encrypt(model.get_ref());
        let mut reader = open(&file).unwrap();
        for (seek, count) in steps {
            prop_assert_eq!(reader.seek(seek).ok(), model.seek(seek).ok());
            let start = model.position();
            let expected = read_up_to(&mut model, count);
            prop_assert_eq!(&read_up_to(&mut reader, count), &expected);

            let mut copied = Vec::new();
            let total = reader.copy_range(start..start.saturating_add(count), &mut copied).unwrap();
            prop_assert_eq!(total, expected.len() as u64);
            prop_assert_eq!(copied, expected);
        }
    }
}

#[test]
fn a_range_costs_only_the_records_that_it_touches() {
    let file = encrypt(&pattern(1000 * S + 10));
    let source = Counted::new(&file);
    let mut reader = at_offsets(&source);
    assert_eq!(source.take(), 4096, "opening reads the first page");
    for (start, end, cost) in [
        (500 * S + 1, 500 * S + 2, R),
        (500 * S - 1, 503 * S + 1, 5 * R),
        (10 * S, 12 * S, 2 * R),
        (usize::MAX / 2, usize::MAX, 50),
        (usize::MAX / 2, usize::MAX, 0),
        (999 * S, usize::MAX, R + 50),
    ] {
        reader.copy_range(start as u64..end as u64, io::sink()).unwrap();
        assert_eq!(source.take(), cost, "{start}..{end}");
    }

    for offset in (20 * S..21 * S).rev() {
        reader.seek(SeekFrom::Start(offset as u64)).unwrap();
        reader.read_exact(&mut [0]).unwrap();
    }
    assert_eq!(source.take(), R, "small reads share one decryption");
}

#[test]
fn a_cut_file_opens_where_it_is_authentic_but_has_no_end() {
    let plaintext = pattern(5000);
    let file = encrypt(&plaintext);
    for cut in [H + 3 * R, H + 3 * R + 39, H + 3 * R + 500] {
        let mut reader = at_offsets(&file[..cut]);
        assert_eq!(read_up_to(&mut reader, 3 * S as u64), plaintext[..3 * S]);
        assert_eq!(reader.read(&mut [0]).unwrap_err().kind(), io::ErrorKind::InvalidData);
        assert!(reader.read_at(&mut [0], 1 << 40).is_err());
        assert!(reader.seek(SeekFrom::End(0)).is_err());
        assert!(reader.size().is_err());
    }
}

#[test]
fn a_source_that_shrinks_is_an_error_and_not_an_end() {
    let file = encrypt(&pattern(10_000));
    let mut source = tempfile::tempfile().unwrap();
    io::Write::write_all(&mut source, &file).unwrap();
    let mut reader = at_offsets(&source);
    assert_eq!(reader.size().unwrap(), 10_000);
    source.set_len((H + 5 * R) as u64).unwrap();
    assert!(reader.copy_range(0..8 * S as u64, io::sink()).is_err());
    assert!(reader.read_at(&mut [0], 7000).unwrap_err().to_string().contains("shrank"));
}

#[test]
fn many_threads_read_at_once() {
    let plaintext = pattern(200 * S);
    let file = encrypt(&plaintext);
    let reader = at_offsets(&file);
    assert_eq!(reader.size().unwrap(), plaintext.len() as u64);
    let check = |first: usize| {
        for offset in (first..plaintext.len()).step_by(777) {
            let mut buffer = [0; 100];
            let len = reader.read_at(&mut buffer, offset as u64).unwrap();
            assert_eq!(buffer[..len], plaintext[offset..][..100.min(S - offset % S)]);
        }
    };
    thread::scope(|scope| (0..8).for_each(|first| _ = scope.spawn(move || check(first))));
}
