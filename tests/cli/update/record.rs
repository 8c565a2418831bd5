//! What `--update` knows from the record of the last run, and what it does without one.

use super::deleting::with_mirror;
use crate::sandbox::*;

const UPDATE: &str = "xtink encrypt -k key --recursive --update s -o v";

/// Makes the key pairs `ann` and `bob`.
#[cfg(feature = "age")]
const PAIRS: &str =
    "for who in ann bob; do xtink keygen --public -o $who; xtink keygen -y $who > $who.pub; done";

#[test]
#[cfg(all(feature = "age", feature = "zstd"))]
fn a_change_behind_the_same_size_and_time_is_encrypted_with_every_kind_of_key() {
    let passphrase = format!("--passphrase-file pw {CHEAP}");
    for (lock, open) in [
        ("-k key", "-k key"),
        ("-k key -a --pad", "-k key"),
        (&passphrase[..], "--passphrase-file pw"),
        ("-R ann.pub", "-k ann"),
        ("-R ann.pub -z", "-k ann"),
    ] {
        for forget in ["", "rm -rf .state"] {
            let t = Sandbox::new();
            let update = format!("xtink encrypt {lock} --recursive --update s -o v");
            t.sh(&format!(
                "set -e; {PAIRS}; echo pw > pw; mkdir -p s/x s/y
                 for f in a b c x/f y/f; do echo $f > s/$f; done; touch -d 2020-01-01 s/? s/?/f
                 {update}; {forget}
                 echo A 1<> s/a; touch -r s/b s/a
                 mv s/b s/t; mv s/c s/b; mv s/t s/c; mv s/x s/t; mv s/y s/x; mv s/t s/y"
            ))
            .ok();
            t.sh(&update).ok().says("5 files done");
            t.sh(&update).ok().says("5 unchanged");
            t.sh(&format!("xtink decrypt {open} --recursive v -o back && diff -r s back")).ok();
        }
    }
}

#[test]
fn with_a_key_what_only_seems_changed_is_compared_and_left() {
    let t = with_mirror();
    let before = t.read("v/d/b.xtk");
    for change in ["rm -rf .state", "chmod g+w s/d/b", "cp -a s t; rm -r s; mv t s"] {
        t.sh(&format!("{change}; {UPDATE}")).ok().says("3 unchanged");
    }
    t.sh(&format!("xtink protect --recursive v; {UPDATE}; xtink protect --remove --recursive v"))
        .ok()
        .says("3 unchanged");
    assert!(t.read("v/d/b.xtk") == before);
}

#[test]
#[cfg(feature = "age")]
fn another_recipient_than_last_time_is_refused() {
    let t = Sandbox::new();
    let update = "xtink encrypt --recursive --update s -o v";
    t.sh(&format!(
        "{PAIRS}; mkdir s new; echo 1 > s/a; echo > new/b
         xtink encrypt --recursive s -o v -R ann.pub; echo 22 > s/a; ln -s v link"
    ))
    .ok();
    for line in ["s -o v", "s -o v -f", "s -o $PWD/link/", "new -o v --keep-deleted", "s/a -o v"] {
        t.sh(&format!("xtink encrypt --recursive --update -R bob.pub {line}"))
            .fails(3, "other recipients");
    }
    t.sh("xtink -dc -k ann v/a.xtk; ls v").ok().prints("1\na.xtk\n");
    assert!(!t.sh(&format!("{update} -R ann.pub")).ok().stderr.contains("can't check"));

    t.sh("xtink rekey -k ann --new-recipients-file bob.pub --recursive v; echo 333 > s/a").ok();
    t.sh(&format!("{update} -R ann.pub")).fails(3, "has been rekeyed");
    t.sh(&format!("{update} -R bob.pub && xtink -dc -k bob v/a.xtk")).ok().prints("333\n");
    t.sh(&format!("{update} -R ann.pub")).fails(3, "other recipients");
}

#[test]
fn an_edit_in_the_mirror_is_replaced_only_by_force() {
    for then in ["", "rm -rf .state", "echo later > s/a"] {
        let t = Sandbox::new();
        t.sh(&format!(
            "set -e; mkdir s; echo old > s/a; touch -d 2020-01-01 s/a; {UPDATE}; echo > s/b
             VISUAL='sed -i s/old/edited/' xtink edit -k key v/a.xtk; sleep 0.05; {then}"
        ))
        .ok();
        t.sh(UPDATE).fails(1, "v/a.xtk: has been changed in the mirror").says("1 file done");
        t.sh(&format!("{UPDATE} --dry-run")).fails(1, "has been changed in the mirror");
        t.sh("xtink -dc -k key v/a.xtk").ok().prints("edited\n");
        t.sh(&format!("{UPDATE} -f && xtink -dc -k key v/a.xtk")).ok().prints(t.read("s/a"));
    }
}

#[test]
fn an_edit_that_is_copied_back_and_an_older_copy_of_the_mirror_need_no_force() {
    let t = with_mirror();
    t.sh(
        "VISUAL='sed -i s/a/edited/' xtink edit -k key v/a.xtk; xtink -d -f -k key v/a.xtk -o s/a",
    )
    .ok();
    t.sh(UPDATE).ok().says("3 unchanged");
    // Two disks take turns at one path.
    t.sh(&format!("cp -a v other; echo second > s/d/b; {UPDATE}; rm -r v; mv other v")).ok();
    t.sh(&format!("{UPDATE} && xtink -dc -k key v/d/b.xtk")).ok().prints("second\n");
}

#[test]
#[ignore = "needs strace"]
fn what_a_killed_run_wrote_is_not_taken_for_an_edit() {
    let t = with_mirror();
    let killed = format!("{STRACE} -P s/d/e/c -e inject=openat:signal=KILL");
    t.sh(&format!("echo second | tee s/a s/d/e/c; {killed} {UPDATE} -j 1 --no-sync"))
        .fails(137, "");
    t.sh("xtink -dc -k key v/a.xtk").ok().prints("second\n");
    t.sh(&format!("echo the third > s/a; {UPDATE}")).ok().says("2 files done");
}

#[test]
fn the_record_is_private_names_nothing_and_can_be_done_without() {
    let t = Sandbox::new();
    t.sh(&format!("mkdir s; echo plaintext > s/filename; {UPDATE}")).ok();
    t.sh("stat -c %a .state/xtink/mirrors .state/xtink/mirrors/*").ok().prints("700\n600\n");
    t.sh("! grep -r -e plaintext -e filename .state").ok();
    t.sh(&format!("for f in .state/xtink/mirrors/*; do truncate -s 50 $f; done; {UPDATE}"))
        .ok()
        .says("1 unchanged");
    t.sh(&format!("echo > s/b; XDG_STATE_HOME=$PWD/key {UPDATE}"))
        .ok()
        .says("1 file done")
        .says("the next --update will be slower");
}

#[test]
#[ignore = "needs strace"]
fn the_work_for_named_folders_grows_with_their_number() {
    let t = Sandbox::new();
    let calls = |count: usize| {
        let update = "xtink encrypt -q -k key --no-sync --recursive --update s/* -o v";
        let run = t.sh(&format!(
            "rm -rf s v; mkdir -p $(seq -f s/%g {count}); {update}
             strace -qq -f -o trace -e trace=%file {update} && wc -l < trace"
        ));
        run.ok().text().trim().parse::<usize>().unwrap()
    };
    let few = calls(10);
    let many = calls(100);
    assert!(many < 11 * few, "{few} and {many}");
}
