//! From a folder to a tar and back.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;

use tempfile::TempDir;
use xtink::archive::{Archive, Catalog, Extractor, Fate, Packer, is_tar};
use xtink::{Excludes, Outputs, ReadAt};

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

fn listed(packer: Packer) -> Vec<String> {
    names(&Catalog::read(std::io::BufReader::new(packer)).unwrap())
}

#[test]
fn a_tree_comes_back_as_it_was_and_packs_the_same_again() {
    let (scratch, tar) = awkward_tar();
    assert!(is_tar(&tar) && !is_tar(&tar[1..]));
    for extractor in both_ways(&tar) {
        let run = Run::new(extractor);
        assert!(run.failures.is_empty() && run.outcome.gaps.is_empty(), "{:?}", run.failures);
        assert_eq!(fs::read_dir(&run.out).unwrap().count(), 1);
        assert_eq!(snapshot(&run.out.join("top")), snapshot(&scratch.path().join("top")));
        assert!(pack(&run.out.join("top")) == tar);
    }
}

#[test]
fn extracting_again_needs_force_and_then_gives_the_same_tree() {
    let (source, tar) = awkward_tar();
    let first = Run::new(Extractor::new(&tar[..]));
    put(first.out.join("top/block"), "edited");
    let refused = Run::within(first.scratch, Extractor::new(&tar[..]), false);
    assert_eq!(refused.failures.len(), leaves(&refused.out).len());
    assert_eq!(refused.read("top/block"), b"edited");

    let outputs = Outputs::new().force(true);
    Extractor::new(&tar[..]).unpack(&refused.out, &outputs, |_, error| panic!("{error}")).unwrap();
    assert_eq!(snapshot(&refused.out.join("top")), snapshot(&source.path().join("top")));
}

#[test]
fn names_choose_members_and_folders() {
    let (_scratch, tar) = awkward_tar();
    for extractor in both_ways(&tar) {
        let wanted = ["./top//locked/", "top/run.sh", "top/run", ""];
        let run = Run::new(extractor.select(only(&wanted)));
        assert_eq!(leaves(&run.out), ["top/locked/inside", "top/run.sh"]);
        assert_eq!(run.outcome.selection.missing().collect::<Vec<_>>(), [&b"top/run"[..], b""]);
    }
    let nothing = Run::new(Extractor::new(&tar[..]).select(only(&["other"])));
    assert!(!nothing.out.exists());
}

#[test]
fn a_hard_link_gets_the_data_of_a_file_that_was_not_chosen() {
    let (_scratch, tar) = awkward_tar();
    let links = || only(&["top/twin", "top/twin-2"]);
    let [file, pipe] = both_ways(&tar).map(|extractor| Run::new(extractor.select(links())));
    assert!(file.read("top/twin") == pattern(700_000));
    assert_eq!(fs::metadata(file.out.join("top/twin-2")).unwrap().nlink(), 2);
    assert_eq!(pipe.failed(), ["top/twin", "top/twin-2"]);

    let mut bytes = Vec::new();
    let extractor = Extractor::seekable(&tar).unwrap().select(only(&["top/twin", "top/block"]));
    extractor.copy_to(&mut bytes, |_, error| panic!("{error}")).unwrap();
    assert!(bytes == [pattern(512), pattern(700_000)].concat());

    let archive = Archive::open(&tar).unwrap();
    let contents = |name: &[u8]| archive.contents(&archive.catalog().find(name).unwrap());
    assert_eq!(contents(b"top/twin").unwrap().size().unwrap(), 700_000);
    assert!(contents(b"top/link").is_err());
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
    let catalog = Catalog::read(std::io::BufReader::new(&mut packer)).unwrap();
    assert_eq!(names(&catalog), ["top/", "top/a"]);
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
        (|top| append(&top.join("a")), Fate::Doubtful),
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
            assert_eq!(Run::new(Extractor::seekable(&tar).unwrap()).read("top/c"), pattern(5000));
        } else {
            assert!(packer.read(&mut [0]).is_err(), "a failure must never look like the end");
        }
        assert_eq!(fates(packer), [fate]);
    }
}

fn append(path: &std::path::Path) {
    File::options().append(true).open(path).unwrap().write_all(b"more").unwrap();
}

fn touch(path: &std::path::Path) {
    File::open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
}

#[test]
fn a_file_too_large_for_ustar_gets_its_size_from_pax() {
    let scratch = TempDir::new().unwrap();
    File::create(scratch.path().join("huge")).unwrap().set_len(9 << 30).unwrap();
    let mut start = vec![0; 4096];
    Packer::new(scratch.path()).unwrap().read_exact(&mut start).unwrap();
    let catalog = Catalog::read(&start[..]).unwrap();
    assert_eq!(catalog.members().last().unwrap().size(), 9 << 30);
}

#[test]
fn such_a_size_is_in_its_field_too_for_tars_that_pass_over_pax() {
    let scratch = TempDir::new().unwrap();
    File::create(scratch.path().join("huge")).unwrap().set_len(9 << 30).unwrap();
    let mut start = [0; 2048];
    Packer::new(scratch.path()).unwrap().read_exact(&mut start).unwrap();
    assert_eq!(tar::Header::from_byte_slice(&start[1536..]).entry_size().unwrap(), 9 << 30);
}
