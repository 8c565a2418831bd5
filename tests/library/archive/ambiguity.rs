//! Tars that other programs would read in different ways, and indexes that no header backs.

use tempfile::TempDir;

use super::support::*;
use super::trees::*;

#[test]
fn headers_on_which_tars_differ_are_damage() {
    let tar = || Tar::default().file("first", "x");
    let (path, long) = ([("path", "one")], "././@LongLink");
    for (what, tar) in [
        ("a folder with data", tar().add(b'0', "d/", Tar::default().file("hidden", "x").0)),
        ("an old folder with data", tar().add(0, "d/", "data")),
        ("a global name", tar().add(b'g', "global", "12 path=one\n")),
        ("a global size", tar().add(b'g', "global", "12 size=512\n")),
        ("two pax headers", tar().pax(&path).pax(&[("mtime", "1")])),
        ("a pax header on a label", tar().pax(&path).add(b'V', "label", "")),
        ("two long names", tar().add(b'L', long, "one").add(b'L', long, "two")),
        ("two long targets", tar().add(b'K', long, "one").add(b'K', long, "two")),
        ("a long name of each kind", tar().add(b'L', long, "two").pax(&path)),
    ] {
        let tar = tar.file("next", "x").file("last", "x").end();
        for run in both_ways(&tar).map(Run::new) {
            assert!(run.has_met_damage(), "{what}");
            assert_eq!(leaves(&run.out), ["first"], "{what}");
        }
    }
    let agreeing = tar().add(b'L', long, "one\0").pax(&path).file("next", "x").end();
    assert_eq!(names(&piped(&agreeing)), ["first", "one"]);
}

#[test]
fn an_entry_that_no_header_backs_is_not_listed() {
    let scratch = TempDir::new().unwrap();
    ["top/a", "top/b", "top/c"].into_iter().for_each(|name| put(scratch.path().join(name), ""));
    let mut tar = pack(&scratch.path().join("top"));

    // The header of b becomes that of a carrier, which no listing shows.
    edit_header(&mut tar, 1024, |header| {
        header.set_entry_type(tar::EntryType::Directory);
        header.as_mut_bytes()[500..504].copy_from_slice(b"xtki");
    });
    for tree in both_ways(&tar) {
        assert_eq!(names(&tree), ["top/", "top/a", "top/c"]);
    }
}
