//! Every way to damage a small file. The module that includes this supplies `check`, which gets the
//! length of the plaintext, the file, its damaged copy, and the segments that the copy has lost.

use super::{H, R, S, check, encrypt, pattern};

/// Lengths whose last segment is short, and empty.
const LENGTHS: [usize; 2] = [3 * S + 100, 2 * S];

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
