//! A file that was cut with no regard for its records, as coreutils `split` cuts one.

use super::headers::find_and_recover;
use crate::unit_tests::support::*;

#[test]
fn pieces_of_any_size_join_in_order() {
    for len in [0, 3 * S, 5000] {
        let (plaintext, file) = (pattern(len), encrypt(&pattern(len)));
        for size in [1, 50, H, 500, R, H + R, 1500, 3000] {
            let pieces: Vec<_> = file.chunks(size).collect();
            let (output, recovery) = find_and_recover(&pieces).unwrap();
            assert!(output == plaintext && recovery.report().is_ok(), "{len} {size}");
            assert!(
                (0..pieces.len()).all(|piece| recovery.stray_bytes(piece) == 0),
                "{len} {size}"
            );
        }
    }
}

#[test]
fn pieces_that_each_hold_a_record_join_in_any_order() {
    let plaintext = pattern(20 * S + 1);
    let file = encrypt(&plaintext);
    let mut pieces: Vec<_> = file.chunks(2600).rev().collect();
    pieces.swap(2, 5);
    let (output, report) = recover(&decryptor(&file), &pieces);
    assert!(output == plaintext && report.is_ok());
}

#[test]
fn a_missing_piece_costs_only_the_records_that_it_touches() {
    let file = encrypt(&pattern(10 * S + 1));
    let mut pieces: Vec<_> = file.chunks(1500).collect();
    pieces.remove(3);
    pieces.pop();
    let (_, report) = recover(&decryptor(&file), &pieces);
    assert!(report.gaps().eq([4..=5]));
    assert_eq!(report.cut.unwrap().segments, 9..=9);
}

#[test]
fn a_last_record_is_found_when_it_is_both_displaced_and_cut_in_two() {
    let file = encrypt(&pattern(2 * S + 600));
    let damaged = [&file[..H + 2 * R - 100], &file[H + 2 * R..]].concat();
    let (front, back) = damaged.split_at(damaged.len() - 300);
    let (_, report) = recover(&decryptor(&file), &[front, back]);
    assert_eq!((runs(&report), report.truncated), (vec![(1, 1)], false));
}
