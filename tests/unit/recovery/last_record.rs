//! A last record whose start nothing shows, among broken records that could all be taken for it.

use crate::CreateOptions;

use crate::unit_tests::support::*;

const SEGMENT: usize = 1 << 16;
const RECORD: usize = SEGMENT + 40;

/// Damages a file of six full segments and a last of 48K, which must then be recovered.
fn check(damage: impl Fn(&mut Vec<u8>), lost: &[(u64, u64)]) {
    let plaintext = pattern(6 * SEGMENT + 48 * 1024);
    let mut file = encrypt_with(CreateOptions::new(&locks()), &plaintext);
    let decryptor = decryptor(&file);
    damage(&mut file);
    let (output, report) = recover(&decryptor, &[&file]);
    assert_eq!((&runs(&report)[..], report.truncated), (lost, false));
    assert!(output[6 * SEGMENT..] == plaintext[6 * SEGMENT..]);
}

fn delete_before(file: &mut Vec<u8>, index: usize, count: usize) {
    file.drain(H + index * RECORD - count..H + index * RECORD);
}

#[test]
fn altered_records_before_it_do_not_use_up_the_search() {
    let damage = |file: &mut Vec<u8>| {
        delete_before(file, 6, 100);
        [3, 4].into_iter().for_each(|index| file[H + index * RECORD + 9] ^= 1);
    };
    check(damage, &[(3, 5)]);
}

#[test]
fn nor_do_records_that_are_broken_in_other_ways() {
    let damage = |file: &mut Vec<u8>| {
        for index in [6, 4, 2] {
            delete_before(file, index, 700);
            file.remove(H + (index - 2) * RECORD + 9);
        }
        file.extend(b"and a line after it\n");
    };
    check(damage, &[(0, 5)]);
}

#[test]
fn nor_do_the_records_of_another_file_after_it() {
    let other = encrypt(&pattern(400 * S));
    let damage = |file: &mut Vec<u8>| {
        delete_before(file, 6, 100);
        file.extend(&other);
    };
    check(damage, &[(5, 5)]);
}

#[test]
fn it_is_found_after_any_shift_among_any_number_of_broken_records() {
    let file = encrypt(&pattern(600 * S + 700));
    let decryptor = decryptor(&file);
    let (mut full, last) = (file[..H + 600 * R].to_vec(), &file[H + 600 * R..]);
    full[H..].iter_mut().step_by(R).for_each(|byte| *byte ^= 1);
    for lost in (41..3 * R).step_by(397) {
        let (_, report) = recover(&decryptor, &[&[&full[..full.len() - lost], last].concat()]);
        assert_eq!((runs(&report), report.truncated), (vec![(0, 599)], false), "{lost}");
    }
}
