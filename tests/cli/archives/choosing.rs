//! Extracting some members and not others.

use std::os::unix::fs::MetadataExt;

use super::*;

#[test]
fn names_choose_members_and_folders() {
    let t = with_awkward_tree();
    for input in ["top.tar.xtk", "- < top.tar.xtk"] {
        let names = "./top//locked/ top/run.sh top/run ''";
        t.sh(&format!("rm -rf out; xtink extract -k key {input} {names} -o out"))
            .fails(1, "no member 'top/run'")
            .says("no member ''");
        assert_eq!(leaves(&t.path("out")), ["top/locked/inside", "top/run.sh"]);
        t.sh(&format!("xtink extract -k key {input} other -o none")).fails(1, "no member");
        assert!(!t.path("none").exists());
    }
}

#[test]
fn a_hard_link_gets_the_data_of_a_file_that_was_not_chosen() {
    let t = with_awkward_tree();
    t.sh("xtink extract -k key top.tar.xtk top/twin top/twin-2 -o out").ok();
    assert!(t.read("out/top/twin") == pattern(700_000));
    assert_eq!(fs::metadata(t.path("out/top/twin-2")).unwrap().nlink(), 2);
    t.sh("cat top.tar.xtk | xtink extract -k key - top/twin top/twin-2 -o piped")
        .fails(1, "top/twin: not written")
        .says("top/twin-2: not written");
    t.sh("xtink extract -k key top.tar.xtk top/twin top/block -o -")
        .ok()
        .prints([pattern(512), pattern(700_000)].concat());
}

#[test]
fn hard_links_copy_a_file_at_most_once_and_never_one_that_was_refused() {
    let mut tar = Tar::default().file("../big", "data");
    for i in 0..5 {
        tar = tar.hard_link("d/l", "../big").hard_link(&format!("d/{i}"), "d/l");
    }
    let t = with_tar(tar.end());
    t.sh("xtink extract -k key tar.xtk -o all").fails(1, "not written");
    assert!(leaves(&t.path("all")).is_empty());
    t.sh("xtink extract -k key tar.xtk d -o out").fails(1, "not written");
    // The first `d/l` stays, since those after it are refused. It and `d/0` are one file.
    assert_eq!(leaves(&t.path("out")), ["d/0", "d/l"]);
    assert_eq!(fs::metadata(t.path("out/d/l")).unwrap().nlink(), 2);
}

/// Extracts from a URL, and returns the run and how many times over it has read the archive.
fn reads_of(t: &Sandbox, options: &str) -> (Run, usize) {
    let file = t.read("tar.xtk");
    let size = file.len();
    let site = serve(file);
    let run = t.sh(&format!("xtink extract -k key {} {options}", site.url)).ok();
    let bytes: usize = site.log.lock().unwrap().iter().map(|(_, len)| size.min(*len)).sum();
    (run, bytes / size)
}

#[test]
fn the_headers_of_a_file_with_many_links_are_not_read_for_each() {
    let file = Tar::default().pax(&[("padding", &"x".repeat(1 << 20))]).file("f", "x");
    let t = with_tar((0..100).fold(file, |tar, i| tar.hard_link(&format!("d/{i}"), "f")).end());
    assert!(reads_of(&t, "d -o out").1 < 5);
    assert_eq!(leaves(&t.path("out")).len(), 100);
    let (run, reads) = reads_of(&t, "d -o -");
    assert!(run.stdout == [b'x'; 100] && reads < 20);
}

#[test]
fn hard_links_do_not_cost_a_read_each() {
    let tar = (0..500).fold(Tar::default(), |tar, i| tar.file(&format!("a/{i}"), "x"));
    let tar = (0..500).fold(tar, |tar, i| tar.hard_link(&format!("b/{i}"), &format!("a/{i}")));
    let (run, reads) = reads_of(&with_tar(tar.end()), "-o -");
    assert!(run.stdout == [b'x'; 1000] && reads < 5);
}
