//! `encrypt --live`, and what becomes of children when xtink is stopped.

use std::io::{Read, Write};

use rustix::process::Signal;

use crate::sandbox::*;

const LIVE: &str = "env --default-signal xtink encrypt -k key --segment-size 1K --live -o a.xtk";

/// Starts a recording, and waits until its four full segments are in the file.
fn recording(t: &Sandbox) -> Running {
    let mut child = t.spawn(LIVE);
    child.0.stdin.as_mut().unwrap().write_all(&pattern(LEN)).unwrap();
    wait_until(|| t.path("a.xtk").metadata().is_ok_and(|file| file.len() == (H + 4 * R) as u64));
    child
}

#[test]
fn after_sigkill_all_but_the_tail_is_recovered() {
    let t = Sandbox::new();
    drop(recording(&t));
    t.sh("xtink decrypt -k key a.xtk").fails(4, "truncated");
    t.sh("xtink recover -k key a.xtk -o -").fails(4, "truncated").prints(pattern(4 * S));
}

#[test]
fn after_a_signal_it_reads_on_until_the_producer_has_finished() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let t = Sandbox::new();
        let mut child = recording(&t);
        child.signal(signal);
        child.0.stdin.take().unwrap().write_all(b"the index").unwrap();
        assert!(child.wait().success());
        t.sh("xtink decrypt -k key < a.xtk")
            .ok()
            .prints([&pattern(LEN)[..], b"the index"].concat());
    }
}

#[test]
fn a_producer_that_never_closes_is_cut_off_by_time_or_by_a_second_signal() {
    for is_repeated in [true, false] {
        let t = Sandbox::new();
        let mut child = recording(&t);
        child.signal(Signal::INT);
        wait_until(|| {
            let has_ended = child.0.try_wait().unwrap().is_some();
            (is_repeated && !has_ended).then(|| child.signal(Signal::TERM));
            has_ended
        });
        let mut stderr = String::new();
        child.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert!(child.wait().success() && stderr.contains("sealed before"), "{stderr}");
        t.sh("xtink decrypt -k key < a.xtk").ok().prints(pattern(LEN));
    }
}

#[test]
fn a_command_is_told_to_stop_and_may_then_fail() {
    let t = Sandbox::new();
    t.write(
        "record",
        "trap 'echo index; exit 255' TERM; echo film; : > ready; while :; do sleep 1; done",
    );
    let mut child = t.spawn(&format!("{LIVE} --from-command sh record"));
    wait_until(|| t.path("ready").exists() && t.path("a.xtk").exists());
    child.signal(Signal::TERM);
    assert!(child.wait().success());
    t.sh("xtink decrypt -k key < a.xtk").ok().prints("film\nindex\n");

    t.sh(&format!("{LIVE} -f --from-command -- sh -c 'seq 1000; exit 1'"))
        .fails(1, "xtink recover");
    t.sh("xtink verify -k key a.xtk").fails(4, "truncated");
}

#[test]
fn it_keeps_the_rules_on_outputs() {
    let t = Sandbox::with_file();
    t.sh(LIVE).fails(1, "already exists");
    t.sh("xtink encrypt -k key --live -f -o key").fails(1, "same file as an input");
    t.sh("xtink encrypt -k key --live a.xtk key").fails(2, "one input");
    t.sh("echo hi | xtink encrypt -k key --live -a --parity 5 | xtink decrypt -k key")
        .ok()
        .prints("hi\n");
}

#[test]
fn no_command_or_player_outlives_sigterm() {
    let t = Sandbox::with_file();
    // It ignores SIGTERM, and so does the child that it doesn't pass signals on to.
    t.write(
        "stubborn",
        "#!/bin/sh\ntrap '' TERM; sleep 600 & echo $$ $! > pids.new; mv pids.new pids; wait",
    );
    for line in ["encrypt -o out --from-command ./stubborn", "play a.xtk --player ./stubborn"] {
        t.sh("chmod +x stubborn; rm -f pids").ok();
        let mut child = t.spawn(&format!("env --default-signal xtink {line} -k key"));
        wait_until(|| t.path("pids").exists());
        child.signal(Signal::TERM);
        assert!(!child.wait().success());
        let is_running =
            |pid| std::fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|c| !c.is_empty());
        let pids = String::from_utf8(t.read("pids")).unwrap();
        wait_until(|| !pids.split_whitespace().any(is_running));
    }
}
