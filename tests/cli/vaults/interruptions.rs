//! Killed runs and full disks: every earlier version restores whole, and the next run works.

use super::*;

/// Each call that changes a vault. Killing a run as it enters one leaves all that the ones before did.
const CALLS: [&str; 6] = ["mkdir", "write", "fsync", "linkat", "rename", "unlink"];

/// Runs `line` once for each of those calls that it makes, kills it there, and calls `check`.
fn kill_everywhere(t: &Sandbox, reset: &str, line: &str, check: impl Fn()) {
    let mut kills = 0;
    for call in CALLS {
        for nth in 1.. {
            let strace = format!("{STRACE} -e 'inject=/^{call}:signal=KILL:when={nth}'");
            match t.sh(&format!("{reset}; {strace} {line} -q -j 1")).status {
                0 => break,
                status => assert_eq!(status, 137, "{line} at {call} {nth}"),
            }
            check();
            kills += 1;
        }
    }
    assert!(kills >= 8, "{line}: {kills}");
}

const RESET: &str = "rm -rf v .state; cp -r before v";

#[test]
#[ignore = "needs strace"]
fn a_first_backup_can_be_killed_anywhere() {
    let t = with_vault("");
    kill_everywhere(&t, "rm -rf v", &format!("{BACKUP} --init"), || {
        let is_made = !paths(&t, "v/versions/*").is_empty();
        t.sh(&format!("{BACKUP} --no-sync {}", if is_made { "" } else { "--init" })).ok();
        check_restores(&t, "v", "s");
    });
}

#[test]
#[ignore = "needs strace"]
fn a_backup_and_a_prune_can_be_killed_anywhere() {
    let t = with_vault("");
    t.sh("cp -r v before; cp -a s s1; rm s/d/large; echo uno > s/a").ok();
    kill_everywhere(&t, RESET, BACKUP, || {
        check_restores(&t, "v --at 1", "s1");
        t.sh(&format!("{BACKUP} --no-sync && xtink verify -k key v")).ok();
        check_restores(&t, "v", "s");
    });

    t.sh(&format!("echo eins > s/a; {BACKUP}; rm -r before; cp -r v before")).ok();
    let prune = "xtink prune -k key v --keep-last 1 --now";
    kill_everywhere(&t, RESET, prune, || {
        t.sh(&format!("xtink verify -k key v && {prune} --no-sync")).ok().says("1 kept");
        check_restores(&t, "v", "s");
    });
}

#[test]
#[ignore = "needs strace"]
fn a_rekey_that_is_killed_leaves_the_old_key_or_the_new() {
    let t = with_vault("");
    t.sh("cp -r v before; xtink keygen -o new").ok();
    kill_everywhere(&t, RESET, "xtink rekey -k key --new-key new v", || {
        t.sh("xtink rekey --no-sync -k key -k new --new-key new v && xtink verify -k new v").ok();
        t.sh("xtink list -k key v").fails(3, "wrong key");
    });
}

/// A limit on a file's size stops a run at a chosen byte, as a full disk would.
#[test]
fn random_changes_backups_prunes_and_failures_leave_every_kept_version_exact() {
    let (t, mut random, mut failures) = (with_vault(""), Random(7), 0);
    t.sh("cp -a s at1").ok();
    for round in 0..16 {
        let (a, b) = (random.below(4), random.below(4));
        t.write(format!("s/f{a}"), noise(random.below(6), 20_000 * random.below(6) as usize));
        t.sh(&[
            format!("mv s/f{a} s/d/f{b}"),
            format!("ln -f s/f{a} s/d/f{b}"),
            format!("rm -f s/f{b} s/d/f{a}"),
            format!("ln -sf f{a} s/link; chmod 6{b}0 s/f{a}"),
        ][random.below(4) as usize]);
        let limit = 1 + random.below(120);
        failures += u32::from(t.sh(&format!("ulimit -f {limit}; {BACKUP} --no-sync")).status != 0);
        let number = t.sh(&format!("{BACKUP} --no-sync --json")).ok().json()["number"].clone();
        t.sh(&format!("rm -rf at{number}; cp -a s at{number}")).ok();
        if round % 5 == 4 {
            t.sh(&format!("xtink prune --no-sync -k key v --now --keep-last {}", 1 + a)).ok();
        }
    }
    assert!(failures > 0);
    t.sh("xtink verify -k key v").ok();
    for number in version_numbers(&t, "v").split(' ') {
        check_restores(&t, &format!("v --at {number}"), &format!("at{number}"));
    }
}

#[test]
#[ignore = "needs root"]
fn as_root_on_a_full_disk_a_backup_fails_cleanly_and_a_prune_makes_room() {
    let t = Sandbox::new();
    (1..=3).for_each(|seed| t.write(format!("{seed}"), noise(seed, 400_000)));
    t.write(
        "script",
        "set -ex; mkdir s disk; mount -t tmpfs -o size=1M none disk; mountpoint -q disk
        backup='xtink backup -k key s disk/v'
        cp 1 s/a; $backup --init; cp 2 s/a; $backup
        cp 3 s/a; $backup && exit 9
        head -c 1M /dev/zero > disk/filler && exit 9
        xtink verify -k key disk/v
        xtink prune -k key disk/v --keep-last 1 --now
        rm disk/filler; $backup; xtink extract -k key disk/v s/a -o - | cmp - 3",
    );
    t.sh("unshare --mount sh script").ok().says("can't write: No space left on device");
}
