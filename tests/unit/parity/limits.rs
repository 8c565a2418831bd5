//! Forged pages, which must not make a reader do more than the input's size allows.

use std::io;

use crate::ReadAt;

use super::support::*;

/// The first page of `sample`, as if it had this number.
fn renumbered(sample: &Sample, number: u64) -> Vec<u8> {
    let mut page = sample.file[..PAGE].to_vec();
    page[32..40].copy_from_slice(&number.to_le_bytes());
    reseal(&mut page);
    page
}

/// Checks that no reader gives or reads more than a small multiple of the file, and a few groups.
fn assert_bounded(file: &[u8]) {
    let bound = 4 * file.len() + 6 * GROUP;
    let mut piped = in_order(file).unwrap().forgiving();
    assert!(io::copy(&mut piped, &mut io::sink()).unwrap() < bound as u64);
    let source = Counted::new(file);
    let positional = seekable(&source).forgiving();
    assert!(positional.size().unwrap() < bound as u64);
    read_all_at(&positional).unwrap();
    assert!(source.take() < 20 * file.len() + GROUP);
    assert!(!check(file).is_repairable());
}

#[test]
fn a_huge_page_number_makes_no_huge_file() {
    let sample = Sample::new(2 * PAYLOAD, 5);
    for group in [5, 1 << 20, (1 << 50) / STRIDE as u64 - 1] {
        assert_bounded(
            &[&sample.file[..PAGE], &renumbered(&sample, group * STRIDE as u64)].concat(),
        );
    }
}

#[test]
fn one_page_for_each_group_makes_no_huge_file() {
    let sample = Sample::new(2 * PAYLOAD, 5);
    let pages = (0..1000).flat_map(|group| renumbered(&sample, group * STRIDE as u64 + 4000));
    assert_bounded(&pages.collect::<Vec<_>>());
}

#[test]
fn a_frame_that_no_writer_makes_is_a_bad_page() {
    let sample = Sample::new(PAYLOAD + 1, 5);
    let changes: [(usize, usize, &[u8]); 10] = [
        (0, 9, &[0]),
        (0, 9, &[101]),
        (0, 10, &[2]),
        (0, 11, &[1]),
        (0, 12, &4033u32.to_le_bytes()),
        (0, 32, &4096u64.to_le_bytes()),
        (0, 32, &u64::MAX.to_le_bytes()),
        (1, 70, b"not padding"),
        (2, 12, &u32::MAX.to_le_bytes()),
        (3, 32, &4u64.to_le_bytes()),
    ];
    for (number, at, bytes) in changes {
        let file = sample.edited(|file| {
            file[page(number)][at..][..bytes.len()].copy_from_slice(bytes);
            reseal(&mut file[page(number)]);
        });
        assert_eq!(sample.assert_mended(&file).bad_pages, 1, "{number} at {at}");
    }
}

#[test]
fn pages_that_tell_two_sizes_are_not_taken_for_a_changing_file() {
    let sample = Sample::new(100, 5);
    let mut longer = sample.file[page(2)].to_vec();
    longer[12..16].copy_from_slice(&200u32.to_le_bytes());
    reseal(&mut longer);
    let file = [&sample.file[span(0..2)], &longer].concat();
    let open = || seekable(&file);
    assert!(read_all_at(&open()).unwrap_err().to_string().contains("contradict each other"));
    assert_eq!(read_all_at(&open().forgiving()).unwrap(), [&sample.inner[..], &[0; 100]].concat());
}

#[test]
fn frames_packed_end_to_end_hide_no_page() {
    let sample = Sample::new(3 * PAYLOAD, 5);
    let frames = sample.file[..64].repeat(3000);
    sample.assert_mended(&[&frames[..], &sample.file, &frames].concat());
}
