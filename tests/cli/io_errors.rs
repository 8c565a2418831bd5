//! Flushes, and system calls that fail or are missing. Most of the faults are injected by strace.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::paused::Paused;
use crate::sandbox::*;

/// On x86-64 the binary opens an unnamed file with `open`, and everything else with `openat`.
const NO_UNNAMED_FILES: &str = "-e inject=open:error=EOPNOTSUPP";

#[test]
#[ignore = "needs strace"]
fn the_file_and_its_folder_are_flushed_before_success() {
    let t = Sandbox::with_file();
    let calls = |line: &str| {
        let trace =
            t.sh(&format!("rm -rf out; strace -qq -y -e trace=fsync,linkat {line}")).ok().stderr;
        let folder = format!("<{}>", t.path("").canonicalize().unwrap().display());
        let kind = |call: &str| match call {
            _ if call.starts_with("linkat") => Some("link"),
            _ if call.starts_with("fsync") => {
                Some(if call.contains(&folder) { "folder" } else { "file" })
            }
            _ => None,
        };
        trace.lines().filter_map(kind).collect::<Vec<_>>().join(" ")
    };
    for writer in WRITERS.into_iter().chain(["xtink keygen -o"]) {
        assert_eq!(calls(&format!("{writer} out")), "file link folder file", "{writer}");
        assert_eq!(calls(&format!("{writer} out --no-sync")), "link");
    }
    assert_eq!(calls("xtink encrypt -k key < a.xtk > out"), "file");
    assert!(calls("xtink split a.xtk -o out").ends_with("folder"));
}

#[test]
#[ignore = "needs strace"]
fn a_full_disk_or_a_failed_flush_leaves_nothing() {
    let t = Sandbox::with_file();
    for writer in WRITERS.into_iter().chain(["xtink keygen -o"]) {
        for (fault, message) in [
            ("fsync:error=EIO:when=1", "can't flush to disk: Input/output error"),
            ("fsync:error=ENOSPC:when=2", "can't flush to disk: No space left"),
            ("fsync:error=EDQUOT:when=3", "can't flush to disk"),
            ("linkat:error=ENOSPC", "can't create: No space left"),
        ] {
            t.sh(&format!("{STRACE} -e inject={fault} {writer} out"))
                .fails(1, message)
                .says("xtink: out");
            assert_eq!(t.listing(), "a.xtk key", "{writer} {fault}");
        }
    }
    // Five parts, the header, the new folder and the one that holds it.
    for nth in 1..=8 {
        t.sh(&format!("{STRACE} -e inject=fsync:error=EIO:when={nth} xtink split a.xtk -o out"))
            .fails(1, "can't flush to disk");
    }
    t.sh(&format!("{STRACE} -e inject=writev:error=ENOSPC xtink decrypt -k key a.xtk"))
        .fails(1, "a: can't write: No space left");
    t.sh(&format!("{STRACE} -e inject=readv:error=EIO:when=2 xtink encrypt -k key a.xtk"))
        .fails(1, "a.xtk: can't read: Input/output error");
    assert_eq!(t.listing(), "a.xtk key");
}

#[test]
#[ignore = "needs strace"]
fn interrupted_calls_change_nothing() {
    let t = Sandbox::with_file();
    let strace = format!("{STRACE} -e inject=readv,writev,fsync:error=EINTR:when=1+2");
    t.sh(&format!(
        "{strace} xtink decrypt -k key a.xtk && {strace} xtink encrypt -k key a -o b.xtk"
    ))
    .ok();
    t.sh("xtink decrypt -k key < b.xtk").ok().prints(pattern(LEN));
}

#[test]
#[ignore = "needs strace"]
fn simple_file_systems_work_by_the_fallback() {
    let t = Sandbox::with_file();
    let no_rename = "-e inject=renameat2:error=EINVAL";
    for lacks in ["", no_rename, &format!("{no_rename} -e inject=link,linkat:error=EPERM")] {
        let decrypt = format!("{STRACE} {NO_UNNAMED_FILES} {lacks} xtink decrypt -k key");
        t.sh(&format!("rm -f a; {decrypt} a.xtk && {decrypt} -f a.xtk")).ok();
        assert_eq!((t.read("a"), t.mode("a")), (pattern(LEN), 0o600));
        t.sh(&format!("head -c 3000 a.xtk | {decrypt} -o cut")).fails(4, "truncated");
        assert_eq!(t.listing(), "a a.xtk key");

        let race = Sandbox::new();
        let (mut child, rest) = half_way(&race, &format!("{STRACE} {NO_UNNAMED_FILES} {lacks}"));
        race.write("out", "theirs");
        child.0.stdin.take().unwrap().write_all(&rest).unwrap();
        assert_eq!(child.wait().code(), Some(1));
        assert_eq!((race.read("out"), race.listing()), (b"theirs".to_vec(), "key out".into()));
    }
}

#[test]
#[ignore = "needs strace"]
fn the_fallback_file_is_private_and_goes_on_every_signal() {
    let t = Sandbox::new();
    let traced = |child: &Running| {
        let children =
            std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", child.0.id()));
        Pid::from_raw(children.unwrap().trim().parse().unwrap()).unwrap()
    };
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::USR1] {
        let (mut child, _) =
            half_way(&t, &format!("{STRACE} {NO_UNNAMED_FILES} env --default-signal"));
        assert_eq!(t.mode(t.listing().strip_suffix(" key").unwrap()), 0o600);
        kill_process(traced(&child), signal).unwrap();
        assert_eq!(child.wait().signal(), Some(signal.as_raw()));
        assert_eq!(t.listing(), "key");
    }

    // A signal that the parent ignores stays ignored.
    let (mut child, rest) = half_way(&t, &format!("{STRACE} {NO_UNNAMED_FILES} nohup"));
    kill_process(traced(&child), Signal::HUP).unwrap();
    child.0.stdin.take().unwrap().write_all(&rest).unwrap();
    assert!(child.wait().success());
}

/// Runs `line` after `prepare`, in the folder `w`. The first close that follows a write to a file
/// whose path has `part` in it fails, as on a mount that sends a file only then.
fn with_failing_close(t: &Sandbox, prepare: &str, line: &str, part: &str) -> Run {
    let run = |options: &str| {
        t.sh(&format!(
            "rm -rf w .state; mkdir w; cd w; {prepare}; strace -qq -o ../log {options} {line}"
        ))
    };
    run("-y -e trace=close,write,writev").ok();
    let (log, mut closes, mut written) = (String::from_utf8(t.read("log")).unwrap(), 0, None);
    for call in log.lines() {
        let path = call.split(['<', '>']).nth(1).filter(|path| path.contains(part));
        if !call.starts_with("close") {
            written = written.or(path);
            continue;
        }
        closes += 1;
        if written.is_some() && path == written {
            return run(&format!("-e inject=close:error=EDQUOT:when={closes}"));
        }
    }
    panic!("{line} closes no {part}: {log}");
}

#[test]
#[ignore = "needs strace"]
fn a_failed_close_replaces_and_removes_nothing() {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o k2; xtink encrypt -k key < a.xtk > b.xtk; mkdir d").ok();
    t.sh("for i in $(seq 20); do echo $i > d/$i; done").ok();
    let prepare = "cp -r ../a.xtk ../key ../k2 ../d .; echo old > out";
    let others = [
        ("encrypt -k key --rm a.xtk -f -o out", "/w/#"),
        ("encrypt -k key --rm a.xtk -f -o out -j 1 --parity 5", "/w/#"),
        ("decrypt -k key --rm a.xtk -f -o out", "/w/#"),
        ("keygen --no-sync -f -o out", "/w/#"),
        ("rekey -k key --new-key k2 --new-key key a.xtk", "/w/#"),
        ("rekey -k key --new-key k2 a.xtk", "/w/a.xtk"),
        ("protect a.xtk", "/w/#"),
        ("split a.xtk -o p", ".part"),
    ];
    let writers = WRITERS.map(|writer| (format!("{writer} out -f"), "/w/#"));
    let others = others.map(|(line, part)| (format!("xtink {line}"), part));
    for (line, part) in writers.into_iter().chain(others) {
        with_failing_close(&t, prepare, &line, part).fails(1, "quota exceeded");
        t.sh("cmp a.xtk w/a.xtk; ls -A w; cat w/out").ok().prints("a.xtk\nd\nk2\nkey\nout\nold\n");
    }

    let tree = "xtink encrypt -j 1 -k key --rm --recursive d -o v";
    with_failing_close(&t, prepare, tree, "/w/v/#").fails(1, "19 files done, 0 skipped, 1 failed");
    t.sh("ls w/d; test ! -e w/v/1.xtk").ok().prints("1\n");
}

#[test]
#[ignore = "needs strace"]
fn a_failed_close_of_an_output_that_is_written_directly_is_an_error() {
    let t = Sandbox::with_file();
    for (line, part) in [
        ("xtink decrypt -k ../key ../a.xtk -o - > out", "/w/out"),
        ("xtink decrypt -k ../key ../a.xtk -o /dev/fd/7 7> out", "/w/out"),
        ("xtink encrypt -j 1 -k ../key --live -o out < ../a.xtk", "/w/"),
        ("xtink encrypt -j 1 -k ../key --live --no-sync -o out < ../a.xtk", "/w/"),
    ] {
        with_failing_close(&t, ":", line, part).fails(1, "quota exceeded");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_shared_flush_is_not_trusted_on_a_disk_that_has_gone_read_only() {
    let t = Sandbox::new();
    t.sh("mkdir d; for i in $(seq 20); do echo $i > d/$i; done").ok();
    let read_only = format!("{STRACE} -e inject=fsync,fdatasync:error=EROFS");
    t.sh(&format!("{read_only} xtink encrypt -j 1 -k key --rm d/*")).fails(1, "can't flush");
    t.sh("ls d | grep -vc xtk").ok().prints("20\n");
}

#[test]
#[ignore = "needs strace"]
fn a_mount_that_answers_link_with_an_io_error_works() {
    let t = Sandbox::with_file();
    let lacks = "-e inject=renameat2:error=EINVAL -e inject=/^link:error=EIO";
    let decrypt = format!("{STRACE} {NO_UNNAMED_FILES} {lacks} xtink decrypt -k key a.xtk");
    t.sh(&decrypt).ok();
    assert_eq!((t.read("a"), t.listing()), (pattern(LEN), "a a.xtk key".into()));
}

#[test]
fn a_file_size_limit_leaves_nothing() {
    let t = Sandbox::with_file();
    for writer in WRITERS.into_iter().chain(["xtink keygen -o", "xtink split a.xtk -o"]) {
        t.sh(&format!("ulimit -f 0; {writer} out"))
            .fails(1, "can't write: File too large")
            .says("xtink: out");
        assert_eq!(t.listing(), "a.xtk key");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_rename_that_removes_its_target_and_fails_keeps_the_copy_and_names_it() {
    for line in ["xtink rekey -k key --new-key key --new-key k2 a.xtk", "xtink encrypt -k key -f a"]
    {
        let t = Sandbox::with_file();
        t.write("a", pattern(LEN));
        t.sh("xtink keygen -o k2").ok();
        let paused = Paused::at(&t, "/^rename:error=EACCES", line);
        assert!(!paused.has_open(&t.path("a.xtk")), "some shares can't replace an open file");
        t.sh("rm a.xtk").ok();
        let (status, stderr) = paused.resume();
        let kept = t.listing().split(' ').next().unwrap().to_owned();
        assert!(status == 1 && kept.starts_with(".xtink-") && stderr.contains(&kept), "{stderr}");
        t.sh(&format!("xtink decrypt -k key < {kept}")).ok().prints(pattern(LEN));
    }
}

#[test]
#[ignore = "needs strace"]
fn a_share_that_lacks_a_flush_a_lock_a_mode_or_a_link_still_works() {
    let faults = ["EOPNOTSUPP", "ENOSYS", "EINVAL"]
        .map(|error| format!("fsync,syncfs,flock,fchmod,fchown,linkat,renameat2:error={error}"));
    let others = ["linkat,fchmod:error=EPERM".into(), "flock:error=ENOLCK".into()];
    for fault in faults.into_iter().chain(others) {
        let t = Sandbox::with_file();
        let on_share = |line: &str| _ = t.sh(&format!("{STRACE} -e inject={fault} {line}")).ok();
        t.sh("xtink keygen -o k2; chmod 640 a.xtk; mkdir d; for i in $(seq 20); do echo $i > d/$i; done").ok();
        for writer in WRITERS {
            t.sh("rm -f out").ok();
            on_share(&format!("{writer} out"));
            on_share(&format!("{writer} out -f"));
        }
        on_share("xtink rekey -k key --new-key k2 a.xtk");
        on_share("xtink rekey -k k2 --new-key k2 --new-key key a.xtk");
        on_share("xtink split a.xtk -o p");
        on_share("xtink split a.xtk -o p -f");
        on_share("xtink join -k key p -o out -f");
        on_share("xtink encrypt -k key --live -o live.xtk < out");
        on_share("xtink encrypt -k key --recursive d -o mirror");
        on_share("xtink decrypt -k key --recursive mirror -o back");
        t.sh("diff -r d back && xtink decrypt -k key < live.xtk").ok().prints(pattern(LEN));
        t.sh("find . -name '.xtink-*'").ok().prints("");
    }
}
