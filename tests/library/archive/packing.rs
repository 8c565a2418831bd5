//! From a folder to a tar and back.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::FileExt;

use tempfile::TempDir;
use xtink::archive::{Fate, Packer};
use xtink::{Excludes, Outputs};

use super::support::*;
use super::trees::*;
use crate::support::pattern;

fn awkward_tar() -> (TempDir, Vec<u8>) {
    let scratch = TempDir::new().unwrap();
    awkward(&scratch.path().join("top"));
    let tar = pack(&scratch.path().join("top"));
    (scratch, tar)
}

fn fates(packer: Packer) -> Vec<Fate> {
    packer.into_omissions().iter().map(|omission| omission.fate).collect()
}

fn listed(mut packer: impl Read) -> Vec<String> {
    let mut tar = Vec::new();
    packer.read_to_end(&mut tar).unwrap();
    names(&piped(&tar))
}

#[test]
fn a_tree_comes_back_as_it_was_and_packs_the_same_again() {
    let (scratch, tar) = awkward_tar();
    for run in both_ways(&tar).map(Run::new) {
        assert!(run.failures.is_empty() && run.error.is_none(), "{:?}", run.failures);
        assert_eq!(fs::read_dir(&run.out).unwrap().count(), 1);
        assert_eq!(snapshot(&run.out.join("top")), snapshot(&scratch.path().join("top")));
        assert!(pack(&run.out.join("top")) == tar);
    }
}

#[test]
fn extracting_again_needs_force_and_then_gives_the_same_tree() {
    let (source, tar) = awkward_tar();
    let first = Run::new(piped(&tar));
    put(first.out.join("top/block"), "edited");
    let refused = Run::within(first.scratch, piped(&tar), false);
    assert_eq!(refused.failures.len(), leaves(&refused.out).len());
    assert_eq!(refused.read("top/block"), b"edited");

    let outputs = Outputs::new().force(true);
    piped(&tar).restore(&refused.out, &outputs, |_, error| panic!("{error}")).unwrap();
    assert_eq!(snapshot(&refused.out.join("top")), snapshot(&source.path().join("top")));
}

#[test]
fn a_hard_link_opens_as_its_file_and_a_symlink_does_not() {
    let (_scratch, tar) = awkward_tar();
    let tree = seekable(&tar);
    assert!(contents(&tree, "top/twin").unwrap() == pattern(700_000));
    assert!(tree.file("top/link").is_err());
}

#[test]
fn excluded_paths_outputs_and_sockets_are_left_out() {
    let scratch = TempDir::new().unwrap();
    let top = scratch.path().join("top");
    for name in ["a", "b.tmp", "cache/c", "output", ".xtink-0123456789abcdef"] {
        put(top.join(name), name);
    }
    let _socket = std::os::unix::net::UnixListener::bind(top.join("socket")).unwrap();
    let excludes = Excludes::new(["*.tmp", "cache/"]).unwrap();
    let mut packer = Packer::new(top.join("cache/..")).unwrap().excludes(excludes);
    packer.leave_out(&File::open(top.join("output")).unwrap()).unwrap();
    assert_eq!(listed(&mut packer), ["top/", "top/a"]);
    assert_eq!(fates(packer), [Fate::Skipped; 2]);

    std::os::unix::fs::symlink("top/cache", scratch.path().join("alias")).unwrap();
    assert_eq!(listed(Packer::new(scratch.path().join("alias")).unwrap()), ["alias/", "alias/c"]);
    assert!(Packer::new(top.join("a")).is_err());
}

#[test]
fn a_file_that_changes_or_vanishes_fails_the_read_unless_told_to_keep_going() {
    type Change = fn(&std::path::Path);
    let changes: [(Change, Fate); 4] = [
        (|top| File::create(top.join("a")).map(drop).unwrap(), Fate::Doubtful),
        (|top| rewrite_and_append(&top.join("a")), Fate::Doubtful),
        (|top| touch(&top.join("a")), Fate::Doubtful),
        (|top| fs::remove_file(top.join("b")).unwrap(), Fate::Missing),
    ];
    for ((change, fate), keeps_going) in changes.into_iter().flat_map(|c| [(c, false), (c, true)]) {
        let scratch = TempDir::new().unwrap();
        let top = scratch.path().join("top");
        ["a", "b", "c"].into_iter().for_each(|name| put(top.join(name), pattern(5000)));
        let mut packer = Packer::new(&top).unwrap().keep_going(keeps_going);
        let mut tar = vec![0; 2000];
        packer.read_exact(&mut tar).unwrap();
        change(&top);

        assert_eq!(packer.read_to_end(&mut tar).is_ok(), keeps_going);
        if keeps_going {
            assert_eq!(Run::new(seekable(&tar)).read("top/c"), pattern(5000));
        } else {
            assert!(packer.read(&mut [0]).is_err(), "a failure must never look like the end");
        }
        assert_eq!(fates(packer), [fate]);
    }
}

fn append(path: &std::path::Path) {
    File::options().append(true).open(path).unwrap().write_all(b"more").unwrap();
}

fn rewrite_and_append(path: &std::path::Path) {
    File::options().write(true).open(path).unwrap().write_all_at(b"other", 0).unwrap();
    append(path);
}

fn touch(path: &std::path::Path) {
    File::open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
}

#[test]
fn a_file_that_only_grows_or_gains_a_name_is_stored_as_it_was() {
    type Change = fn(&std::path::Path);
    let link: Change = |path| fs::hard_link(path, path.with_file_name("../twin")).unwrap();
    for (change, expected) in [(append as Change, &[Fate::Skipped][..]), (link, &[])] {
        let scratch = TempDir::new().unwrap();
        let log = scratch.path().join("top/log");
        put(&log, pattern(5000));
        let mut packer = Packer::new(scratch.path().join("top")).unwrap();
        let mut tar = vec![0; 2000];
        packer.read_exact(&mut tar).unwrap();
        change(&log);
        packer.read_to_end(&mut tar).unwrap();
        assert_eq!(contents(&seekable(&tar), "top/log").unwrap(), pattern(5000));
        assert_eq!(fates(packer), expected);
    }
}

#[test]
fn a_sparse_file_that_is_emptied_meanwhile_costs_no_other_member() {
    let scratch = TempDir::new().unwrap();
    put(scratch.path().join("top/z"), "last");
    let holes = File::create(scratch.path().join("top/holes")).unwrap();
    for run in 1..4 {
        holes.write_all_at(&pattern(5000), run << 20).unwrap();
    }
    let mut packer = Packer::new(scratch.path().join("top")).unwrap().keep_going(true);
    let mut tar = vec![0; 4000];
    packer.read_exact(&mut tar).unwrap();
    holes.set_len(0).unwrap();
    packer.read_to_end(&mut tar).unwrap();
    assert_eq!(Run::new(piped(&tar)).read("top/z"), b"last");
    assert_eq!(fates(packer), [Fate::Doubtful]);
}
