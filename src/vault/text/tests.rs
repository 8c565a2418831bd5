use super::*;
use crate::vault::version::{Run, Version};

const HEAD: &str = "xtink-version 2\nid 2-00000000000000ab\nparent 1-00000000000000aa HASH\n\
    time -2.000000005\nhost h\nlevel 3\nsource t /a\\x09b\ncommand u\nexclude *.tmp\n\
    exclude-caches\none-file-system\ncounts 1 2 3 4 5 6 7 8 9\npack PACK HASH 1 2 3";
const HEAD_1: &str = "xtink-version 1\nid 1-00000000000000aa\nparent -\ntime 2.000000005\n\
    host h\nsource /t\ncounts 1 2 3 4 5 6 7\npack PACK HASH 1 2 3";

/// Spaces stand for tabs, and words in capitals for fields that the tests don't care about.
fn text(head: &str, lines: &[&str]) -> String {
    let text = [&[head], lines, &["end\n"]].concat().join("\n");
    text.replace("STAT", "755 1 2 3.000000004 5.000000006 7")
        .replace("HASH", "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA")
        .replace("PACK", "00000000000000cc")
        .replace(' ', "\t")
}

fn read(text: &str) -> Result<Version, Error> {
    read_version(text.as_bytes(), Kind::Version)
}

#[test]
fn a_version_is_written_as_it_was_read() {
    let lines = [
        "folder t STAT -",
        "default-acl user::rwx",
        "folder t/a STAT stale",
        r"file t/a/\x0a\x5c\xffé STAT - 1 5 HASH",
        "run PACK 1024 5",
        "file t/a.b STAT doubtful 0 50 HASH",
        "run PACK 1024 5",
        "hole 40",
        "run PACK 0 5",
        "pieces PACK 2048 40",
        "sound 1-00000000000000aa",
        "acl user::rw-",
        "attribute user.a AAE",
        "symlink t/link STAT - ../x",
        "file u STAT - 0 0",
        "missing t/gone",
    ];
    let text = text(HEAD, &lines);
    let version = read(&text).unwrap();
    assert_eq!(version.name(&version.items[2]), b"t/a/\n\\\xff\xc3\xa9");
    assert!(version.children(None).eq([0, 5]) && version.children(Some(0)).eq([1, 3, 4]));
    assert_eq!((version.find(b"t/a.b"), version.find(b"t/a/b")), (Some(3), None));
    let mut written = Vec::new();
    write_version(Kind::Version, &version.head, &version, |_| true, &mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), text);
}

#[test]
fn a_file_of_format_1_is_one_run() {
    let lines = ["folder t STAT -", "file t/a STAT - 0 5 HASH PACK 1024 t/old"];
    let version = read(&text(HEAD_1, &lines)).unwrap();
    let contents = version.items[1].contents().unwrap();
    assert_eq!(version.runs(contents), [Run { pack: 0, offset: 1024, len: 5 }]);
    assert_eq!(version.head.origins[0].name, b"t");
    for lines in [&[][..], &["file t STAT - 0 0"], &["folder t STAT -", "folder u STAT -"]] {
        assert!(read(&text(HEAD_1, lines)).is_err(), "{lines:?}");
    }
}

#[test]
fn only_a_well_formed_tree_is_read() {
    let deep = format!("folder t{} STAT -", "/a".repeat(256));
    for lines in [
        &["folder /t STAT -"][..],
        &["folder v STAT -"],
        &["folder t/.. STAT -"],
        &[r"folder t/\x00 STAT -"],
        &[r"folder t/\x0 STAT -"],
        &["folder t/a STAT -", "folder t/a STAT -"],
        &["folder t/b STAT -", "folder t/a STAT -"],
        &["folder t/a STAT -", "file t/b/c STAT - 0 0"],
        &["symlink t/a STAT - /etc", "file t/a/passwd STAT - 0 0"],
        &["symlink u STAT - /etc", "file u/passwd STAT - 0 0"],
        &["run PACK 0 5"],
        &["unknown"],
        &["file t/a STAT - 0 5"],
        &["file t/a STAT - 0 0 more"],
        &["file t/a STAT - 0 5 HASH"],
        &["file t/a STAT - 0 5 HASH", "hole 4"],
        &["file t/a STAT - 0 5 HASH", "hole 5", "hole 0"],
        &["file t/a STAT - 0 5 HASH", "run 00000000000000dd 0 5"],
        &["file t/a STAT - 0 5 HASH", "run PACK 18446744073709551615 5"],
        &[&deep],
    ] {
        let read = read(&text(HEAD, &[&["folder t STAT -"], lines].concat()));
        assert!(matches!(read, Err(Error::Malformed(..))), "{lines:?}");
    }
    let whole = text(HEAD, &["folder t STAT -"]);
    assert!(read(&whole).is_ok());
    assert!((0..whole.len()).all(|len| read(&whole[..len]).is_err()));
    assert!(read(&format!("{whole}end\n")).is_err());
    assert!(read(&whole.replacen("version", "checkpoint", 1)).is_err());
    assert!(read_version(whole.as_bytes(), Kind::Checkpoint).is_err());
    assert!(matches!(read(&whole.replacen('2', "3", 1)), Err(Error::TooNew)));
}
