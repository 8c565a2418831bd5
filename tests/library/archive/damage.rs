//! Damage costs the members that it touches, and no others.

use std::ops::Range;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;

use tempfile::TempDir;
use xtink::ErrorKind;
use xtink::archive::{Archive, Catalog, Extractor, Member, past_damage};

use super::support::*;
use super::trees::*;
use crate::support::*;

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

/// The names of the files that `damage` touches, and of those that it doesn't.
fn split(tar: &[u8], damage: &Range<u64>) -> (Vec<String>, Vec<String>) {
    let catalog = Catalog::read(tar).unwrap();
    let touched: Vec<_> = catalog.touched_by(std::slice::from_ref(damage)).collect();
    let files = |members: Vec<Member>| {
        let names = members.into_iter().map(|m| String::from_utf8(m.name().into()).unwrap());
        names.filter(|name| !name.ends_with('/')).collect()
    };
    let spared = catalog.members().filter(|member| !touched.contains(member)).collect();
    (files(touched), files(spared))
}

pub fn extract_both_ways(file: &[u8]) -> [Run; 2] {
    let (decryptor, records) = open(file).unwrap();
    let seekable = Extractor::seekable(decryptor.seekable(file).unwrap()).unwrap();
    [seekable, Extractor::new(past_damage(decryptor.reader(records)))].map(Run::new)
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
    let (file, whole) = (encrypt(&tar), Run::new(Extractor::new(&tar[..])));
    for segment in 0..=tar.len() / S {
        let (lost, spared) = split(&tar, &bytes_of(segment));
        let reaches_the_index = bytes_of(segment).end > tar.len() as u64 - 2560;
        for run in extract_both_ways(&with_bad_segments(&file, &[segment])) {
            assert_eq!(leaves(&run.out), spared, "segment {segment}");
            assert!(spared.iter().all(|name| run.read(name) == whole.read(name)));
            assert!(run.failures.iter().all(|(_, error)| error.kind() == ErrorKind::BadFile));
            if reaches_the_index {
                assert!(!run.outcome.gaps.is_empty(), "segment {segment}");
            } else {
                assert_eq!(run.failed().iter().filter(|n| **n != "top/").count(), lost.len());
                assert!(run.outcome.gaps.iter().all(|gap| !gap.may_hide_members()));
            }
        }
    }
}

#[test]
fn with_no_index_a_tar_inside_a_member_is_not_taken_for_members() {
    for (tar, is_ours) in [(ours(), true), (theirs(), false)] {
        let (file, last) = (encrypt(&tar), tar.len() / S);
        let catalog = Catalog::read(&tar[..]).unwrap();
        let end = catalog.members().last().unwrap().bytes().end as usize;
        for segment in 0..end / S {
            let bad = if is_ours { vec![segment, last - 1] } else { vec![segment] };
            for run in extract_both_ways(&with_bad_segments(&file, &bad)) {
                assert_eq!(leaves(&run.out), split(&tar, &bytes_of(segment)).1, "{bad:?}");
                assert!(!run.failures.is_empty() || !run.outcome.gaps.is_empty());
            }
        }
    }
}

#[test]
fn a_cut_file_gives_every_member_before_the_cut() {
    for tar in [ours(), theirs()] {
        let file = encrypt(&tar);
        for segment in 1..tar.len() / S {
            let spared = split(&tar, &(bytes_of(segment).start..u64::MAX)).1;
            for run in extract_both_ways(&file[..H + segment * R + segment % 2 * 100]) {
                assert_eq!(leaves(&run.out), spared, "cut at segment {segment}");
                assert_eq!(run.outcome.gaps.last().unwrap().cause().kind(), ErrorKind::BadFile);
            }
        }
    }
}

#[test]
fn a_tar_that_was_cut_before_it_was_encrypted_is_reported() {
    for (tar, len) in [(theirs(), 2000), (theirs(), 4200), (ours(), 2000), (ours(), 4096)] {
        for run in both_ways(&tar[..len]).map(Run::new) {
            assert_eq!(leaves(&run.out).len(), usize::from(len > 4000));
            assert!(run.outcome.gaps[0].may_hide_members());
        }
    }
}

#[test]
fn a_large_file_that_is_damaged_near_its_end_leaves_nothing() {
    let tar = Tar::default().file("large", pattern(900 * S)).hard_link("twin", "large");
    let file = encrypt(&tar.file("after", "x").end());
    for run in extract_both_ways(&with_bad_segments(&file, &[890])) {
        assert_eq!((leaves(&run.out), run.failed()), (vec!["after".into()], vec!["large", "twin"]));
    }
}

#[test]
fn zeros_in_place_of_damage_do_not_end_the_listing() {
    let mut tar = ours();
    let (hole, end) = (4096..5120, tar.len() - 2048);
    let spared = split(&tar, &(hole.start as u64..hole.end as u64)).1;
    tar[hole].fill(0);
    tar[end..].fill(0);
    assert_eq!(names(Archive::open(&tar).unwrap().catalog())[1..], spared);
}

#[test]
fn a_tar_that_was_cut_in_a_members_padding_is_reported() {
    let tar = Tar::default().file("a", "whole").file("b", "x").end();
    for run in both_ways(&tar[..700]).map(Run::new) {
        assert_eq!(run.read("a"), b"whole");
        assert!(run.outcome.gaps[0].may_hide_members());
    }
}

#[test]
fn a_later_member_replaces_an_earlier_one_of_its_name_only_if_it_is_whole() {
    let tar = Tar::default().file("f", "first").file("f", "second").file("f", pattern(9 * S));
    let tar = tar.file("g", "first").hard_link("g", "nothing").end();
    let file = with_bad_segments(&encrypt(&tar), &[6]);
    for force in [false, true] {
        let (decryptor, records) = open(&file).unwrap();
        let extractor = Extractor::new(past_damage(decryptor.reader(records)));
        let run = Run::within(TempDir::new().unwrap(), extractor, force);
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
    let file = with_bad_segments(&encrypt(&pack(&scratch.path().join("top"))), &[1]);
    for run in extract_both_ways(&file) {
        assert_eq!(run.read("top/private/b"), b"secret");
        assert_eq!(std::fs::metadata(run.out.join("top/private")).unwrap().mode() & 0o777, 0o700);
    }
}
