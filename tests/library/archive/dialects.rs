//! Tars as other programs write them. The command's tests run the real ones.

use xtink::Error;
use xtink::ReadAt;

use super::support::*;

#[test]
#[cfg(unix)]
fn old_headers_long_names_and_pax_records_are_understood() {
    use std::{fs, os::unix::fs::MetadataExt};

    use xtink::tree::Kind;

    use super::trees::leaves;

    let long = "n".repeat(200);
    let v7 = |header: &mut tar::Header| header.as_mut_bytes()[257..265].fill(0);
    let tar = (Tar::default().add(b'V', "label", "").add(b'g', "global", "12 comment=\n"))
        .with(0, "./old/", b"", v7)
        .with(0, "./old/file", b"v7", v7)
        .add(b'L', "././@LongLink", format!("{long}\0"))
        .file("short", "gnu")
        .pax(&[("path", "line\nbreak"), ("mtime", "-1.25"), ("size", "3")])
        .with(b'0', "short", b"pax", |header| header.set_size(0))
        .with(b'5', "sized/", b"", |header| header.set_size(4096))
        .add(b'7', "contiguous", "seven")
        .end();
    for run in both_ways(&tar).map(Run::new) {
        assert_eq!(leaves(&run.out), ["contiguous", "line\nbreak", &long, "old/file"]);
        assert_eq!([run.read("line\nbreak"), run.read(&long)], [b"pax", b"gnu"]);
        let metadata = fs::metadata(run.out.join("line\nbreak")).unwrap();
        assert_eq!((metadata.mtime(), metadata.mtime_nsec()), (-2, 750_000_000));
    }
    assert_eq!(seekable(&tar).entry("old").unwrap().kind(), Kind::Folder);
}

#[test]
fn the_last_member_of_a_name_wins() {
    let tar = (Tar::default().file("a", "first").hard_link("kept", "a").hard_link("a", "a"))
        .file("./a", "second")
        .symlink("b", "a")
        .file("b", "file")
        .file("c", "file")
        .add(b'5', "c/", "")
        .file("c/d", "under")
        .file("a", "third")
        .end();
    for run in both_ways(&tar).map(Run::new) {
        assert!(run.failures.is_empty(), "{:?}", run.failures);
        let contents = ["a", "kept", "b", "c/d"].map(|name| run.read(name)).join(&b' ');
        assert_eq!(contents, b"third first file under");
    }
    assert_eq!(seekable(&tar).entry("a").unwrap().size(), 5);
}

#[test]
fn each_kind_of_sparse_file_is_filled_in() {
    let mut whole = vec![0; 100_000];
    whole[1024..1536].fill(b'a');
    whole[70_144..70_656].fill(b'b');
    let data = [[b'a'; 512], [b'b'; 512]].concat();
    let mut mapped = b"2\n1024\n512\n70144\n512\n".to_vec();
    mapped.resize(512, 0);
    let (size, offset, len) = ("GNU.sparse.size", "GNU.sparse.offset", "GNU.sparse.numbytes");
    let tar = Tar::default;
    for tar in [
        tar().with(b'S', "holes", &data, |header| {
            let gnu = header.as_gnu_mut().unwrap();
            gnu.set_real_size(100_000);
            for (run, offset) in gnu.sparse.iter_mut().zip([1024, 70_144]) {
                run.set_offset(offset);
                run.set_length(512);
            }
        }),
        (tar().pax(&[
            (size, "100000"),
            (offset, "1024"),
            (len, "512"),
            (offset, "70144"),
            (len, "512"),
        ]))
        .file("holes", &data),
        tar()
            .pax(&[(size, "100000"), ("GNU.sparse.map", "1024,512,70144,512")])
            .file("holes", &data),
        (tar().pax(&[
            ("GNU.sparse.major", "1"),
            ("GNU.sparse.name", "holes"),
            ("GNU.sparse.realsize", "100000"),
        ]))
        .file("GNUSparseFile.0/holes", [mapped, data.clone()].concat()),
    ] {
        let tar = tar.file("after", "").end();
        for run in both_ways(&tar).map(Run::new) {
            assert!(run.read("holes") == whole && run.read("after").is_empty());
        }
        let contents = seekable(&tar).file("holes").unwrap();
        let mut read = vec![1; 100_001];
        let mut len = 0;
        while let more @ 1.. = contents.read_at(&mut read[len..], len as u64).unwrap() {
            len += more;
        }
        assert!(read[..len] == whole);
    }
}

#[test]
fn what_is_not_a_tar_is_named() {
    assert!(names(&seekable(&Tar::default().end())).is_empty());
    assert!(matches!(seekable(b"\x1f\x8b\x08\0").entries(), Err(Error::Compressed("gzip"))));
    let disk_image = [vec![0; 32_768], vec![1; 512]].concat();
    for bytes in [&b""[..], b"text", &[b'x'; 5000], &disk_image] {
        for tree in both_ways(bytes) {
            assert!(matches!(tree.entries(), Err(Error::NotTar)));
        }
    }
}
