//! Damage within the parity's reach, which must cost nothing.

use proptest::prelude::*;

use super::support::*;

#[test]
fn any_page_of_a_small_file_can_suffer_anything() {
    for len in [0, 1, PAYLOAD, 2 * PAYLOAD + 9, 7 * PAYLOAD - 1] {
        let (sample, other) = (Sample::new(len, 5), Sample::of(noise(len, 2), 5));
        for number in 0..sample.pages() {
            let (at, next) = (page(number), page((number + 1) % sample.pages()));
            type Edit<'a> = &'a dyn Fn(&mut Vec<u8>);
            let edits: [Edit; 9] = [
                &|file| file[at.clone()].fill(0),
                &|file| file[at.clone()].copy_from_slice(&noise(PAGE, 3)),
                &|file| file[at.clone()].copy_from_slice(&other.file[at.clone()]),
                &|file| file.copy_within(next.clone(), at.start),
                &|file| _ = file.drain(at.clone()),
                &|file| _ = file.remove(at.start + 100),
                &|file| file.insert(at.start + 100, 7),
                &|file| _ = file.splice(at.start..at.start, sample.file[at.clone()].to_vec()),
                &|file| {
                    file.copy_within(next.clone(), at.start);
                    file[next.clone()].copy_from_slice(&sample.file[at.clone()]);
                },
            ];
            for edit in edits {
                sample.assert_mended(&sample.edited(edit));
            }
        }
    }
}

#[test]
fn any_two_pages_of_a_small_file_can_be_lost() {
    let sample = Sample::new(5 * PAYLOAD + 1, 1);
    for second in 0..sample.pages() {
        for first in 0..second {
            let zero = |file: &mut Vec<u8>| [first, second].map(|n| file[page(n)].fill(0));
            let report = sample.assert_mended(&sample.edited(|file| _ = zero(file)));
            assert_eq!((report.bad_pages, report.reach_used, report.reach), (2, 2, 2));
        }
    }
}

#[test]
fn a_change_to_any_byte_is_seen() {
    let sample = Sample::of(encrypt(b""), 5);
    for at in 0..sample.file.len() {
        let file = sample.edited(|file| file[at] ^= 1 << (at % 8));
        let report = in_order(&file[..]).unwrap().check().unwrap().unwrap();
        assert_eq!((report.bad_pages, report.is_repairable()), (1, true), "{at}");
    }
}

#[test]
fn a_first_page_that_looks_like_version_1_is_mended() {
    let sample = Sample::of(encrypt(&pattern(20_000)), 5);
    sample.assert_mended(&sample.edited(|file| file[8] = 1));
    sample.assert_mended(&sample.file[64..]);
    sample
        .assert_mended(&sample.edited(|file| file[..PAGE].copy_from_slice(&sample.inner[..PAGE])));
    let last = page(sample.pages() - 1);
    sample.assert_mended(&sample.edited(|file| file[last].copy_from_slice(&sample.inner[..PAGE])));
}

#[test]
fn a_first_page_from_before_a_rekey_is_outvoted() {
    let old = Sample::new(4000 * PAYLOAD, 5);
    let new = Sample::of([&[9; 139], &old.inner[139..]].concat(), 5);
    let last = page(new.pages() - 1);
    for stale in [vec![page(0)], vec![span(0..201)], vec![page(0), last]] {
        let copy = |file: &mut Vec<u8>| {
            stale.iter().for_each(|at| file[at.clone()].copy_from_slice(&old.file[at.clone()]));
        };
        new.assert_mended(&new.edited(copy));
    }
}

#[test]
fn bytes_after_the_end_are_dropped() {
    let (sample, other) = (Sample::new(10_000, 5), Sample::new(100_000, 5));
    let tails = [&[0][..], &noise(300_000, 4), &sample.file, &other.file[span(9..27)]];
    for tail in tails {
        let report = sample.assert_mended(&[&sample.file, tail].concat());
        assert_eq!((report.bad_pages, report.extra_bytes), (0, tail.len() as u64));
    }
}

#[test]
fn a_burst_of_700_kb_costs_nothing() {
    const BURST: usize = 700_000;
    let sample = Sample::new(17_000_000, 5);
    for at in [0, STRIDE * PAGE - BURST / 2, sample.file.len() - BURST] {
        sample.assert_mended(&sample.edited(|file| file[at..at + BURST].fill(0)));
        sample.assert_mended(&sample.edited(|file| _ = file.drain(at..at + BURST)));
    }
    sample.assert_mended(&sample.edited(|file| _ = file.splice(9000..9000, noise(BURST, 5))));
}

#[test]
fn every_group_can_use_its_whole_reach() {
    let end = LARGE.pages();
    let lost = [0..REACH, STRIDE + 4000..STRIDE + 4000 + REACH, end - REACH..end];
    let report =
        LARGE.assert_mended(&LARGE.edited(|file| _ = lost.map(|at| file[span(at)].fill(0))));
    assert_eq!((report.pages, report.bad_pages), (end as u64, 3 * REACH as u64));
    assert_eq!(
        report.to_string(),
        "615 bad pages in 9107, 100% of the parity's reach (205 of 205 pages in a group)"
    );
}

#[test]
fn pages_that_stray_into_other_groups_are_put_back() {
    let swap = |file: &mut Vec<u8>, first: usize, second: usize, pages: usize| {
        let (front, back) = file.split_at_mut(second * PAGE);
        front[span(first..first + pages)].swap_with_slice(&mut back[span(0..pages)]);
    };
    for (first, second, pages) in [(0, LARGE.pages() - 1, 1), (10, STRIDE + 20, REACH)] {
        LARGE.assert_mended(&LARGE.edited(|file| swap(file, first, second, pages)));
    }
}

#[test]
fn at_100_percent_all_the_data_can_be_lost() {
    let small = Sample::new(500 * PAYLOAD - 1, 100);
    small.assert_mended(&small.edited(|file| file[span(0..500)].fill(0)));
    let large = Sample::new(GROUP + 1, 100);
    large.assert_mended_in_a_file(&large.edited(|file| file[span(0..4096)].fill(0)));
}

#[test]
fn a_slow_pipe_with_interruptions_is_mended_too() {
    let sample = Sample::new(50 * PAYLOAD, 10);
    let file = sample.edited(|file| _ = file.drain(9000..20_000));
    for step in [1, 63, 4095, 4097] {
        assert!(read_all(in_order(Trickle::new(&file, step)).unwrap()).unwrap() == sample.inner);
    }
}

#[test]
fn armor_goes_round_parity_and_a_repair_keeps_it() {
    let sample = Sample::of(encrypt(&pattern(9000)), 5);
    let damaged = armor(&sample.edited(|file| file[page(0)].fill(0)));
    assert_eq!(seekable(&damaged).layers(), layers(5).with_armor(true));
    assert_eq!(read_all(seekable(&damaged)).unwrap(), sample.inner);
    let mut repaired = Vec::new();
    seekable(&damaged).repair(&mut repaired).unwrap();
    assert_eq!(repaired, armor(&sample.file));
    assert!(matches!(patch(&damaged, &check(&damaged)), (Ok(false), left) if left == damaged));
}

/// A kind of edit, where in the file as a fraction of it, and how many bytes.
fn edits(max_len: usize, count: usize) -> impl Strategy<Value = Vec<(u8, f64, usize)>> {
    prop::collection::vec((0..5u8, 0.0..1.0, 1..max_len), 1..count)
}

fn apply(file: &mut Vec<u8>, edits: &[(u8, f64, usize)]) {
    for &(kind, fraction, len) in edits {
        let start = (file.len() as f64 * fraction) as usize;
        let range = start..file.len().min(start + len);
        match kind {
            0 => file[range].iter_mut().for_each(|byte| *byte ^= 0x55),
            1 => _ = file.drain(range),
            2 => _ = file.splice(start..start, noise(len, 6)),
            3 => _ = file.splice(start / 2..start / 2, file[range].to_vec()),
            _ => file.truncate(file.len().saturating_sub(len)),
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    /// Ten edits, each to at most 19 pages, can't take a group past its reach.
    #[test]
    fn random_damage_to_several_groups_is_mended(edits in edits(70_000, 11)) {
        LARGE.assert_mended(&LARGE.edited(|file| apply(file, &edits)));
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn any_damage_ends_in_the_original_or_an_error(len in 0..200_000usize, edits in edits(20_000, 5)) {
        let sample = Sample::new(len, 15);
        let file = sample.edited(|file| apply(file, &edits));
        match in_order(&file[..]).and_then(|mut reader| reader.check()) {
            Ok(Some(report)) if report.is_repairable() => _ = sample.assert_mended(&file),
            Ok(Some(_)) => sample.assert_beyond_repair(&file, ""),
            Ok(None) | Err(_) => {
                let is_left = |page: &[u8]| file.windows(PAGE).any(|bytes| bytes == page);
                prop_assert!(!sample.file.chunks(PAGE).any(is_left));
            }
        }
    }
}
