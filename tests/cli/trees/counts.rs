//! What a run over a tree skips, and how it reports failures.

use super::with_tree;
use crate::sandbox::*;

#[test]
fn a_folder_with_nothing_to_read_is_a_failure() {
    let t = Sandbox::with_file();
    t.sh("mkdir -p mount/empty full; echo > mount/README; mv a.xtk full").ok();
    for command in ["verify -k key", "repair", "protect", "inspect", "decrypt -k key"] {
        t.sh(&format!("xtink {command} --recursive mount")).fails(1, "mount: has no .xtk file");
    }
    t.sh("xtink verify -k key --recursive full mount").fails(1, "1 file done");
}

#[test]
fn temporary_names_and_a_macs_attributes_are_counted() {
    let t = Sandbox::new();
    t.sh("mkdir -p s/.xtink-0123456789abcdef; echo > s/.xtink-fedcba9876543210; echo mine > s/._b")
        .ok();
    t.sh("xtink -e -k key --recursive s -o v").ok().says("1 file done, 2 skipped (2 named like");
    t.write("v/._a.txt.xtk", b"\0\x05\x16\x07\0\x02\0\0Mac OS X");
    t.sh("xtink -d -k key --recursive v -o back").ok().says("1 skipped (1 of macOS's ._ files)");
    assert_eq!(t.read("back/._b"), b"mine\n");
}

#[test]
fn like_failures_are_counted_and_hide_no_other() {
    let t = with_tree();
    let restore = "xtink -d -k key --recursive v -o back";
    t.sh(&format!(
        "xtink -e -k key --recursive photos -o v; {restore}; rm back/x.xtk; mkdir back/x.xtk"
    ))
    .ok();
    let run = t.sh(restore).fails(1, "x.xtk: is a folder").says("36 more failed").says("42 failed");
    assert_eq!(run.stderr.matches("already exists").count(), 5);
}

#[test]
fn a_pattern_with_a_slash_that_matches_nothing_is_named() {
    let t = with_tree();
    let run = t.sh("xtink -e -k key --recursive photos -o v --exclude a/c --exclude a/b").ok();
    assert!(!run.says("--exclude 'a/c' matched nothing").stderr.contains("a/b"));
}
