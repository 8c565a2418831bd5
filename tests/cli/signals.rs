//! What a signal leaves behind. Some tests send one at every system call that changes a file.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use crate::sandbox::*;
use crate::terminal;

/// Every call that can create, write, flush, rename or remove something.
const CHANGING: &str = "/^(open|creat|write|pwrite|copy_file|f?truncate|f?sync|link|unlink|rename\
                        |mkdir|rmdir|fchmod|fchown|f(set|remove)xattr|utimens)";

/// Interrupts `line` at each such call in turn, after `prepare`. Then `read` must print what it did
/// before the run, or what it does after a whole one.
fn sweep(prepare: &str, line: &str, read: &str) {
    let t = Sandbox::with_file();
    t.write("a", pattern(LEN));
    t.sh("xtink keygen -o k2; xtink split a.xtk -o parts; echo old | xtink encrypt -k key -o old.xtk").ok();
    let fresh = || t.sh(&format!("rm -rf w; mkdir w; cd w; {prepare}")).ok();
    let state = || t.sh(&format!("cd w; {read}")).stdout;
    let traced = |options: &str| t.sh(&format!("cd w; strace -qq -o ../log {options} {line}"));

    fresh();
    let old = state();
    traced(&format!("-e 'trace={CHANGING}'")).ok();
    let new = state();
    assert_ne!(old, new);
    let mut counts = BTreeMap::<String, u32>::new();
    for call in String::from_utf8_lossy(&t.read("log")).lines().filter_map(|l| l.split_once('(')) {
        *counts.entry(call.0.into()).or_default() += 1;
    }
    assert!(counts.contains_key("fsync"), "{counts:?}");

    for (call, nth) in
        counts.iter().flat_map(|(call, &count)| (1..=count).map(move |nth| (call, nth)))
    {
        for signal in ["TERM", "KILL"] {
            fresh();
            let status = traced(&format!("-e inject={call}:signal={signal}:when={nth}")).status;
            let found = state();
            let place = format!("{line}: SIG{signal} at {call} {nth}, status {status}");
            assert!(found == new || found == old && status != 0, "{place}");
            let litter = t.sh("find w -name '.xtink-*'").ok();
            assert!(signal == "KILL" || litter.stdout.is_empty(), "{place}: {}", litter.text());
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn encrypt_leaves_the_old_file_or_the_new() {
    sweep(
        "cp ../old.xtk out",
        "xtink encrypt -k ../key -f ../a -o out",
        "xtink -d -i ../key < out",
    );
}

#[test]
#[ignore = "needs strace"]
fn decrypt_and_join_leave_the_old_file_or_the_new() {
    sweep("echo old > out", "xtink decrypt -k ../key -f ../a.xtk -o out", "cat out");
    sweep("echo old > out", "xtink join -k ../key -f ../parts -o out", "cat out");
}

#[test]
#[ignore = "needs strace"]
fn rekey_leaves_the_old_keys_or_the_new() {
    let read = "xtink -dc -i ../key out; echo; xtink -dc -i ../k2 out";
    for new_keys in ["--new-key ../k2", "--new-key ../k2 --new-key ../key"] {
        sweep("cp ../a.xtk out", &format!("xtink rekey -k ../key {new_keys} out"), read);
    }
}

#[test]
#[ignore = "needs strace"]
fn split_leaves_the_old_set_or_the_new() {
    let line = "xtink split -f ../a.xtk -o p --part-size 3K";
    // SIGKILL may leave the folder with no header. The old set is then in the hidden folder, or is
    // on its way there.
    let read = "cat p/notes; old=p/.xtink-*/replaced
        if [ -e p/header ]; then cat p/header p/*.part
        else cat $old/header; cat $old/*.part || cat p/*.part; fi";
    sweep("xtink split ../old.xtk -o p; echo mine > p/notes", line, read);
    sweep(":", line, read);
}

#[test]
fn a_signal_leaves_nothing() {
    let t = Sandbox::new();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        // A test run in the background or under nohup would pass on ignored signals.
        let (mut child, _) = half_way(&t, "env --default-signal");
        assert_eq!(t.listing(), "key", "there is no name even while it is written");
        child.signal(signal);
        assert_eq!(child.wait().signal(), Some(signal.as_raw()));
        assert_eq!(t.listing(), "key");
    }
}

#[test]
fn a_terminal_is_told_when_piped_data_is_thrown_away() {
    let t = Sandbox::new();
    let recorder = "{ head -c 3000000 /dev/zero; echo recording >&2; sleep 60; }";
    let mut session =
        terminal::start(&t, &format!("{recorder} | xtink encrypt -k key -o film.xtk"));
    session.exp_string("recording").unwrap();
    session.send_control('c').unwrap();
    assert!(terminal::finish(session, 130).contains("--live keeps"));
    assert_eq!(t.listing(), "key");
}
