//! Every way to damage a small file, against every reader.

use std::collections::BTreeSet;
use std::io::{self, Read};

use xtink::{Error, ErrorKind, Flaw};

use crate::support::*;

/// Lengths whose last segment is short, and empty.
const LENGTHS: [usize; 2] = [3 * S + 100, 2 * S];

/// Checks that every reader refuses `damaged`, having released at most a prefix of the plaintext,
/// and that recovery loses exactly the segments in `lost`.
fn check(len: usize, file: &[u8], damaged: &[u8], lost: impl IntoIterator<Item = usize>) {
    let plaintext = pattern(len);
    match open(damaged) {
        Err(error) => assert_eq!(error.kind(), ErrorKind::BadFile, "{error}"),
        Ok((decryptor, records)) => {
            let mut outputs = [const { Vec::new() }; 4];
            assert!(decryptor.decrypt(records, &mut outputs[0]).is_err());
            let mut reader = decryptor.reader(records);
            assert!(reader.read_to_end(&mut outputs[1]).is_err());
            assert!(reader.read(&mut [0]).is_err(), "the error sticks");
            let mut seekable = decryptor.seekable(damaged).unwrap();
            assert!(seekable.read_to_end(&mut outputs[2]).is_err());
            assert!(seekable.copy_range(0..u64::MAX, &mut outputs[3]).is_err());
            assert!(outputs.iter().all(|output| *output == outputs[0]));
            assert!(plaintext.starts_with(&outputs[0]));
            let report = decryptor.verify(records).unwrap();
            assert!(!report.is_ok() && report == seekable.verify().unwrap());
        }
    }

    let lost: BTreeSet<usize> = lost.into_iter().collect();
    let (output, report) = recover(&open(file).unwrap().0, &[damaged]);
    let kept = (0..=len / S).rev().find(|i| !lost.contains(i)).map_or(0, |i| i + 1);
    let byte = |i: usize| if lost.contains(&(i / S)) { 0 } else { plaintext[i] };
    assert!(output == (0..len.min(kept * S)).map(byte).collect::<Vec<_>>(), "{lost:?} {report:?}");
    assert_eq!(report.truncated, lost.contains(&(len / S)));
    let listed = runs(&report).into_iter().flat_map(|(first, last)| first as usize..=last as usize);
    assert!(listed.filter(|&i| i < kept).eq(lost.iter().copied().filter(|&i| i < kept)));
}

fn sweep(test: impl Fn(usize, &[u8])) {
    LENGTHS.into_iter().for_each(|len| test(len, &encrypt(&pattern(len))));
}

fn segment_at(offset: usize) -> Option<usize> {
    offset.checked_sub(H).map(|offset| offset / R)
}

#[test]
fn flip_every_byte() {
    sweep(|len, file| {
        for i in 0..file.len() {
            let mut damaged = file.to_vec();
            damaged[i] ^= 1 << (i % 8);
            check(len, file, &damaged, segment_at(i));
        }
    });
}

#[test]
fn cut_at_every_length() {
    sweep(|len, file| {
        (0..file.len())
            .for_each(|i| check(len, file, &file[..i], segment_at(i).unwrap_or(0)..=len / S));
    });
}

/// Whether `damaged` still holds the whole of record `i`, as it does by chance when the bytes that
/// move up equal those that went.
fn survives(file: &[u8], damaged: &[u8], i: usize) -> bool {
    let record = file[H..].chunks(R).nth(i).unwrap();
    damaged.windows(record.len()).any(|window| window == record)
}

fn check_edit(len: usize, file: &[u8], damaged: &[u8]) {
    check(len, file, damaged, (0..=len / S).filter(|&i| !survives(file, damaged, i)));
}

#[test]
fn delete_insert_and_zero_bytes_everywhere() {
    sweep(|len, file| {
        for i in H..file.len() {
            let count = [1, 7, 45, 1500][i % 4];
            let end = file.len().min(i + count);
            check_edit(len, file, &[&file[..i], &file[end..]].concat());
            check_edit(len, file, &[&file[..i], &pattern(count + 9)[9..], &file[i..]].concat());
            let zeroed = [&file[..i], &vec![0; end - i], &file[end..]].concat();
            if zeroed != file {
                check_edit(len, file, &zeroed);
            }
        }
    });
}

#[test]
fn drop_swap_and_repeat_every_record() {
    sweep(|len, file| {
        let records: Vec<_> = file[H..].chunks(R).collect();
        let rebuilt = |records: Vec<&[u8]>| [&file[..H], &records.concat()].concat();
        for i in 0..records.len() {
            let mut dropped = records.clone();
            dropped.remove(i);
            check(len, file, &rebuilt(dropped), [i]);
            for j in 0..records.len() {
                let mut repeated = records.clone();
                repeated.insert(j, records[i]);
                check(len, file, &rebuilt(repeated), []);
                if i < j {
                    let mut swapped = records.clone();
                    swapped.swap(i, j);
                    check(len, file, &rebuilt(swapped), []);
                }
            }
        }
    });
}

#[test]
fn append_anything() {
    sweep(|len, file| {
        for extra in [1, 39, 40, R - 140, R - 40, R, 3 * R] {
            check(len, file, &[file, &pattern(extra)].concat(), []);
            check(len, file, &[file, &vec![0; extra]].concat(), []);
        }
        check(len, file, &[file, file].concat(), []);
    });
}

#[test]
fn each_kind_of_damage_is_named_and_placed() {
    let file = encrypt(&pattern(3 * S + 100));
    let (decryptor, good) = open(&file).unwrap();
    let flip = |i: usize| [&good[..i], &[!good[i]], &good[i + 1..]].concat();
    let cases = [
        (flip(R), 1, Flaw::Altered, "segment 1 (bytes 1024-2047) is damaged"),
        (flip(R + S), 1, Flaw::Altered, "(bytes 1024-2047)"),
        (flip(3 * R), 3, Flaw::Altered, "(bytes 3072-3171)"),
        (flip(3 * R + 100), 3, Flaw::Altered, "(bytes 3072-3171)"),
        (good[..2 * R].to_vec(), 2, Flaw::Truncated, "(at byte 2048)"),
        (good[..2 * R + 500].to_vec(), 2, Flaw::Truncated, "truncated"),
        (good[R..].to_vec(), 0, Flaw::Displaced(1), "segment 1 is in its place"),
        ([good, b"\n"].concat(), 3, Flaw::Followed, "appended"),
        ([good, &[0; 5000]].concat(), 3, Flaw::Followed, "appended"),
    ];
    for (records, at, expected, text) in cases {
        let error = decryptor.decrypt(&records[..], io::sink()).unwrap_err();
        assert!(error.to_string().contains(text), "{error}");
        assert!(
            matches!(error, Error::DamagedSegment { segment, flaw, .. } if (segment, flaw) == (at, expected))
        );
        let report = decryptor.verify(&records[..]).unwrap();
        assert_eq!(report.truncated, expected == Flaw::Truncated);
        assert_eq!(report.appended, expected == Flaw::Followed);
    }

    let mut records = flip(R);
    records[2 * R] ^= 1;
    let report = decryptor.verify(&records[..]).unwrap();
    assert_eq!(runs(&report), [(1, 2)]);
    assert_eq!((report.damaged[0].offset, report.damaged[0].length), (1024, 2048));
}
