//! A file that was cut with no regard for its records, as coreutils `split` cuts one.

use super::headers::find_and_recover;
use crate::support::*;

#[test]
fn pieces_of_any_size_join_in_order() {
    for len in [0, 3 * S, 5000] {
        let (plaintext, file) = (pattern(len), encrypt(&pattern(len)));
        for size in [1, 50, H, 500, R, H + R, 1500, 3000] {
            let pieces: Vec<_> = file.chunks(size).collect();
            let (output, recovery) = find_and_recover(&pieces).unwrap();
            assert!(output == plaintext && recovery.report().is_ok(), "{len} {size}");
            assert!(recovery.stray_bytes().iter().all(|&stray| stray == 0), "{len} {size}");
        }
    }
}

#[test]
fn pieces_that_each_hold_a_record_join_in_any_order() {
    let plaintext = pattern(20 * S + 1);
    let file = encrypt(&plaintext);
    let mut pieces: Vec<_> = file.chunks(2600).rev().collect();
    pieces.swap(2, 5);
    let (output, report) = recover(&open(&file).unwrap().0, &pieces);
    assert!(output == plaintext && report.is_ok());
}

#[test]
fn a_missing_piece_costs_only_the_records_that_it_touches() {
    let file = encrypt(&pattern(10 * S + 1));
    let mut pieces: Vec<_> = file.chunks(1500).collect();
    pieces.remove(3);
    pieces.pop();
    let (_, report) = recover(&open(&file).unwrap().0, &pieces);
    assert!(report.gaps().eq([4..=5]));
    assert_eq!(report.cut.unwrap().segments, 9..=9);
}

#[test]
fn a_last_record_is_found_when_it_is_both_displaced_and_cut_in_two() {
    let file = encrypt(&pattern(2 * S + 600));
    let damaged = [&file[..H + 2 * R - 100], &file[H + 2 * R..]].concat();
    let (front, back) = damaged.split_at(damaged.len() - 300);
    let (_, report) = recover(&open(&file).unwrap().0, &[front, back]);
    assert_eq!((runs(&report), report.truncated), (vec![(1, 1)], false));
}

#[test]
fn a_detached_record_that_claims_the_very_last_index_is_only_damaged() {
    let file = encrypt(&pattern(40 * S));
    let (decryptor, records) = open(&file).unwrap();
    let mut part = records[..40 * R].to_vec();
    part[S..S + 8].fill(0xff);
    let refused = decryptor.decrypt_part(&part[..], std::io::sink());
    assert!(matches!(refused, Err(xtink::Error::DamagedPart(0))));
}
