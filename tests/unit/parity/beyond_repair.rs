//! Damage beyond the parity's reach, and files that must not be made to look whole.

use std::io::{self, Read, Write};

use crate::parity::Percent;
use crate::{Error, ErrorKind};

use super::support::*;

#[test]
fn one_page_too_many_is_an_error_that_says_so() {
    let file = LARGE.edited(|file| file[span(STRIDE + 7..STRIDE + 8 + REACH)].fill(0));
    LARGE.assert_beyond_repair(&file, "in group 1: 206 pages are bad, and at most 205");
}

#[test]
fn no_cut_passes_for_an_end() {
    for pages in [1, 4096, STRIDE, STRIDE + 1, LARGE.pages() - REACH - 1] {
        LARGE.assert_beyond_repair(&LARGE.file[span(0..pages)], "truncated");
    }
}

#[test]
fn what_a_failed_writer_leaves_is_never_made_whole() {
    for len in [PAYLOAD, 3 * PAYLOAD + 5, GROUP] {
        let mut file = Vec::new();
        let mut writer = layers(5).writer(&mut file).unwrap();
        writer.write_all(&LARGE.inner[..len]).and_then(|()| writer.flush()).unwrap();
        drop(writer);
        LARGE.assert_beyond_repair(&file, "truncated");
    }
}

#[test]
fn a_writer_whose_output_has_failed_does_not_finish() {
    struct FailsOnce(bool);
    impl Write for FailsOnce {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let has_failed = std::mem::replace(&mut self.0, true);
            if has_failed { Ok(bytes.len()) } else { Err(io::ErrorKind::StorageFull.into()) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut writer = layers(5).writer(FailsOnce(false)).unwrap();
    assert_eq!(writer.write_all(&[0; PAGE]).unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert!(writer.write_all(b"more").is_err());
    assert!(matches!(writer.finish(), Err(Error::Write(_))));
}

#[test]
fn a_repair_never_drops_a_file_that_was_appended() {
    let (small, large) = (Sample::new(5000, 5), Sample::new(300 * PAYLOAD, 5));
    let twin = Sample::new(5000, 5);
    for (first, second) in [(&small, &large), (&large, &small), (&small, &twin)] {
        let cause = format!("another xtink file was appended, at byte {}", first.file.len());
        first.assert_beyond_repair(&[&first.file[..], &second.file].concat(), &cause);
        first.assert_beyond_repair(&[&first.file[..], &encrypt(b"text")].concat(), &cause);
        first.assert_beyond_repair(&[&first.file[..], &armor(&twin.file)].concat(), &cause);
    }
}

#[test]
fn pages_with_right_checksums_that_disagree_are_not_repaired() {
    let sample = Sample::new(9 * PAYLOAD, 30);
    for forged in [2, sample.pages() - 1] {
        let mut file = sample.edited(|file| {
            file[page(forged)][100] ^= 1;
            reseal(&mut file[page(forged)]);
        });
        assert!(check(&file).to_string().contains("contradict each other"));
        file[page(5)].fill(0);
        let error = seekable(&file).repair(io::sink()).unwrap_err();
        assert!(error.to_string().contains("contradict each other"), "{error}");
        assert!(matches!(patch(&file, &check(&file)), (Err(_), left) if left == file));
    }
}

#[test]
fn a_forged_page_still_has_to_pass_its_tags() {
    let file = Sample::of(encrypt(&pattern(9000)), 5).edited(|file| {
        file[page(3)][1000] ^= 1;
        reseal(&mut file[page(3)]);
        file[page(0)].fill(0);
    });
    let mended = read_all(seekable(&file)).unwrap();
    let error = decrypt_with(&mended, &mut keyring(), b"").unwrap_err();
    assert!(matches!(error, Error::DamagedSegment { .. }), "{error}");
}

/// What both forgiving readers give, which must be the same.
fn forgiven(file: &[u8]) -> Vec<u8> {
    let mut piped = in_order(file).unwrap().forgiving();
    let positional = seekable(file).forgiving();
    let bytes = read_all(&mut piped).unwrap();
    assert!(read_all_at(&positional).unwrap() == bytes);
    assert!(piped.health().is_beyond_repair() && positional.health().is_beyond_repair());
    assert!(!piped.check().unwrap().unwrap().is_repairable());
    bytes
}

#[test]
fn beyond_repair_every_good_page_keeps_its_offset() {
    let cases = [
        (100..400, 100..400),
        (STRIDE..2 * STRIDE, 4096..2 * 4096),
        (1000..STRIDE + 1000, 1000..4096 + 1000),
    ];
    for (lost, data) in cases {
        let mut expected = LARGE.inner.clone();
        expected[data.start * PAYLOAD..data.end * PAYLOAD].fill(0);
        assert!(forgiven(&LARGE.edited(|file| file[span(lost.clone())].fill(0))) == expected);
        assert!(forgiven(&LARGE.edited(|file| _ = file.drain(span(lost)))) == expected);
    }
}

#[test]
fn beyond_repair_a_damaged_page_gives_what_it_has() {
    let sample = Sample::new(5 * PAYLOAD, 5);
    let mut expected = sample.inner.clone();
    let file = sample.edited(|file| {
        for number in 0..3 {
            file[number * PAGE + 64 + 2000] ^= 1;
            expected[number * PAYLOAD + 2000] ^= 1;
        }
    });
    assert!(forgiven(&file) == expected);
    assert!(forgiven(&sample.file[..2 * PAGE + 64 + 500]) == sample.inner[..2 * PAYLOAD + 500]);
}

#[test]
fn the_pages_before_a_cut_in_armor_come_before_its_error() {
    let sample = Sample::new(20 * PAYLOAD, 5);
    let text = armor(&sample.file);
    let cut = &text[..text.len() / 2];
    for mut reader in [seekable(cut), seekable(cut).forgiving()] {
        let mut given = Vec::new();
        let error = reader.read_to_end(&mut given).unwrap_err();
        assert!(matches!(error.downcast(), Ok(Error::DamagedArmor { .. })));
        assert!(given.len() >= 11 * PAYLOAD && sample.inner.starts_with(&given));
        assert!(reader.read(&mut [0]).is_err());
    }
    assert!(matches!(seekable(cut).check(), Err(Error::DamagedArmor { .. })));
}

#[test]
fn protect_adds_changes_and_removes_parity() {
    let protect = |file: &[u8], percent: Option<u8>| {
        let mut output = Vec::new();
        let parity = percent.map(|percent| Percent::new(percent).unwrap());
        seekable(file).protect(parity, &mut output).map(|()| output)
    };
    let bare = encrypt(&pattern(50_000));
    let changed = protect(&protect(&bare, Some(5)).unwrap(), Some(50)).unwrap();
    assert_eq!(seekable(&changed).layers(), layers(50));
    assert!(check(&changed).is_intact());
    assert_eq!(protect(&changed, None).unwrap(), bare);

    let mut bad_header = bare.clone();
    bad_header[60] ^= 1;
    let shifted = [&bare[..H + R], &bare[H + 2 * R..]].concat();
    for damaged in [&bad_header[..], &shifted, &bare[..H + 3 * R], &changed[..5 * PAGE], b"text"] {
        assert_eq!(protect(damaged, Some(5)).unwrap_err().kind(), ErrorKind::BadFile);
    }
}

#[test]
fn a_file_that_is_not_as_its_report_says_is_not_patched() {
    let sample = Sample::new(9000, 5);
    let followed = [&sample.file[..], b"more"].concat();
    let other = [&Sample::new(9000, 5).file[..], b"more"].concat();
    for (file, report) in [(&other, check(&followed)), (&followed, check(&sample.file))] {
        assert!(matches!(patch(file, &report), (Ok(false), left) if left == *file));
    }
}

#[test]
fn a_repair_needs_parity_and_the_whole_file() {
    let bare = encrypt(b"text");
    assert!(seekable(&bare).check().unwrap().is_none());
    assert!(matches!(seekable(&bare).repair(io::sink()), Err(Error::Invalid(_))));
    let sample = Sample::of(bare, 5);
    let mut reader = seekable(&sample.file);
    crate::Header::read(&mut reader).unwrap();
    assert!(matches!(reader.repair(io::sink()), Err(Error::Invalid(_))));
}
