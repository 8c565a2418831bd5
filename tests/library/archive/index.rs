//! What the index saves, and when it isn't believed.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use proptest::prelude::*;
use tempfile::TempDir;
use xtink::archive::{Archive, Catalog, Contents, Error, Extractor};
use xtink::{ReadAt, SeekableReader};

use super::support::*;
use super::trees::*;
use crate::positional::read_all;
use crate::support::*;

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
    let tar = Counted::new(tar_of((0..100).map(|i| (format!("{i:03}"), 100_000))));
    let run = Run::new(Extractor::seekable(&tar).unwrap().select(only(&["top/050"])));
    assert!(run.read("top/050") == pattern(100_000));
    assert!(tar.take() < 270_000);

    let archive = Archive::open(&tar).unwrap();
    assert_eq!(archive.catalog().members().count(), 101);
    assert!(tar.take() < 75_000);
    let contents = archive.contents(&archive.catalog().find(b"/top/099").unwrap()).unwrap();
    let mut end = [0; 20];
    assert_eq!(contents.read_at(&mut end, 99_990).unwrap(), 10);
    assert_eq!(end[..10], pattern(100_000)[99_990..]);
}

#[test]
fn a_long_index_is_spread_over_carriers_that_are_never_listed() {
    let tar = Counted::new(tar_of((0..2600).map(|i| (format!("{i:04}{}", "x".repeat(240)), 0))));
    assert_eq!(memchr::memmem::find_iter(&tar.0, b"xtink-index 1 ").count(), 2);
    let by_index = Archive::open(&tar).unwrap();
    assert!(tar.take() < 1 << 20);
    assert!(by_index.catalog().members().eq(Catalog::read(&tar.0[..]).unwrap().members()));
    assert_eq!(by_index.catalog().members().count(), 2601);
}

#[test]
fn an_index_that_disagrees_with_a_header_is_not_believed() {
    let edits: [fn(&mut tar::Header); 4] = [
        |header| header.set_path("top/z").unwrap(),
        |header| header.set_size(513),
        |header| header.set_mode(0o111),
        |header| header.set_mtime(5),
    ];
    for edit in edits {
        let mut tar = three_files();
        let member = Archive::open(&tar).unwrap().catalog().find(b"top/b").unwrap();
        edit_header(&mut tar, member.bytes().start, edit);

        let archive = Archive::open(&tar).unwrap();
        assert!(matches!(archive.contents(&member), Err(Error::IndexDisagrees)));
        assert!(!archive.confirms(archive.catalog().members()).unwrap());
        assert!(archive.confirms(archive.catalog().members().take(2)).unwrap());
        let by_headers = Archive::open_by_headers(&tar).unwrap();
        assert!(by_headers.catalog().members().all(|seen| seen != member));

        let [file, pipe] = both_ways(&tar).map(Run::new);
        assert!(file.outcome.found_index_wrong && file.failures.is_empty());
        assert!(pipe.outcome.found_index_wrong);
        #[cfg(unix)]
        assert_eq!(snapshot(&file.out.join("top")), snapshot(&pipe.out.join("top")));
    }
}

#[test]
fn an_index_that_is_stale_moved_or_newer_is_passed_over() {
    let ours = three_files();
    let listed = |tar: &[u8]| names(Archive::open(tar).unwrap().catalog());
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
fn the_limit_on_an_index_applies_only_to_one_of_this_version() {
    /// A tar with 3 GiB of zeros before its last three blocks.
    struct Stretched(Vec<u8>);
    const ZEROS: u64 = 3 << 30;
    impl ReadAt for Stretched {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> std::io::Result<usize> {
            let tail = self.0.len() as u64 - 1536;
            self.0.read_at(buffer, if offset < tail + ZEROS { offset } else { offset - ZEROS })
        }

        fn size(&self) -> std::io::Result<u64> {
            Ok(self.0.len() as u64 + ZEROS)
        }
    }
    let mut tar = three_files();
    assert!(matches!(Archive::open(Stretched(tar.clone())), Err(Error::Limit(_))));
    let version = memchr::memmem::find(&tar, b"xtink-index 1").unwrap() + 12;
    tar[version] = b'2';
    assert_eq!(Archive::open(Stretched(tar)).unwrap().catalog().members().count(), 4);
}

#[test]
fn a_member_can_be_read_from_other_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<Archive<Arc<SeekableReader<std::fs::File>>>>();
    is_shareable::<Contents<Arc<dyn ReadAt + Send + Sync>>>();

    let plaintext = xtink::open(encrypt(&three_files()), &mut keyring()).unwrap();
    let archive = Archive::open(Arc::new(plaintext)).unwrap();
    let contents = archive.contents(&archive.catalog().find(b"top/b").unwrap()).unwrap();
    std::thread::scope(|scope| {
        for buffer_len in [1, 7, 100, 4096] {
            let contents = &contents;
            scope.spawn(move || assert_eq!(read_all(contents, buffer_len).unwrap(), pattern(600)));
        }
    });
}

#[test]
fn whatever_the_index_says_extraction_gives_what_the_headers_do() {
    let tar = three_files();
    let start = memchr::memmem::find(&tar, b"xtink-index 1 ").unwrap() + 14;
    let text = start..start + memchr::memchr(b'\n', &tar[start..]).unwrap();
    let index = BASE64.decode(&tar[text.clone()]).unwrap();
    proptest!(seeded(300), |(edits in prop::collection::vec((0..index.len(), any::<u8>()), 1..3))| {
        let (mut tar, mut index, mut bytes) = (tar.clone(), index.clone(), Vec::new());
        edits.into_iter().for_each(|(at, byte)| index[at] = byte);
        tar[text.clone()].copy_from_slice(BASE64.encode(index).as_bytes());
        Extractor::seekable(&tar).unwrap().copy_to(&mut bytes, |_, e| panic!("{e}")).unwrap();
        prop_assert!(bytes == pattern(600).repeat(3));
    });
}

#[test]
fn hard_links_do_not_cost_a_read_each() {
    let tar = (0..500).fold(Tar::default(), |tar, i| tar.file(&format!("a/{i}"), "x"));
    let tar = (0..500).fold(tar, |tar, i| tar.hard_link(&format!("b/{i}"), &format!("a/{i}")));
    let (tar, mut bytes) = (Counted::new(tar.end()), Vec::new());
    Extractor::seekable(&tar).unwrap().copy_to(&mut bytes, |_, error| panic!("{error}")).unwrap();
    assert!(bytes == [b'x'; 1000] && tar.take() < 5 * tar.0.len());
}
