//! `--rm`.

use crate::paused::Paused;
use crate::sandbox::*;
use crate::trees::with_tree;

#[test]
fn rm_removes_each_input_whose_output_is_whole() {
    let t = with_tree();
    t.sh("echo 1 > a; echo 2 > b; echo taken > b.xtk; xtink -e -k key --rm a b")
        .fails(1, "already exists");
    assert_eq!(t.listing(), "a.xtk b b.xtk key photos");
    t.sh("xtink -d -k key --rm -f a.xtk b.xtk").fails(4, "plain data");
    assert_eq!(t.listing(), "a b b.xtk key photos");

    t.sh("cp -r photos copy; xtink -e -k key --rm --recursive photos -o v; find photos -type f")
        .ok()
        .prints("");
    t.sh("xtink -d -k key --rm --recursive v -o photos; find v -type f; diff -r photos copy")
        .ok()
        .prints("");
    t.sh("xtink -e -k key --rm key").fails(1, "key: not removed");
    assert!(t.path("key").exists());
}

#[test]
fn rm_is_refused_where_the_output_may_not_be_safe() {
    let t = Sandbox::with_file();
    t.sh("mkdir d").ok();
    for line in [
        "-d a.xtk --offset 1 -o out",
        "-d a.xtk --segments 1 -o out",
        "-dc a.xtk",
        "-e a.xtk -o /dev/stdout",
        "-d a.xtk -o /dev/null",
        "-d a.xtk --no-sync",
        "-e d",
        "-d -o out < a.xtk",
        "-e -o out --from-command cat a.xtk",
    ] {
        t.sh(&format!("xtink -k key --rm {line}")).fails(2, "--rm").prints("");
    }
    assert_eq!(t.listing(), "a.xtk d key");
}

#[test]
#[ignore = "needs strace"]
fn rm_waits_for_every_flush_and_keeps_an_input_that_has_changed() {
    let t = Sandbox::with_file();
    for nth in 1..=3 {
        t.sh(&format!("{STRACE} -e inject=fsync:error=EIO:when={nth} xtink -d -k key --rm a.xtk"))
            .fails(1, "flush");
        assert_eq!(t.listing(), "a.xtk key");
    }
    let paused = Paused::at(&t, "linkat", "xtink -d -k key --rm a.xtk");
    t.sh("echo new | xtink -e -k key -f -o a.xtk").ok();
    paused.ends(1, "not removed: it has changed");
    assert_eq!(t.listing(), "a a.xtk key");
}

#[test]
fn rm_keeps_the_identity_that_its_outputs_need() {
    let t = Sandbox::new();
    t.sh("mkdir d; xtink keygen --public -o d/id 2> public; echo hi > d/note").ok();
    t.sh("xtink encrypt -R public --rm --recursive d").fails(1, "d/id: not removed");
    t.sh("ls d").ok().prints("id\nid.xtk\nnote.xtk\n");
}

#[test]
fn rm_removes_every_name_of_a_file_with_hard_links() {
    let t = Sandbox::new();
    t.sh("mkdir d; echo hi > d/0; for i in $(seq 99); do ln d/0 d/$i; done").ok();
    t.sh("ulimit -n 64; xtink encrypt -k key --rm --recursive d").ok();
    t.sh("ls d | grep -c xtk; ls d | wc -l").ok().prints("100\n100\n");
}

#[test]
#[ignore = "needs strace"]
fn rm_keeps_an_input_that_was_rewritten_with_the_same_size_and_time() {
    let t = Sandbox::new();
    t.sh("echo old > f; touch -d 2020-01-01 f").ok();
    let paused = Paused::at(&t, "linkat:when=1", "xtink encrypt -k key --rm f");
    t.sh("echo new > f; touch -d 2020-01-01 f").ok();
    paused.ends(1, "not removed");
    assert_eq!(t.read("f"), b"new\n");
}
