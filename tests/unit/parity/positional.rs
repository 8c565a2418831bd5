//! What reading at an offset costs, and sources whose reads fail.

use std::io;
use std::ops::Range;

use crate::ReadAt;

use super::support::*;

#[track_caller]
fn assert_reads(source: &impl ReadAt, range: Range<usize>) {
    assert!(read_range(source, range.clone()).unwrap() == LARGE.inner[range]);
}

#[test]
fn an_undamaged_range_costs_only_its_own_pages() {
    let source = Counted::new(&LARGE.file);
    let reader = seekable(&source);
    assert_eq!(reader.size().unwrap(), LARGE.inner.len() as u64);
    assert!(source.take() <= 4 * PAGE);
    for (range, pages) in
        [(5000..5001, 1), (GROUP - 1..GROUP + 1, 2), (99 * PAYLOAD..300 * PAYLOAD, 201)]
    {
        assert_reads(&reader, range);
        assert_eq!(source.take(), pages * PAGE);
    }
    for start in (0..10).map(|step| 1000 * PAYLOAD + step * 10_080) {
        assert_reads(&reader, start..start + 10_080);
    }
    assert_eq!(source.take(), 25 * PAGE, "reads that follow on share their pages");
}

#[test]
fn a_damaged_range_costs_its_group_once() {
    let source = Counted::new(LARGE.edited(|file| {
        [50, 3000, STRIDE + 50].into_iter().for_each(|number| file[page(number)].fill(0));
    }));
    let reader = seekable(&source);
    let data = |number: usize| number * PAYLOAD..(number + 1) * PAYLOAD;
    assert_reads(&reader, data(49));
    assert!(source.take() <= 5 * PAGE && !reader.health().is_damaged());
    for number in [50, 4096 + 50] {
        assert_reads(&reader, data(number));
        assert!(source.take() <= STRIDE * PAGE && reader.health().is_damaged());
    }
    [50, 3000, 4096 + 50].into_iter().for_each(|number| assert_reads(&reader, data(number)));
    assert_eq!(source.take(), 0);
}

#[test]
fn pages_behind_lost_bytes_are_found_without_their_groups() {
    let source = Counted::new(LARGE.edited(|file| _ = file.drain(5_000_000..5_000_777)));
    let reader = seekable(&source);
    for start in [2 * GROUP, 100, GROUP + 9000] {
        assert_reads(&reader, start..start + 100);
    }
    assert!(source.take() < 2 << 20, "the vote on which file it is takes most of that");
}

#[test]
fn threads_read_a_shifted_file_in_any_order() {
    let file = LARGE.edited(|file| {
        file.splice(34_000_000..34_000_000, noise(20_000_000, 7));
        file.drain(25_000_000..25_600_000);
        file.splice(20_000_000..20_000_000, noise(333, 8));
        file.drain(3_000_000..3_700_000);
    });
    let reader = seekable(&file);
    std::thread::scope(|scope| {
        for thread in 0..3 {
            let starts =
                (0..100).map(move |i| (thread + i * 7_654_321) % (LARGE.inner.len() - 9000));
            scope.spawn(|| starts.for_each(|start| assert_reads(&reader, start..start + 9000)));
        }
    });
}

#[test]
fn what_is_left_of_a_cut_file_can_be_read() {
    let reader = seekable(&LARGE.file[span(0..STRIDE + 10)]);
    assert_eq!(reader.size().unwrap(), (GROUP + 10 * PAYLOAD) as u64);
    assert_reads(&reader, GROUP - 5..GROUP + 10 * PAYLOAD);
}

/// Fails every read that touches one of these pages.
struct Failing<'a>(&'a [u8], &'a [usize], fn() -> io::Error);

impl ReadAt for Failing<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let touched = offset as usize / PAGE..(offset as usize + buffer.len()).div_ceil(PAGE);
        match self.1.iter().any(|number| touched.contains(number)) {
            true => Err(self.2()),
            false => self.0.read_at(buffer, offset),
        }
    }

    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }
}

#[test]
fn a_sector_that_cannot_be_read_is_a_bad_page() {
    let sample = Sample::new(60 * PAYLOAD, 5);
    let bad = [0, 32, sample.pages() - 1];
    let bare: fn() -> io::Error = || io::Error::from_raw_os_error(5);
    let with_path: fn() -> io::Error =
        || crate::Error::at("disk", crate::Error::Read(io::Error::from_raw_os_error(5))).into();
    for error in [bare, with_path] {
        let disk = Failing(&sample.file, &bad, error);
        assert!(read_all_at(&seekable(&disk)).unwrap() == sample.inner);
        let mut repaired = Vec::new();
        assert_eq!(seekable(&disk).repair(&mut repaired).unwrap().bad_pages, 3);
        assert!(repaired == sample.file);
    }
}

#[test]
fn a_lost_connection_is_not_damage() {
    let sample = Sample::new(60 * PAYLOAD, 5);
    let server = Failing(&sample.file, &[9], || io::ErrorKind::ConnectionReset.into());
    let reader = seekable(&server);
    assert_eq!(read_all_at(&reader).unwrap_err().kind(), io::ErrorKind::ConnectionReset);
    assert!(!reader.health().is_damaged());
    assert!(matches!(seekable(&server).check(), Err(crate::Error::Read(_))));
}

#[test]
fn a_bare_file_whose_first_sector_cannot_be_read_is_passed_on() {
    let file = encrypt(&pattern(20_000));
    let mut reader = seekable(Failing(&file, &[0], || io::Error::from_raw_os_error(5)));
    assert_eq!(read_range(&reader, 5000..6000).unwrap(), file[5000..6000]);
    assert_eq!(read_all(&mut reader).unwrap_err().raw_os_error(), Some(5));
}
