//! Recovery from several sources, and its cost.

mod damage;
mod headers;
mod last_record;
mod pieces;
mod salvaged;

use std::io;

use crate::records::Decryptor;
use crate::recovery::{Checks, Recovery};
use crate::unit_tests::support::frames::Maker;
use crate::{CreateOptions, Error, Header, SegmentSize};

use crate::unit_tests::support::*;

#[test]
fn two_damaged_copies_make_a_whole() {
    let plaintext = pattern(10 * S + 1);
    let file = encrypt(&plaintext);
    let first = [&file[..H + R + 5], &file[H + 3 * R..H + 9 * R]].concat();
    let mut second = file.clone();
    second[..H + 5].fill(0);
    second[H + 5 * R] ^= 1;

    let decryptor = decryptor(&file);
    let (_, report) = recover(&decryptor, &[&first]);
    assert_eq!((runs(&report), report.truncated), (vec![(1, 2)], true));
    assert_eq!((report.damaged[0].offset, report.damaged[0].length), (1024, 2048));
    for sources in [[&first[..], &second], [&second, &first]] {
        let (output, report) = recover(&decryptor, &sources);
        assert!(report.is_ok() && output == plaintext);
    }
}

#[test]
fn long_undamaged_stretches_give_the_same_on_any_number_of_threads() {
    let mut plaintext = pattern(30_000 * S + 1);
    let mut file = encrypt(&plaintext);
    // The gaps straddle the streak that starts the threads, and the most that they take at once.
    let lost = [1_900, 3_875, 5_850, 9_001, 9_003, 29_000];
    for &index in lost.iter().rev() {
        file.drain(H + index * R + 7..H + index * R + 77);
        plaintext[index * S..][..S].fill(0);
    }
    for threads in [1, 3] {
        let (output, report) = recover(&decryptor(&file).threads(threads), &[&file]);
        assert_eq!(runs(&report), lost.map(|index| (index as u64, index as u64)));
        assert!(!report.truncated && output == plaintext);
    }
}

#[test]
fn a_damaged_end_is_listed_by_the_bytes_that_are_there() {
    for (len, zeroed, run, length) in
        [(2500, 10, (2, 2), 452), (2500, 600, (1, 2), 1476), (9, 1, (0, 0), 9)]
    {
        let mut file = encrypt(&pattern(len));
        let start = file.len() - zeroed;
        file[start..].iter_mut().for_each(|byte| *byte = !*byte);
        let (_, report) = recover(&decryptor(&file), &[&file]);
        assert_eq!((runs(&report), report.damaged[0].length), (vec![run], length));
    }
}

#[test]
fn many_parts_join_in_any_order_and_strangers_are_counted() {
    let plaintext = pattern(2000 * S);
    let (file, foreign) = (encrypt(&plaintext), encrypt(&plaintext[..S]));
    let decryptor = decryptor(&file);
    let records = &file[H..];
    let mut parts: Vec<_> = records.chunks(R).rev().collect();
    parts.extend([&records[5 * R..9 * R], &file[..H], &foreign[H..H + R], &foreign[..H]]);

    let recovery =
        Recovery::new(decryptor.clone(), Checks::Tags, parts.len(), |i| Ok(parts[i])).unwrap();
    assert_eq!(recovery.segments_found(), 2001);
    let strays: Vec<_> = (0..parts.len()).map(|part| recovery.stray_bytes(part)).collect();
    let (ours, theirs) = strays.split_at(parts.len() - 2);
    assert!(ours.iter().all(|&stray| stray == 0));
    assert_eq!(theirs, [R as u64, H as u64]);
    assert!(recover(&decryptor, &parts).0 == plaintext);
}

#[test]
fn a_damaged_tag_checksum_or_magic_number_is_passed() {
    let plaintext = pattern(1500);
    let file = encrypt(&plaintext);
    for i in (0..9).chain(H - 40..H) {
        let mut damaged = file.clone();
        damaged[i] ^= 4;
        let header = Header::read_damaged(&damaged[..]).unwrap();
        assert!(!header.is_intact());
        let decryptor = Decryptor::for_recovery(&header, &mut keyring(), b"").unwrap();
        assert_eq!(recover(&decryptor, &[&damaged]).0, plaintext);
        assert_eq!(decryptor.rekey(&locks()).is_ok(), i >= H - 8, "a wrong tag is never renewed");
    }
    let newer = std::fs::read(fixture("vectors/files/version-2.xtk")).unwrap();
    assert!(matches!(Header::read_damaged(&newer[..]), Err(Error::TooNew(_))));
    assert!(matches!(Header::read_damaged(&plaintext[..]), Err(Error::NotXtink(_))));
}

#[test]
fn damage_to_one_key_slot_leaves_the_other() {
    let mut locks = locks();
    let cost = crate::KdfCost::new(8 << 10, 1).unwrap();
    locks.add_passphrase(&crate::Passphrase::new("pw").unwrap(), cost).unwrap();
    let file = encrypt_with(CreateOptions::new(&locks), b"data");
    for i in H - 40..H - 40 + 79 {
        for bit in [1, 2, 0x80] {
            let mut damaged = file.clone();
            damaged[i] ^= bit;
            let header = Header::read_damaged(&damaged[..]).unwrap();
            let decryptor = Decryptor::for_recovery(&header, &mut keyring(), b"").unwrap();
            assert_eq!(recover(&decryptor, &[&damaged]).0, b"data");
        }
    }
}

#[test]
fn authentic_records_that_disagree_are_an_error() {
    let file = encrypt(&pattern(2 * S + 1));
    let decryptor = decryptor(&file);
    let tink = Maker::of(&file, &[7; 32]).tink;
    // Another segment 1, an earlier end, a later end, a segment past the end, an impossible index.
    for (index, len) in [(1, S), (1, 5), (3, 5), (3, S), (u64::MAX, S)] {
        let other = tink.wrap(index, &vec![9; len]);
        for sources in [[&file, &other], [&other, &file]] {
            let result = Recovery::new(decryptor.clone(), Checks::Tags, 2, |i| Ok(sources[i]));
            assert!(matches!(result, Err(Error::Conflict(_))), "{index} {len}");
        }
    }
}

#[test]
fn records_are_found_again_after_zero_fill_and_crafted_indices() {
    let (locks, size) = (locks(), 1 << 16);
    let plaintext = pattern(6 * size + 9);
    let file = encrypt_with(CreateOptions::new(&locks), &plaintext);
    let decryptor = decryptor(&file);

    // Trying every one of these would take 64 KiB of work for each 8 to 40 bytes: many minutes.
    let likely = [&2u64.to_le_bytes()[..], &[0xab; 32]].concat();
    let (fill, cut) = (16 << 20, H + 2 * (size + 40));
    for junk in [vec![0; fill + 1], likely.repeat(fill / 40), 2u64.to_le_bytes().repeat(fill / 8)] {
        let source = Counted::new([&file[..cut], &junk, &file[cut..]].concat());
        let recovery = Recovery::new(decryptor.clone(), Checks::Tags, 1, |_| Ok(&source)).unwrap();
        assert!(recovery.report().is_ok());
        assert_eq!(recovery.stray_bytes(0), junk.len() as u64);
        assert!(source.take() < 3 * source.0.len());
    }
}

#[test]
fn a_displaced_record_that_looks_like_trailers_is_found_from_the_next() {
    let file = encrypt(&pattern(3 * S + 1));
    let decryptor = decryptor(&file);
    let tink = Maker::of(&file, &[7; 32]).tink;
    // Its ciphertext is chosen to use up the search's budget before its own trailer is reached.
    let wanted = 2u64.to_le_bytes().repeat(S / 8);
    let crafted = tink.wrap(1, &tink.wrap(1, &wanted)[..S]);
    assert_eq!(crafted[..S], wanted);
    let damaged = [&file[..H + R], b"x", &crafted, &file[H + 2 * R..]].concat();
    assert!(recover(&decryptor, &[&damaged]).1.is_ok());
}

#[test]
fn a_last_record_is_found_with_the_largest_segments() {
    let (locks, size) = (locks(), 4 << 20);
    let plaintext = pattern(2 * size + 100_000);
    let options = CreateOptions::new(&locks).segment_size(SegmentSize::new(size as u64).unwrap());
    let file = encrypt_with(options, &plaintext);
    let end = H + 2 * (size + 40);
    // Too large to try every start: it is placed by the trailer before it, by arithmetic, or by
    // being near where it was.
    let deleted = [&file[..end - 5000], &file[end - 50..]].concat();
    let zeroed = [&file[..end - 5000], &[0; 5000], &file[end..]].concat();
    let both = [&file[..end - 80], &file[end..]].concat();
    for damaged in [deleted, zeroed, both] {
        let (output, report) = recover(&decryptor(&file), &[&damaged]);
        assert_eq!((runs(&report), report.truncated), (vec![(1, 1)], false));
        assert!(output[2 * size..] == plaintext[2 * size..]);
    }
}

#[test]
fn a_lone_record_is_found_after_a_destroyed_or_moved_header() {
    let (mut locks, plaintext) = (locks(), pattern(3_500_000));
    (0..40).for_each(|i| locks.add_key(crate::Key::from_bytes(&[i; 32])).unwrap());
    let options = CreateOptions::new(&locks).segment_size(SegmentSize::new(4 << 20).unwrap());
    let file = encrypt_with(options, &plaintext);
    let damaged = [&[0; 64], &file[64..], &vec![0; 9 << 20]].concat();
    assert!(recover(&decryptor(&file), &[&damaged]).0 == plaintext);

    // Too far for trying every start, so it is placed by its header.
    let moved = [&pattern(5000), &file[..]].concat();
    assert!(recover(&decryptor(&file), &[&moved]).0 == plaintext);

    // Destroyed and moved, and followed by zero fill that looks like many records.
    let file = encrypt(&plaintext[..500]);
    let damaged = [&file[64..], &[0; 20 * R]].concat();
    assert_eq!(recover(&decryptor(&file), &[&damaged]).0, plaintext[..500]);
}

#[test]
fn a_last_record_is_found_before_a_damaged_copy_of_itself() {
    let file = encrypt(b"");
    let mut damaged = [&file[..61], &file[H..], &file[61..]].concat();
    *damaged.last_mut().unwrap() ^= 1;
    assert!(recover(&decryptor(&file), &[&damaged]).1.is_ok());
}

#[test]
fn a_last_record_is_found_before_many_broken_ones() {
    let file = encrypt(&pattern(12 * S + 100));
    let (mut full, last) = (file[H..H + 12 * R].to_vec(), &file[H + 12 * R..]);
    full.iter_mut().step_by(R).for_each(|byte| *byte ^= 1);
    let damaged = [&file[..H + 50], last, &full].concat();
    let (_, report) = recover(&decryptor(&file), &[&damaged]);
    assert_eq!((runs(&report), report.truncated), (vec![(0, 11)], false));
}

#[test]
fn a_displaced_last_record_is_found_though_its_tag_starts_with_zero() {
    let mut files = std::iter::repeat_with(|| encrypt(&pattern(S + 100)));
    let file = files.find(|file| file[file.len() - 32] == 0).unwrap();
    let damaged = [&file[..H + 50], &file[H + R..]].concat();
    let (_, report) = recover(&decryptor(&file), &[&damaged]);
    assert_eq!((runs(&report), report.truncated), (vec![(0, 0)], false));
}

#[test]
fn a_source_that_changes_between_the_passes_releases_nothing_false() {
    let file = encrypt(&pattern(3 * S));
    let mut changed = file.clone();
    changed[H + R] ^= 1;
    for later in [&changed[..], &file[..H + R]] {
        let versions = std::sync::Mutex::new([&file[..], later].into_iter());
        let open = |_| Ok(versions.lock().unwrap().next().unwrap());
        let mut recovery = Recovery::new(decryptor(&file), Checks::Tags, 1, open).unwrap();
        let mut output = io::Cursor::new(Vec::new());
        assert!(recovery.write_to(&mut output).is_err());
        assert_eq!(output.into_inner(), pattern(S));
    }
}
