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
    t.sh(&format!("mv s/d s/moved; {UPDATE}"))
        .fails(1, "v/d/b.xtk: its input is gone")
        .says("2 files done")
        .says("--keep-deleted");
    t.sh(&format!("{UPDATE} --keep-deleted")).ok().says("; 2 outputs have no input any more");
    t.sh(&format!("{UPDATE} --keep-deleted --delete")).fails(2, "--keep-deleted");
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
    .ok();
    assert_holds(&t, "a.xtk text.xtk");
}

#[test]
fn a_deletion_that_is_likely_a_mistake_is_refused() {
    let t = with_mirror();
    t.sh(&format!("{UPDATE} --delete --rm")).fails(2, "--rm");
    t.sh("xtink encrypt -k key --recursive --delete s -o v").fails(2, "--update");
    t.sh("xtink encrypt -k key --recursive --update --delete v").fails(2, "another folder");
    t.sh(&format!("{UPDATE} --delete --no-sync")).fails(2, "--no-sync");
    t.sh(&format!("{UPDATE} --delete s/d")).fails(2, "exactly one source");
    t.sh(&format!("rm -r s/a s/d/*; {UPDATE} --delete")).fails(1, "s: has no files");
    assert_holds(&t, "a.xtk d d/b.xtk d/e d/e/c.xtk");
    t.sh(&format!("{UPDATE} --delete --force")).ok();
    assert_holds(&t, "d");
}

#[test]
fn inputs_inside_the_mirror_and_trees_that_share_one_lose_nothing() {
    let t = with_mirror();
    t.sh("mkdir -p x/s; echo > x/s/z; mkdir w; cp -r s w/in; cp v/a.xtk w/in/inner.xtk").ok();
    for line in ["s x/s -o both", "--delete w/in -o w"] {
        let update = format!("xtink encrypt -k key --recursive --update {line}");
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
fn after_any_failure_nothing_is_removed() {
    let t = with_mirror();
    let unreadable = format!("{STRACE} -P s/d -e inject=openat:error=EACCES");
    let full = format!("{STRACE} -P v/z.xtk -e inject=linkat:error=ENOSPC");
    t.sh(&format!("mv s/a s/z; rm s/d/b; {unreadable} {UPDATE} --delete")).fails(1, "denied");
    t.sh(&format!("echo more >> s/z; {full} {UPDATE} --delete"))
        .fails(1, "No space left")
        .says("nothing is removed");
    assert_holds(&t, "a.xtk d d/b.xtk d/e d/e/c.xtk z.xtk");
}

#[test]
#[ignore = "needs strace"]
fn an_error_is_never_taken_for_an_answer() {
    let t = with_mirror();
    let mut failures = 0;
    for nth in 1..=6 {
        let fault = format!("{STRACE} -P s -e inject=%stat,statx:error=EIO:when={nth}");
        failures += t.sh(&format!("{fault} xtink encrypt -f -k key --recursive s -o v")).status;
        assert_holds(&t, "a.xtk d d/b.xtk d/e d/e/c.xtk");
    }
    assert!(failures > 0);

    t.sh("rm s/a s/d/b").ok();
    for (path, call) in [("v/a.xtk", "openat"), ("v/a.xtk", "statx"), ("s/a", "statx")] {
        let run = t.sh(&format!("{STRACE} -P {path} -e inject={call}:error=EIO {UPDATE} --delete"));
        assert!(!run.fails(1, "Input/output error").stderr.contains("this key"));
        assert_holds(&t, "a.xtk d d/b.xtk d/e d/e/c.xtk");
    }
}

#[test]
#[ignore = "needs root"]
fn as_root_the_outputs_of_a_disk_that_is_not_mounted_stay() {
    for mount in ["-t tmpfs none", "--bind disk"] {
        let t = with_mirror();
        t.write("script", format!("mount {mount} s/m && echo > s/m/f && {UPDATE}"));
        t.sh("mkdir disk s/m; unshare --mount sh script").ok();
        t.sh(&format!("{UPDATE} --keep-deleted")).ok();
        t.sh(&format!("{UPDATE} --delete")).fails(1, "s/m: had a disk mounted");
        t.sh(&format!("rmdir s/m; {UPDATE} --delete")).fails(1, "s/m: had a disk mounted");
        t.sh(&format!("{UPDATE} --delete --exclude m/; ls v/m")).ok().prints("f.xtk\n");
        t.sh(&format!("{UPDATE} --delete --force")).ok().says("1 removed");
        t.sh(&format!("mkdir s/m; echo > s/m/g; {UPDATE}; rm s/m/g; {UPDATE} --delete")).ok();
    }
}

#[test]
fn an_output_that_has_the_name_of_a_new_one_makes_way() {
    let t = with_mirror();
    for change in ["rm s/a; mkdir s/a.xtk; echo 1 > s/a.xtk/f", "rm -r s/a.xtk; echo 2 > s/a"] {
        t.sh(&format!("{change}; {UPDATE} --delete --dry-run")).ok().says("1 removed");
        t.sh(&format!("{UPDATE} --delete")).ok().says("1 removed");
        t.sh("rm -rf back; xtink decrypt -k key --recursive v -o back").ok();
        assert_same(&t, "s", "back");
    }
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
         $git commit -q --allow-empty -m last; $git gc -q
         if {UPDATE}; then exit 9; fi; {UPDATE} --delete
         xtink decrypt -k key --recursive v -o back; git -C back log --format=%s"
    ))
    .ok()
    .prints("last\nfirst\n");
}
