//! Damage costs the members that it touches, and no others.

use std::ops::Range;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;

use tempfile::TempDir;
use xtink::ErrorKind;

use super::support::*;
use super::trees::*;
use crate::support::{H, R, S, pattern};

fn inner_tar() -> Vec<u8> {
    (0..6).fold(Tar::default(), |tar, i| tar.file(&format!("top/inner-{i}"), pattern(700))).end()
}

/// An archive that holds, among other things, another program's tar and one of xtink's own.
fn ours() -> Vec<u8> {
    let scratch = TempDir::new().unwrap();
    let top = scratch.path().join("top");
    (0..5).for_each(|i| put(top.join(format!("ghost-{i}")), pattern(600)));
    let inner = pack(&top);
    std::fs::remove_dir_all(&top).unwrap();
    for (name, bytes) in
        [("a", pattern(3000)), ("b.tar", inner_tar()), ("c", vec![]), ("e.tar", inner)]
    {
        put(top.join(name), bytes);
    }
    put(top.join("d".repeat(200)), pattern(100));
    put(top.join("f"), pattern(1));
    pack(&top)
}

fn theirs() -> Vec<u8> {
    let tar = Tar::default().add(b'5', "top/", "").file("top/a", pattern(3000));
    let tar = tar.file("top/b.tar", inner_tar()).file("top/c", "").file("top/d", pattern(2000));
    let long = format!("top/{}", "e".repeat(200));
    let tar =
        tar.add(b'L', "././@LongLink", &long).file(&long[..100], "x").file("top/f", pattern(600));
    let tar = tar.pax(&[("path", &long.replace('e', "g"))]).file(&long[..100], "x");
    tar.file("top/last.tar", Tar::default().file("x", pattern(2000)).file("y", "y").end()).end()
}

/// Each file's name, the bytes that it takes up with its headers, and where its data starts.
fn files(tar: &[u8]) -> Vec<(String, Range<u64>, u64)> {
    let mut files = Vec::new();
    let mut start = 0;
    for entry in tar::Archive::new(tar).entries().unwrap().map(Result::unwrap) {
        let end = entry.raw_file_position() + entry.size().next_multiple_of(512);
        if entry.header().entry_type().is_file() {
            let name = String::from_utf8(entry.path_bytes().into()).unwrap();
            files.push((name, start..end, entry.raw_file_position()));
        }
        start = end;
    }
    files
}

/// The names of the files that lie wholly before `damage`, that it touches, and that come after it.
fn split(tar: &[u8], damage: &Range<u64>) -> [Vec<String>; 3] {
    let [mut before, mut touched, mut after] = [vec![], vec![], vec![]];
    for (name, bytes, _) in files(tar) {
        if bytes.end <= damage.start {
            before.push(name);
        } else if bytes.start < damage.end {
            touched.push(name);
        } else {
            after.push(name);
        }
    }
    [before, touched, after]
}

pub fn extract_both_ways(file: &[u8]) -> [Run; 2] {
    [from_file(file), from_pipe(file)].map(Run::new)
}

pub fn with_bad_segments(file: &[u8], segments: &[usize]) -> Vec<u8> {
    let mut file = file.to_vec();
    segments.iter().for_each(|segment| file[H + segment * R] ^= 1);
    file
}

fn bytes_of(segment: usize) -> Range<u64> {
    (segment * S) as u64..((segment + 1) * S) as u64
}

#[test]
fn each_bad_segment_costs_exactly_the_members_in_it_and_they_are_named() {
    let tar = ours();
    let file = seal(&tar);
    let whole = Run::new(piped(&tar));
    for segment in 0..=tar.len() / S {
        let [before, lost, after] = split(&tar, &bytes_of(segment));
        let spared = [before, after].concat();
        let reaches_the_index = bytes_of(segment).end > tar.len() as u64 - 2560;
        for run in extract_both_ways(&with_bad_segments(&file, &[segment])) {
            assert_eq!(leaves(&run.out), spared, "segment {segment}");
            assert!(spared.iter().all(|name| run.read(name) == whole.read(name)));
            assert!(run.failures.iter().all(|(_, error)| error.kind() == ErrorKind::BadFile));
            if !reaches_the_index {
                assert_eq!(run.failed().iter().filter(|n| **n != "top/").count(), lost.len());
                // Only the first header can show that the index is the archive's own.
                assert_eq!(run.has_met_damage(), segment == 0);
            }
        }
    }
}

#[test]
fn with_no_index_a_tar_inside_a_member_is_not_taken_for_members() {
    let tar = ours();
    let file = seal(&tar);
    let end = files(&tar).last().unwrap().1.end as usize;
    for segment in 0..end / S {
        let [before, _, after] = split(&tar, &bytes_of(segment));
        for run in extract_both_ways(&with_bad_segments(&file, &[segment, tar.len() / S - 1])) {
            let found = [leaves(&run.out), run.unconfirmed()].concat();
            assert_eq!(found, [&before[..], &after].concat(), "segment {segment}");
            assert!(!run.failures.is_empty() || run.has_met_damage());
        }
    }
}

#[test]
fn another_programs_tar_ends_at_its_first_lost_header_and_not_at_lost_data() {
    let tar = theirs();
    let file = seal(&tar);
    let files = files(&tar);
    let mut losses_of_data_alone = 0;
    for segment in 0..files.last().unwrap().1.end as usize / S {
        let damage = bytes_of(segment);
        let [mut spared, _, after] = split(&tar, &damage);
        let is_data_alone =
            files.iter().any(|(_, bytes, data)| *data <= damage.start && damage.end <= bytes.end);
        if is_data_alone {
            spared.extend(after);
            losses_of_data_alone += 1;
        }
        for run in extract_both_ways(&with_bad_segments(&file, &[segment])) {
            assert_eq!(leaves(&run.out), spared, "segment {segment}");
            assert!(run.unconfirmed().is_empty(), "segment {segment}");
            assert!(is_data_alone || run.has_met_damage(), "segment {segment}");
        }
    }
    assert!(losses_of_data_alone > 10);
}

#[test]
fn a_cut_file_gives_every_member_before_the_cut() {
    for tar in [ours(), theirs()] {
        let file = seal(&tar);
        for segment in 1..tar.len() / S {
            let [spared, lost, _] = split(&tar, &(bytes_of(segment).start..u64::MAX));
            for run in extract_both_ways(&file[..H + segment * R + segment % 2 * 100]) {
                assert_eq!(leaves(&run.out), spared, "cut at segment {segment}");
                assert!(lost.is_empty() || run.has_met_damage(), "cut at segment {segment}");
            }
        }
    }
}

#[test]
fn a_tar_that_was_cut_before_it_was_encrypted_is_reported() {
    for (tar, len) in [(theirs(), 2000), (theirs(), 4200), (ours(), 2000), (ours(), 4096)] {
        for run in both_ways(&tar[..len]).map(Run::new) {
            assert_eq!(leaves(&run.out).len(), usize::from(len > 4000));
            assert!(run.has_met_damage());
        }
    }
}

#[test]
fn a_large_file_that_is_damaged_near_its_end_leaves_nothing() {
    let tar = Tar::default().file("large", pattern(900 * S)).hard_link("twin", "large");
    let file = seal(&tar.file("after", "x").end());
    for run in extract_both_ways(&with_bad_segments(&file, &[890])) {
        assert_eq!((leaves(&run.out), run.failed()), (vec!["after".into()], vec!["large", "twin"]));
    }
}

#[test]
fn zeros_in_place_of_damage_do_not_end_the_listing() {
    let mut tar = ours();
    let [before, _, after] = split(&tar, &(4096..5120));
    let end = tar.len() - 2048;
    tar[4096..5120].fill(0);
    tar[end..].fill(0);
    let run = Run::new(seekable(&tar));
    assert_eq!((leaves(&run.out), run.unconfirmed()), (before, after));
}

#[test]
fn a_tar_that_was_cut_in_a_members_padding_is_reported() {
    let tar = Tar::default().file("a", "whole").file("b", "x").end();
    for run in both_ways(&tar[..700]).map(Run::new) {
        assert_eq!(run.read("a"), b"whole");
        assert!(run.has_met_damage());
    }
}

#[test]
fn a_later_member_replaces_an_earlier_one_of_its_name_only_if_it_is_whole() {
    let tar = Tar::default().file("f", "first").file("f", "second").file("f", pattern(9 * S));
    let tar = tar.file("g", "first").hard_link("g", "nothing").end();
    let file = with_bad_segments(&seal(&tar), &[6]);
    for force in [false, true] {
        let run = Run::within(TempDir::new().unwrap(), from_pipe(&file), force);
        assert_eq!(run.failed(), ["f", "g"]);
        assert_eq!(leaves(&run.out), ["f", "g"]);
        assert_eq!([run.read("f"), run.read("g")].concat(), b"secondfirst");
    }
}

#[test]
#[cfg(unix)]
fn a_folder_whose_header_is_lost_gets_its_mode_from_the_index() {
    let scratch = TempDir::new().unwrap();
    // The header of `private` fills the end of segment 1.
    put(scratch.path().join("top/a"), pattern(512));
    put(scratch.path().join("top/private/b"), "secret");
    set_mode(scratch.path().join("top/private"), 0o700);
    let file = with_bad_segments(&seal(&pack(&scratch.path().join("top"))), &[1]);
    for run in extract_both_ways(&file) {
        assert_eq!(run.read("top/private/b"), b"secret");
        assert_eq!(std::fs::metadata(run.out.join("top/private")).unwrap().mode() & 0o777, 0o700);
    }
}
