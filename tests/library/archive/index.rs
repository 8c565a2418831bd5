//! What the index saves, and when it isn't believed.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use proptest::prelude::*;
use tempfile::TempDir;
use xtink::Error;
use xtink::ReadAt;

use super::support::*;
use super::trees::*;
use crate::support::{pattern, seeded};

fn tar_of(files: impl IntoIterator<Item = (String, usize)>) -> Vec<u8> {
    let scratch = TempDir::new().unwrap();
    let top = scratch.path().join("top");
    files.into_iter().for_each(|(name, len)| put(top.join(name), pattern(len)));
    pack(&top)
}

fn three_files() -> Vec<u8> {
    tar_of(["a", "b", "c"].map(|name| (name.into(), 600)))
}

#[test]
fn one_member_costs_only_the_index_and_its_own_segments() {
    let (tree, file) = counted(&tar_of((0..300).map(|i| (format!("{i:03}"), 100_000))));
    // This checks the headers near the start, and no others.
    assert_eq!(tree.entry("/top/299").unwrap().size(), 100_000);
    assert!(file.take() < 18 << 20);

    let mut whole = vec![0; 100_000];
    std::io::Read::read_exact(&mut tree.file("top/250").unwrap(), &mut whole).unwrap();
    assert!(whole == pattern(100_000) && file.take() < 400_000);
    let mut end = [0; 20];
    assert_eq!(tree.file("top/299").unwrap().read_at(&mut end, 99_990).unwrap(), 10);
    assert_eq!(end[..10], pattern(100_000)[99_990..]);
    assert!(file.take() < 270_000);
}

#[test]
fn a_long_index_is_spread_over_carriers_that_are_never_listed() {
    let tar = tar_of((0..2600).map(|i| (format!("{i:04}{}", "x".repeat(240)), 0)));
    assert_eq!(memchr::memmem::find_iter(&tar, b"xtink-index 1 ").count(), 2);
    let [by_index, by_headers] = both_ways(&tar).map(|tree| tree.entries().unwrap());
    assert!(by_index == by_headers);
    assert_eq!(by_index.len(), 2601);

    // Only the index can name a member whose header is lost.
    let file = super::damage::with_bad_segments(&seal(&tar), &[30]);
    assert_eq!(names(&from_file(&file)).len(), 2601);
}

#[test]
fn a_member_whose_header_disagrees_with_the_index_is_not_written() {
    let edits: [fn(&mut tar::Header); 4] = [
        |header| header.set_path("top/z").unwrap(),
        |header| header.set_size(513),
        |header| header.set_mode(0o111),
        |header| header.set_mtime(5),
    ];
    for edit in edits {
        let mut tar = three_files();
        let listed = seekable(&tar).entry("top/b").unwrap();
        edit_header(&mut tar, 2048, edit);
        assert!(!seekable(&tar).entries().unwrap().contains(&listed));
        for run in both_ways(&tar).map(Run::new) {
            assert_eq!(leaves(&run.out), ["top/a", "top/c"]);
            assert!(matches!(run.failures[..], [(_, Error::IndexDisagrees)]));
        }
    }
}

#[test]
fn an_index_that_is_stale_moved_or_newer_is_passed_over() {
    let ours = three_files();
    let listed = |tar: &[u8]| names(&seekable(tar));
    let members = ["top/", "top/a", "top/b", "top/c"];

    let appended = Tar(ours[..ours.len() - 1024].into()).file("new", "x").end();
    assert_eq!(listed(&appended), [&members[..], &["new"]].concat());
    let shifted = [&Tar::default().file("first", "x").0[..], &ours].concat();
    assert_eq!(listed(&shifted), [&["first"], &members[..]].concat());
    // With no end marker of its own, the outer tar ends in the inner one's index.
    assert_eq!(listed(&Tar::default().file("inner.tar", &ours).0), ["inner.tar"]);

    let mut newer = ours.clone();
    newer[memchr::memmem::find(&ours, b"xtink-index 1").unwrap() + 12] = b'2';
    assert_eq!(listed(&newer), members);
}

#[test]
fn a_member_can_be_read_from_other_threads() {
    let file = seekable(&three_files()).file("top/b").unwrap();
    std::thread::scope(|scope| {
        for buffer_len in [1, 7, 100, 4096] {
            let file = &file;
            scope.spawn(move || {
                let mut read = vec![0; 5000];
                let mut len = 0;
                while let more @ 1.. =
                    file.read_at(&mut read[len..][..buffer_len], len as u64).unwrap()
                {
                    len += more;
                }
                assert_eq!(read[..len], pattern(600));
            });
        }
    });
}

#[test]
fn whatever_the_index_says_only_what_the_headers_say_is_written() {
    let tar = three_files();
    let start = memchr::memmem::find(&tar, b"xtink-index 1 ").unwrap() + 14;
    let text = start..start + memchr::memchr(b'\n', &tar[start..]).unwrap();
    let index = BASE64.decode(&tar[text.clone()]).unwrap();
    proptest!(seeded(300), |(edits in prop::collection::vec((0..index.len(), any::<u8>()), 1..3))| {
        let mut tar = tar.clone();
        let mut index = index.clone();
        edits.into_iter().for_each(|(at, byte)| index[at] = byte);
        tar[text.clone()].copy_from_slice(BASE64.encode(index).as_bytes());
        prop_assert_eq!(names(&seekable(&tar)), ["top/", "top/a", "top/b", "top/c"]);
        let run = Run::new(seekable(&tar));
        let written = leaves(&run.out);
        prop_assert!(written.len() == 3 || !run.failures.is_empty());
        for name in written {
            prop_assert!(["top/a", "top/b", "top/c"].contains(&name.as_str()));
            prop_assert!(run.read(&name) == pattern(600));
        }
    });
}
