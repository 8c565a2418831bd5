//! `prune`, also of a vault that two machines write.

use super::*;

/// Replaces the large file, which leaves so little of its pack in use that the pack drains.
fn back_up_anew(t: &Sandbox, seed: u64, source: &str, vault: &str) {
    t.write(format!("{source}/d/large"), noise(seed, 300_000));
    t.sh(&format!("xtink backup -k key {source} {vault}")).ok();
}

#[test]
fn versions_go_at_once_and_their_packs_only_later() {
    let t = with_vault("");
    (2..5).for_each(|seed| back_up_anew(&t, seed, "s", "v"));
    let (before, packs) = (checksums(&t, "v"), checksums(&t, "v/packs"));
    let would =
        t.sh("xtink prune -k key v --keep-last 2 --now --dry-run").ok().says("2 versions removed");
    assert!(would.text().starts_with("would remove version 1 of 2"));
    t.sh("xtink prune -k key v --keep-within 30d --keep-last 1").ok().says("0 versions removed");
    t.sh("xtink prune -k key v --keep-within 6m").fails(2, "write mo for months");
    assert_eq!(checksums(&t, "v"), before);

    t.sh("xtink prune -k key v --keep-last 2").ok().says("freed 0 B").says("after a week");
    t.sh("touch -d 2001-01-01 v/*/* v/packs/*/*; xtink prune -k key v").ok().says("freed 0 B");
    assert_eq!((version_numbers(&t, "v"), checksums(&t, "v/packs")), ("3 4".into(), packs));
    let pruned = t.sh("xtink prune -k key v --now --json").ok().json();
    assert!(pruned["freed"].as_u64().unwrap() > 600_000 && pruned["waiting"] == 0, "{pruned}");
    assert_eq!(t.sh("xtink verify -k key v").ok().stderr.lines().count(), 1);
    check_restores(&t, "v", "s");
}

#[test]
fn nothing_is_pruned_while_a_kept_version_lacks_a_pack() {
    let t = with_vault("");
    t.sh("cp -r v/packs old").ok();
    back_up_anew(&t, 2, "s", "v");
    t.sh("rm -r v/packs; mv old v/packs").ok();
    let before = checksums(&t, "v");
    t.sh("xtink prune -k key v --keep-last 1 --now")
        .fails(4, "is missing")
        .says("nothing was removed");
    assert_eq!(checksums(&t, "v"), before);
    t.sh("rm v/versions/*; xtink prune -k key v --now").fails(1, "has no version");
}

#[test]
fn two_copies_that_are_backed_up_to_and_pruned_and_merged_lose_nothing() {
    let t = with_vault("");
    t.sh("cp -r v w; mkdir laptop; cp -a s laptop; echo mine > laptop/s/new").ok();
    t.sh("xtink backup -k key laptop/s w").ok().says("version 2");
    (2..4).for_each(|seed| back_up_anew(&t, seed, "s", "v"));
    t.sh("xtink prune -k key v --keep-last 1").ok().says("2 versions removed");

    // A cloud client passes on the removal of version 1 too.
    t.sh("rm w/versions/1-*; cp -r w/. v; xtink verify -k key v").ok();
    t.sh("xtink prune -k key v --keep-last 1 --now").ok().says("no later one was made from it");
    check_restores(&t, "v --at 2", "laptop/s");
    check_restores(&t, "v", "s");

    t.sh("echo more > laptop/s/new; xtink backup -k key laptop/s w; cp -r w/. v").ok();
    assert_eq!(version_numbers(&t, "v"), "2 3 3");
    let refusal = t.sh("xtink list -k key v --at 3").fails(1, "several versions with that number");
    t.sh(&format!("xtink list -k key v --at {}", refusal.stderr.rsplit(' ').next().unwrap())).ok();
    check_restores(&t, "v", "laptop/s");
}

#[test]
fn a_prune_and_a_backup_wait_for_each_other() {
    use std::io::{BufRead, BufReader};

    let t = with_vault("");
    for line in [BACKUP, "xtink prune -k key v"] {
        let keys = std::fs::File::open(t.path("v/keys")).unwrap();
        keys.lock().unwrap();
        let mut child = t.spawn(line);
        let mut messages = BufReader::new(child.0.stderr.take().unwrap()).lines();
        assert!(messages.next().unwrap().unwrap().contains("waiting for another xtink"));
        keys.unlock().unwrap();
        assert!(child.wait().success());
    }
}

#[test]
#[ignore = "needs zstd"]
fn a_mark_is_never_older_than_the_newest_version() {
    let t = with_vault("");
    back_up_anew(&t, 2, "s", "v");
    // With a version from the year 2096, this machine's clock is the slow one.
    t.sh(r"set -e; xtink decrypt -k key v/keys/*-copy.xtk -o vault.key; set v/versions/2-*
        text() { xtink decrypt -k vault.key $1 -o - | zstd -d; }
        text $1 | sed 's/^time.*/time\t4000000000.000000000/' | zstd |
            xtink encrypt -k vault.key -o later; mv later $1
        xtink prune -k key v --keep-last 1; text v/prunes/* | grep ^unused | cut -f 3")
        .ok()
        .prints("4000000000.000000000\n");
}
