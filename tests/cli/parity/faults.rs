//! Faults in system calls, which strace injects while a file with parity is read or replaced.

use super::*;

const CHANGES: [&str; 8] =
    ["write", "writev", "fchmod", "utimensat", "fsync", "linkat", "rename", "renameat"];

/// Runs `line` once for each call that changes a file, with a fault at that call. Each time `a.xtk`
/// must be as it was, or else as `is_done` wants it.
fn sweep(t: &Sandbox, line: &str, fault: &str, is_done: impl Fn() -> bool) {
    let (before, mut kept, mut done) = (t.read("a.xtk"), 0, 0);
    for call in CHANGES {
        for nth in 1.. {
            t.write("a.xtk", &before);
            // The question mark passes over a call that this kind of CPU doesn't have.
            let run = t.sh(&format!("{STRACE} -e inject=?{call}:{fault}:when={nth} {line}"));
            let is_kept = t.read("a.xtk") == before;
            assert!(is_kept && run.status != 0 || is_done(), "{line}: {call} {nth}");
            if run.status == 0 {
                break;
            }
            *(if is_kept { &mut kept } else { &mut done }) += 1;
        }
    }
    assert!(kept >= 3 && done >= 1, "{line}: {kept} {done}");
    t.write("a.xtk", before);
}

#[test]
#[ignore = "needs strace"]
fn killed_or_failing_at_any_step_a_command_leaves_the_old_file_or_the_new() {
    for fault in ["signal=KILL", "error=ENOSPC"] {
        let t = sandbox();
        let original = t.read("a.xtk");
        let opens_with = |key: &str| t.sh(&format!("xtink verify -k {key} a.xtk")).status == 0;
        sweep(&t, "xtink protect --parity 9 a.xtk", fault, || {
            t.read("a.xtk")[9] == 9 && opens_with("key")
        });
        t.sh("xtink keygen -o new").ok();
        sweep(&t, "xtink rekey -q -k key --new-key new a.xtk", fault, || opens_with("new"));
        t.edit("a.xtk", |file| _ = file.drain(1000..9000));
        sweep(&t, "xtink repair a.xtk", fault, || t.read("a.xtk") == original);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_repair_in_place_touches_only_bad_pages_however_it_ends() {
    let t = sandbox();
    let original = t.read("a.xtk");
    let damage = |file: &mut Vec<u8>| {
        file[..3 * PAGE].fill(0);
        file.truncate(104 * PAGE);
    };
    for nth in 1..=4 {
        t.edit("a.xtk", damage);
        t.sh(&format!("{STRACE} -e inject=write:signal=KILL:when={nth} xtink repair a.xtk"))
            .fails(137, "");
        let report = t.sh("xtink repair --json a.xtk").ok().json();
        assert!(report["bad_pages"] == 5 - nth && t.read("a.xtk") == original);

        // A sector that can't be written is avoided by writing a new file.
        t.edit("a.xtk", damage);
        t.sh(&format!("{STRACE} -e inject=write:error=EIO:when={nth} xtink repair a.xtk")).ok();
        assert!(t.read("a.xtk") == original);
    }
    t.edit("a.xtk", damage);
    t.sh(&format!("{STRACE} -e inject=fsync:error=EIO xtink repair a.xtk")).fails(1, "can't flush");
}

#[test]
#[ignore = "needs strace"]
fn a_sector_that_cannot_be_read_is_mended() {
    let t = sandbox();
    let original = t.read("a.xtk");
    // A large read fails, and then the read of its first sector alone.
    let failing = format!("{STRACE} -P a.xtk -e inject=pread64:error=EIO:when=4..5 xtink");
    t.sh(&format!("{failing} decrypt -k key a.xtk -o -"))
        .ok()
        .says("xtink repair")
        .prints(pattern(SIZE));
    t.sh(&format!("{failing} repair a.xtk -o -")).ok().says("1 bad page").prints(original);
}
