//! Archives that try to reach past their target. All that they aim at lies in a scratch folder.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

use proptest::prelude::*;
use tempfile::TempDir;
use xtink::archive::{Archive, Error, Extractor};

use super::support::*;
use super::trees::*;
use crate::support::{Counted, seeded};

/// Extracts with force into a folder that already has links to `outside`, and checks that nothing
/// there has changed. `build` gets the full path of `outside`.
fn contained(build: impl Fn(&str) -> Tar) -> Run {
    let scratch = TempDir::new().unwrap();
    let (outside, out) = (scratch.path().join("outside"), scratch.path().join("out"));
    put(outside.join("victim"), "untouched");
    fs::create_dir(&out).unwrap();
    symlink(&outside, out.join("old")).unwrap();
    symlink(outside.join("victim"), out.join("old-file")).unwrap();
    let (before, tar) = (snapshot(&outside), build(outside.to_str().unwrap()).end());
    let run = Run::within(scratch, Extractor::seekable(&tar).unwrap(), true);
    assert_eq!(snapshot(&outside), before);
    assert_eq!(fs::read_dir(run.scratch.path()).unwrap().count(), 2);
    run
}

#[test]
fn names_that_climb_are_refused_and_absolute_ones_land_inside() {
    let run = contained(|outside| {
        let tar = Tar::default().file("../outside/victim", "x").file("a/../../escaped", "x");
        tar.add(b'5', "../", "").pax(&[("path", &format!("{outside}/victim"))]).file("", "inside")
    });
    assert_eq!(run.failed(), ["../", "../outside/victim", "a/../../escaped"]);
    let absolute = run.scratch.path().join("outside/victim");
    assert_eq!(run.read(&absolute.to_str().unwrap()[1..]), b"inside");
}

#[test]
fn nothing_is_written_through_a_symlink_old_or_new() {
    let run = contained(|outside| {
        let tar = Tar::default().symlink("new", outside).file("new/victim", "x");
        let tar = tar.file("old/victim", "x").add(b'5', "old/", "").symlink("old/link", "x");
        tar.symlink("file", "../outside/victim").file("file", "x").file("old-file", "x")
    });
    assert_eq!(run.failed(), ["new/victim", "old/", "old/link", "old/victim"]);
    assert!(run.out.join("new").is_symlink() && !run.out.join("old-file").is_symlink());
}

#[test]
fn a_hard_link_reaches_only_what_this_run_wrote() {
    let run = contained(|outside| {
        let tar = Tar::default().hard_link("a", "../outside/victim").hard_link("b", "old/victim");
        let tar = tar.hard_link("c", &format!("{outside}/victim")).hard_link("d", "old-file");
        tar.symlink("link", "../outside/victim").hard_link("e", "link").file("e", "x")
    });
    assert_eq!(run.failed(), ["a", "b", "c", "d"]);
}

#[test]
fn no_device_and_no_set_id_bit_is_made_and_the_target_keeps_its_mode() {
    let run = contained(|_| {
        let all_bits = |header: &mut tar::Header| header.set_mode(0o7777);
        let tar = Tar::default().add(b'3', "char", "").add(b'4', "block", "").add(b'6', "fifo", "");
        let tar = tar.with(b'0', "file", b"x", all_bits).with(b'5', "folder/", b"", all_bits);
        tar.with(b'5', "./", b"", all_bits)
    });
    assert_eq!(run.failed(), ["block", "char", "fifo"]);
    let mode = |name| fs::metadata(run.out.join(name)).unwrap().mode() & 0o7777;
    assert_eq!((mode("file"), mode("folder"), mode("") & 0o7000), (0o777, 0o1777, 0));
}

#[test]
fn no_mixture_of_members_gets_out() {
    let names = ["a", "a/victim", "a/b", "b", "./b/", "old", "old/victim", "old-file", ".", "a/.."];
    let targets = ["a", "b", "old", "old-file", "../outside", "../outside/victim", "a/victim"];
    let member =
        (0..4, prop::sample::select(names.to_vec()), prop::sample::select(targets.to_vec()));
    proptest!(seeded(200), |(members in prop::collection::vec(member, 1..9))| {
        contained(|_| {
            members.iter().fold(Tar::default(), |tar, &(kind, name, target)| match kind {
                0 => tar.file(name, "x"),
                1 => tar.add(b'5', name, ""),
                2 => tar.symlink(name, target),
                _ => tar.hard_link(name, target),
            })
        });
    });
}

#[test]
fn what_is_past_a_limit_is_refused_before_it_is_read() {
    let claims = |flag| Tar::default().with(flag, "x", b"", |header| header.set_size(1 << 40));
    let long_name = Tar::default().pax(&[("path", &"n".repeat(20_000))]).file("x", "");
    for tar in [claims(b'L'), claims(b'K'), claims(b'x'), claims(b'g'), long_name] {
        assert!(matches!(Archive::open(tar.end()), Err(Error::Limit(_))));
    }
}

#[test]
fn a_name_may_be_256_levels_deep_and_no_more() {
    let deep = |levels| vec!["a"; levels].join("/");
    let tar = |levels| Tar::default().pax(&[("path", &deep(levels))]).file("x", "x").end();
    assert_eq!(Run::new(Extractor::new(&tar(256)[..])).read(&deep(256)), b"x");
    assert!(matches!(Archive::open(tar(257)), Err(Error::Limit(_))));

    let scratch = TempDir::new().unwrap();
    put(scratch.path().join(deep(257)), "x");
    let mut packer = xtink::archive::Packer::new(scratch.path().join("a")).unwrap();
    let error = std::io::copy(&mut packer, &mut std::io::sink()).unwrap_err();
    assert!(error.to_string().contains("256 levels"), "{error}");
}

#[test]
fn hard_links_copy_a_file_at_most_once_and_never_one_that_was_refused() {
    let links = |tar: Tar, i| tar.hard_link("d/l", "../big").hard_link(&format!("d/{i}"), "d/l");
    let tar = (0..5).fold(Tar::default().file("../big", "data"), links).end();
    assert!(leaves(&Run::new(Extractor::seekable(&tar).unwrap()).out).is_empty());
    let run = Run::new(Extractor::seekable(&tar).unwrap().select(only(&["d"])));
    // The first `d/l` stays, since those after it are refused. It and `d/0` are one file.
    assert_eq!(leaves(&run.out), ["d/0", "d/l"]);
    assert_eq!(fs::metadata(run.out.join("d/l")).unwrap().nlink(), 2);
}

#[test]
fn the_headers_of_a_file_with_many_links_are_not_read_for_each() {
    let file = Tar::default().pax(&[("padding", &"x".repeat(1 << 20))]).file("f", "x");
    let tar = (0..100).fold(file, |tar, i| tar.hard_link(&format!("d/{i}"), "f"));
    let tar = Counted::new(tar.end());
    let links = || Extractor::seekable(&tar).unwrap().select(only(&["d"]));
    assert_eq!(leaves(&Run::new(links()).out).len(), 100);
    assert!(tar.take() < 5 * tar.0.len());
    let mut bytes = Vec::new();
    links().copy_to(&mut bytes, |_, error| panic!("{error}")).unwrap();
    assert!(bytes == [b'x'; 100] && tar.take() < 20 * tar.0.len());
}

#[test]
fn sizes_and_maps_that_make_no_sense_cost_one_member() {
    let sparse = |map| [("GNU.sparse.size", "10"), ("GNU.sparse.map", map)];
    for records in [
        &[("size", "18446744073709551615")][..],
        &[("size", "-1")],
        &sparse("8,4"),
        &sparse("4,2,0,2"),
        &sparse("0,9"),
        &sparse("18446744073709551615,2"),
        &sparse("0"),
    ] {
        let tar = Tar::default().pax(records).file("bad", "1234").file("good", "x").end();
        for run in both_ways(&tar).map(Run::new) {
            assert_eq!(leaves(&run.out), ["good"], "{records:?}");
            assert_eq!(run.outcome.gaps.len(), 1);
        }
    }
}

#[test]
fn headers_that_overlap_are_not_read_over_and_over() {
    let claims_much = |tar: Tar, _| tar.with(b'x', "x", b"", |header| header.set_size(4 << 20));
    let tar = Counted::new((0..20_000).fold(Tar::default(), claims_much).end());
    assert_eq!(Archive::open(&tar).unwrap().catalog().members().count(), 0);
    assert!(tar.take() < 3 * tar.0.len());
}
