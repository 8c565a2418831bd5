//! Archives that try to reach past their target. All that they aim at lies in a scratch folder.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

use proptest::prelude::*;
use tempfile::TempDir;
use xtink::Error;

use super::support::*;
use super::trees::*;
use crate::support::seeded;

/// Extracts with force into a folder that already has links to `outside`, and checks that nothing
/// there has changed. `build` gets the full path of `outside`.
fn contained(build: impl Fn(&str) -> Tar) -> Run {
    let scratch = TempDir::new().unwrap();
    let outside = scratch.path().join("outside");
    let out = scratch.path().join("out");
    put(outside.join("victim"), "untouched");
    fs::create_dir(&out).unwrap();
    symlink(&outside, out.join("old")).unwrap();
    symlink(outside.join("victim"), out.join("old-file")).unwrap();
    let before = snapshot(&outside);
    let tar = build(outside.to_str().unwrap()).end();
    let run = Run::within(scratch, seekable(&tar), true);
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
        assert!(matches!(seekable(&tar.end()).entries(), Err(Error::Limit(_))));
    }
}

#[test]
fn a_name_may_be_256_levels_deep_and_no_more() {
    let deep = |levels| vec!["a"; levels].join("/");
    let tar = |levels| Tar::default().pax(&[("path", &deep(levels))]).file("x", "x").end();
    assert_eq!(Run::new(piped(&tar(256))).read(&deep(256)), b"x");
    assert!(matches!(seekable(&tar(257)).entries(), Err(Error::Limit(_))));

    let scratch = TempDir::new().unwrap();
    put(scratch.path().join(deep(257)), "x");
    let mut packer = xtink::archive::Packer::new(scratch.path().join("a")).unwrap();
    let error = std::io::copy(&mut packer, &mut std::io::sink()).unwrap_err();
    assert!(error.to_string().contains("256 levels"), "{error}");
}

#[test]
fn sizes_and_maps_that_make_no_sense_are_damage() {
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
        let tar = Tar::default().file("good", "x").pax(records).file("bad", "1234").end();
        for run in both_ways(&tar).map(Run::new) {
            assert_eq!(leaves(&run.out), ["good"], "{records:?}");
            assert!(run.has_met_damage());
        }
    }
}

#[test]
fn headers_that_overlap_are_not_read_over_and_over() {
    let scratch = TempDir::new().unwrap();
    let mut tar = Tar(pack(scratch.path())[..512].into());
    for _ in 0..20_000 {
        let stamp = [&b"xtkm"[..], &(tar.0.len() as u64).to_le_bytes()].concat();
        tar = tar.with(b'x', "x", b"", |header| {
            header.set_size(4 << 20);
            header.as_mut_bytes()[500..].copy_from_slice(&stamp);
        });
    }
    let (tree, file) = counted(&tar.end());
    assert!(tree.entries().is_err());
    assert!(file.take() < 3 * file.0.len());
}

#[test]
fn an_acl_that_cannot_be_set_leaves_no_one_a_right_that_it_withheld() {
    for (acl, mode) in [
        ("user::rwx,user:no-such-user:rwx,group::---,mask::rwx,other::r-x", 0o705),
        ("user::rwx,user:no-such-user:---,group::r-x,mask::r-x,other::r-x", 0o700),
        ("not an ACL", 0o700),
    ] {
        let with_acl = |tar: Tar| tar.pax(&[("SCHILY.acl.access", acl)]);
        let tar = with_acl(with_acl(Tar::default()).file("file", "x")).add(b'5', "folder/", "");
        let run = Run::new(seekable(&tar.end()));
        for name in ["file", "folder"] {
            assert_eq!(fs::metadata(run.out.join(name)).unwrap().mode() & 0o777, mode, "{acl}");
        }
    }
}
