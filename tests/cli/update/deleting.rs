//! `--delete`, and what `--update` says without it.

use crate::sandbox::*;
use crate::trees::assert_same;

const UPDATE: &str = "xtink encrypt -k key --recursive --update s -o v";

/// Has `s`, with the files `a`, `d/b` and `d/e/c`, and its mirror `v`.
pub fn with_mirror() -> Sandbox {
    let t = Sandbox::new();
    t.sh(&format!("mkdir -p s/d/e; echo a > s/a; echo b > s/d/b; echo c > s/d/e/c; {UPDATE}")).ok();
    t
}

#[track_caller]
fn assert_holds(t: &Sandbox, names: &str) {
    t.sh("cd v; echo $(find * | sort)").ok().prints(format!("{names}\n"));
}

#[test]
fn outputs_with_no_input_are_counted_and_go_only_on_request() {
    let t = with_mirror();
    t.sh(&format!("mv s/d s/moved; {UPDATE}")).ok().says("; 2 outputs have no input any more");
    let run = t.sh(&format!("{UPDATE} --delete --json")).ok().says("0 failed, 2 removed\n");
    let removed = objects(&run).into_iter().filter(|object| object["removed"] == true);
    assert!(removed.map(|o| o["file"].clone()).eq(["v/d/e/c.xtk", "v/d/e", "v/d/b.xtk", "v/d"]));
    t.sh("xtink decrypt -k key --recursive v -o back").ok();
    assert_same(&t, "s", "back");
}

#[test]
fn only_what_this_key_opens_and_no_pattern_covers_is_removed() {
    let t = with_mirror();
    t.sh(
        "xtink keygen -o k2; xtink -e -k k2 s/a -o v/d/theirs.xtk; echo > v/note; echo > v/text.xtk
          mkdir out; cp v/a.xtk out; ln -s ../out v/link; ln -s a.xtk v/link.xtk
          cp v/a.xtk v/old.tmp.xtk; rm -r s/d",
    )
    .ok();
    t.sh(&format!("{UPDATE} --delete --exclude '*.tmp' --exclude e/"))
        .ok()
        .says("this key doesn't open")
        .says("1 removed; 2 outputs have no input");
    assert_holds(&t, "a.xtk d d/e d/e/c.xtk d/theirs.xtk link link.xtk note old.tmp.xtk text.xtk");
    assert!(t.path("out/a.xtk").exists());
}

#[test]
#[cfg(feature = "age")]
fn with_public_keys_alone_any_xtink_file_is_removed() {
    let t = Sandbox::new();
    let update = "xtink encrypt -R public --recursive --update --delete s -o v";
    t.sh(&format!(
        "xtink keygen --public -o id; xtink keygen -y id > public; mkdir s; echo > s/a; echo > s/b
         {update}; rm s/b; echo > v/text.xtk; {update}"
    ))
    .ok()
    .says("can't check");
    assert_holds(&t, "a.xtk text.xtk");
}

#[test]
fn a_deletion_that_is_likely_a_mistake_is_refused() {
    let t = with_mirror();
    t.sh(&format!("{UPDATE} --delete --rm")).fails(2, "--rm");
    t.sh("xtink encrypt -k key --recursive --delete s -o v").fails(2, "--update");
    t.sh("xtink encrypt -k key --recursive --update --delete v").fails(2, "another folder");
    t.sh(&format!("rm -r s/a s/d/*; {UPDATE} --delete")).fails(1, "s: has no files");
    assert_holds(&t, "a.xtk d d/b.xtk d/e d/e/c.xtk");
    t.sh(&format!("{UPDATE} --delete --force")).ok();
    assert_holds(&t, "d");
}

#[test]
fn inputs_inside_the_mirror_and_trees_that_share_one_lose_nothing() {
    let t = with_mirror();
    t.sh("mkdir -p x/s; echo > x/s/z; mkdir w; cp -r s w/in; cp v/a.xtk w/in/inner.xtk").ok();
    for line in ["s x/s -o both", "w/in -o w"] {
        let update = format!("xtink encrypt -k key --recursive --update --delete {line}");
        t.sh(&format!("{update} && {update}")).ok();
    }
    t.sh("ls both/s/a.xtk both/s/z.xtk w/in/inner.xtk").ok();
}

#[test]
fn a_renamed_file_keeps_its_old_output_until_it_has_a_new_one() {
    let t = with_mirror();
    t.sh(&format!("mv s/a s/{}; {UPDATE} --delete", "n".repeat(252)))
        .fails(1, "shorten it")
        .says("nothing is removed");
    assert!(t.path("v/a.xtk").exists());
}

#[test]
#[ignore = "needs strace"]
fn nothing_goes_below_a_folder_that_cannot_be_read() {
    let t = with_mirror();
    let unreadable = format!("{STRACE} -P s/d -e inject=openat:error=EACCES");
    t.sh(&format!("mv s/a s/z; rm s/d/b; {unreadable} {UPDATE} --delete")).fails(1, "denied");
    assert_holds(&t, "d d/b.xtk d/e d/e/c.xtk z.xtk");
}

#[test]
fn a_file_that_becomes_a_folder_or_the_reverse_is_named_and_mended() {
    let t = with_mirror();
    t.sh(&format!("rm -r s/a s/d; mkdir s/a; echo 1 > s/a/f; echo 2 > s/d; {UPDATE}"))
        .fails(1, "v/a.xtk: its input is now a folder")
        .says("v/d: its input is now a file")
        .says("--delete");
    t.sh(&format!("{UPDATE} --delete && xtink decrypt -k key --recursive v -o back")).ok();
    assert_same(&t, "s", "back");
}

#[test]
#[ignore = "needs git"]
fn a_git_repository_comes_back_with_its_last_commit() {
    let t = Sandbox::new();
    t.sh(&format!(
        "set -e; git init -q s; git='git -C s -c user.name=a -c user.email=a@example.com'
         $git commit -q --allow-empty -m first; {UPDATE} --delete
         $git commit -q --allow-empty -m last; $git gc -q; {UPDATE} --delete
         xtink decrypt -k key --recursive v -o back; git -C back log --format=%s"
    ))
    .ok()
    .prints("last\nfirst\n");
}
