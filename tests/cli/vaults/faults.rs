//! Disks, clocks and other runs that fail or change while a vault is in use.

use std::io::{BufRead, BufReader};

use super::*;
use crate::paused::Paused;

/// Runs a script with mounts of its own. `until_stopped` waits for strace to stop its command.
fn with_own_mounts(t: &Sandbox, script: &str) -> Run {
    let prelude = "set -ex
        until_stopped() { timeout 60 sh -c 'until grep -q \"stopped by\" log; do sleep 0.1; done'; }";
    t.write("script", format!("{prelude}\n{script}"));
    t.sh("unshare --mount sh script")
}

#[test]
#[ignore = "needs root and strace"]
fn as_root_a_vault_whose_disk_goes_during_a_backup_is_not_made_again() {
    for vault in ["disk/v", "disk"] {
        let t = with_vault("");
        let script = format!(
            "mkdir disk; mount -t tmpfs -o size=4M none disk; mountpoint -q disk
            xtink backup --init -k key s {vault}; echo uno > s/a
            strace -qq -f -o log -P s/a -e inject=pread64:signal=STOP:when=1 \
                xtink backup -k key s {vault} & tracer=$!
            until_stopped; umount --lazy disk
            kill -CONT $(cat /proc/$tracer/task/$tracer/children); wait $tracer"
        );
        with_own_mounts(&t, &script).fails(1, "has been unmounted");
        t.sh("ls -A disk").prints("");
    }
}

#[test]
#[ignore = "needs root"]
fn as_root_a_disk_inside_the_source_that_is_not_mounted_is_refused() {
    for mount in ["-t tmpfs -o size=1M none", "--bind elsewhere"] {
        let t = with_vault("");
        let script = format!(
            "mkdir s/d/disk elsewhere; mount {mount} s/d/disk; echo 1 > s/d/disk/a
            {BACKUP}; echo uno > s/a; {BACKUP}"
        );
        with_own_mounts(&t, &script).ok();
        for change in ["true", "echo 1 > s/d/disk/stray", "rm -r s/d/disk"] {
            t.sh(&format!("{change}; {BACKUP}"))
                .fails(1, "s/d/disk: had a disk mounted on it")
                .says("--force");
        }
        assert_eq!(version_numbers(&t, "v"), "1 2 3");
        t.sh(&format!("{BACKUP} --dry-run --exclude d/")).ok();
        t.sh(&format!("{BACKUP} --force")).ok().says("1 removed");
        t.sh(BACKUP).ok();
    }
}

#[test]
#[ignore = "needs strace"]
fn two_names_with_one_inode_are_one_file_only_if_their_sizes_and_times_agree() {
    let t = with_vault("");
    t.sh(&format!("ln s/a s/z; echo 1 > s/m; sleep 0.1; {BACKUP}")).ok();
    // Between the two names, the inode gets other bytes and another name, as when it is reused.
    let backup = Paused::at(&t, "statx:when=1", &format!("-P s/m {BACKUP}"));
    t.sh("mv s/a other; echo another file > s/z").ok();
    backup.ends(0, "");
    t.sh("xtink extract -k key v s/a s/z -o -").ok().prints("one\nanother file\n");
}

#[test]
fn verify_waits_for_a_writer_and_not_for_another_verify() {
    let t = with_vault("");
    let keys = std::fs::File::open(t.path("v/keys")).unwrap();
    keys.lock_shared().unwrap();
    t.sh("xtink verify -k key v").ok();
    keys.lock().unwrap();
    let mut verify = t.spawn("xtink verify -k key v");
    let mut messages = BufReader::new(verify.0.stderr.take().unwrap()).lines();
    assert!(messages.next().unwrap().unwrap().contains("waiting for another xtink"));
    keys.unlock().unwrap();
    assert!(verify.wait().success());
}

#[test]
fn a_backup_that_has_waited_for_verify_knows_what_that_found() {
    let t = with_vault("--level 0");
    t.edit(&paths(&t, "v/packs/*/*")[0], |pack| pack[200_000] ^= 1);
    let keys = std::fs::File::open(t.path("v/keys")).unwrap();
    keys.lock_shared().unwrap();
    let mut backup = t.spawn(BACKUP);
    let mut messages = BufReader::new(backup.0.stderr.take().unwrap()).lines();
    assert!(messages.next().unwrap().unwrap().contains("waiting for another xtink"));
    t.sh("xtink verify -k key v").fails(4, "files lost: 1");
    keys.unlock().unwrap();
    assert!(backup.wait().success());
    check_restores(&t, "v", "s");
}

#[test]
#[ignore = "needs strace"]
fn a_prune_flushes_what_it_keeps_before_it_removes_anything() {
    for options in ["", "--no-sync"] {
        let t = with_vault("--no-sync");
        t.sh(&format!("rm -r s/d; echo uno > s/a; {BACKUP} --no-sync")).ok();
        let prune = format!("xtink prune -k key v --keep-last 1 --now {options}");
        t.sh(&format!("strace -qq -f -y -o log -e trace=/sync,/unlink {prune}")).ok();
        let log = String::from_utf8(t.read("log")).unwrap();
        let (before_removal, _) = log.split_once("unlink").unwrap();
        let pack = &paths(&t, "v/packs/*/*")[0];
        let pack_folder = pack.rsplit_once('/').unwrap().0;
        let others = format!("{pack_folder} v/packs v/versions v/versions/* v/keys/*-copy.xtk");
        for path in paths(&t, &format!("{pack} {others}")) {
            assert!(before_removal.contains(&format!("/{path}>")), "{path}: {log}");
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_prune_changes_nothing_if_the_last_record_cannot_be_read() {
    let t = with_vault("");
    t.sh(&format!("rm s/d/large; {BACKUP}; xtink prune -k key v --keep-last 1")).ok();
    let before = checksums(&t, "v");
    let record = &paths(&t, "v/prunes/*")[0];
    for calls in ["open,openat", "read,pread64,readv,preadv"] {
        let failing = format!("{STRACE} -P {record} -e inject={calls}:error=EIO");
        t.sh(&format!("{failing} xtink prune -k key v")).fails(1, "Input/output error");
        assert_eq!(checksums(&t, "v"), before);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_state_that_cannot_be_read_does_not_make_a_vault_unknown() {
    let t = with_vault("");
    t.sh("rm -r v; XDG_STATE_HOME=$PWD/theirs xtink backup --init -k key s v").ok();
    let failing = format!("{STRACE} -P $PWD/.state/xtink/vaults/* -e inject=read:error=EIO");
    t.sh(&format!("{failing} {BACKUP}")).fails(1, "Input/output error");
}
