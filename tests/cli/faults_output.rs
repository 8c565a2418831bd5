//! docs/failures.md, "Outputs".

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use crate::sandbox::*;

/// Each command that writes a file, reading `a.xtk` and waiting for the output's name.
pub const WRITERS: [&str; 7] = [
    "xtink encrypt -k key a.xtk -o",
    "xtink encrypt -k key --from-command cat a.xtk -o",
    "xtink decrypt -k key a.xtk -o",
    "xtink decrypt -k key --offset 1 a.xtk -o",
    "xtink join -k key a.xtk -o",
    "xtink recover -k key a.xtk -o",
    "xtink inspect a.xtk --save-header",
];

#[test]
fn an_output_is_never_an_input_by_any_name() {
    let t = Sandbox::with_file();
    let before = (t.read("a.xtk"), t.read("key"));
    t.sh("ln a.xtk hard; ln -s a.xtk soft; ln key hard-key; echo pw > pw").ok();
    let refused = |script: &str| _ = t.sh(script).fails(1, "same file as an input");
    for writer in WRITERS {
        for output in ["a.xtk", "./a.xtk", "hard", "soft", "- >> a.xtk", "/dev/fd/7 7>> a.xtk"] {
            refused(&format!("{writer} {output} --force"));
        }
        if writer.contains("-k") {
            refused(&format!("{writer} hard-key --force"));
            refused(&format!("{writer} pw --force --passphrase-file pw"));
        }
    }
    refused("xtink encrypt -k key -f -o a.xtk < a.xtk");
    refused("xtink decrypt -k key < a.xtk >> hard");
    refused("xtink verify -k key a.xtk >> a.xtk");
    refused("echo a > a; xtink encrypt -k key -f a a.xtk");
    refused("mkdir p; ln a.xtk p/header; xtink split -f a.xtk -o p");
    assert_eq!((t.read("a.xtk"), t.read("key")), before);
    assert_eq!(t.read("pw"), b"pw\n");
}

#[test]
fn an_existing_output_is_replaced_only_by_force() {
    let t = Sandbox::with_file();
    t.sh("ln -s nowhere dangling").ok();
    for writer in WRITERS {
        t.write("out", "old");
        t.sh(&format!("{writer} out")).fails(1, "out: already exists").says("--force");
        t.sh(&format!("{writer} dangling")).fails(1, "already exists");
        assert_eq!(t.read("out"), b"old");
        t.sh(&format!("{writer} out --force")).ok();
        assert_ne!(t.read("out"), b"old");
    }
    assert_eq!(t.listing(), "a.xtk dangling key out");
}

#[test]
fn force_never_replaces_a_key_even_one_that_is_not_in_use() {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o other && xtink keygen --public -o identity").ok();
    for writer in WRITERS {
        t.sh(&format!("{writer} other --force")).fails(1, "holds a key");
        t.sh(&format!("{writer} identity --force")).fails(1, "holds a key");
    }
}

#[test]
fn a_header_backup_never_replaces_an_encrypted_file() {
    let t = Sandbox::with_file();
    let file = t.read("a.xtk");
    t.sh("xtink inspect --save-header h a.xtk && xtink inspect -f --save-header h a.xtk").ok();
    t.sh("xtink inspect -f --save-header a.xtk h").fails(1, "a.xtk: is an encrypted file");
    assert_eq!(t.read("a.xtk"), file);
}

#[test]
fn two_inputs_of_one_name_do_not_overwrite_each_other() {
    let t = Sandbox::new();
    t.sh("mkdir x y o; echo 1 > x/a; echo 2 > y/a; xtink encrypt -k key -f -o o x/a y/a")
        .fails(1, "output of an earlier file");
    t.sh("xtink decrypt -k key < o/a.xtk").ok().prints("1\n");
}

/// Starts a decryption to `out` from a pipe, and feeds it until it must have written something.
pub fn half_way(t: &Sandbox, prefix: &str) -> (Running, Vec<u8>) {
    let mut file = t.sh("head -c 4000000 /dev/zero | xtink encrypt -k key").ok().stdout;
    let rest = file.split_off(3_000_000);
    let mut child = t.spawn(&format!("{prefix} xtink decrypt -k key -o out"));
    child.0.stdin.as_mut().unwrap().write_all(&file).unwrap();
    (child, rest)
}

#[test]
fn an_output_that_appears_meanwhile_is_not_replaced() {
    let t = Sandbox::new();
    let (mut child, rest) = half_way(&t, "");
    t.write("out", "theirs");
    child.0.stdin.take().unwrap().write_all(&rest).unwrap();
    assert_eq!(child.wait().code(), Some(1));
    assert_eq!((t.read("out"), t.listing()), (b"theirs".to_vec(), "key out".into()));
}

#[test]
fn force_keeps_the_old_output_until_the_new_one_is_whole() {
    let t = Sandbox::with_file();
    t.write("a", "old");
    t.sh("xtink keygen | xtink decrypt -k - -f a.xtk").fails(3, "wrong key");
    t.edit("a.xtk", |file| *file.last_mut().unwrap() ^= 1);
    t.sh("xtink decrypt -k key -f a.xtk").fails(4, "segment 4");
    t.sh("xtink join -k key -f a.xtk -o a").fails(4, "missing");
    assert_eq!((t.read("a"), t.listing()), (b"old".to_vec(), "a a.xtk key".into()));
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
fn a_closed_pipe_ends_it_quietly_by_sigpipe() {
    let t = Sandbox::with_file();
    for line in
        ["encrypt -k key /dev/zero -o -", "decrypt -k key a.xtk -o -", "inspect a.xtk", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(t.shell(&format!("exec xtink {line}")).stdout(writer));
        assert_eq!(run.fails(128 + Signal::PIPE.as_raw(), "").stderr, "");
    }
}

#[test]
fn a_full_or_unwritable_stdout_is_an_error() {
    let t = Sandbox::with_file();
    let others = [
        "keygen",
        "inspect a.xtk",
        "verify -k key a.xtk",
        "completions bash",
        "--help",
        "--version",
    ];
    let lines = WRITERS.map(|writer| format!("{writer} -")).into_iter();
    for line in lines.chain(others.map(|other| format!("xtink {other}"))) {
        t.sh(&format!("{line} > /dev/full")).fails(1, "stdout: can't write: No space left");
        t.sh(&format!("{line} 1< /dev/null")).fails(1, "stdout: can't write");
    }
    t.sh("xtink decrypt -k key missing.xtk 2> /dev/full").fails(1, "");
}

#[test]
fn fifos_devices_and_descriptors_are_written_directly() {
    let t = Sandbox::with_file();
    let decrypt = "xtink decrypt -k key -f a.xtk -o";
    t.sh(&format!("mkfifo fifo; cat fifo & {decrypt} fifo && wait")).ok().prints(pattern(LEN));
    assert!(fs::metadata(t.path("fifo")).unwrap().file_type().is_fifo());
    t.sh(&format!("ln -s /dev/null null; {decrypt} null && test -L null")).ok();
    t.sh(&format!("{decrypt} /dev/stdout")).ok().prints(pattern(LEN));

    let framed = [b"before\n", &pattern(LEN)[..], b"after\n"].concat();
    t.sh("ln -s /dev/stdout link").ok();
    for name in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"] {
        t.sh(&format!("{{ echo before; {decrypt} {name}; echo after; }} > out")).ok();
        assert_eq!(t.read("out"), framed, "{name}");
    }
    t.sh(&format!("{{ echo before >&7; {decrypt} /dev/fd/7; }} 7> out")).ok();
    assert_eq!(t.read("out"), framed[..7 + LEN]);
}

#[test]
fn folders_are_refused() {
    let t = Sandbox::with_file();
    t.sh("mkdir d").ok();
    t.sh("xtink verify -k key d").fails(1, "d: is a folder").says("xtink join d");
    t.sh("xtink encrypt -k key < d").fails(1, "is a folder");
    t.sh("xtink decrypt -k key a.xtk -o missing/").fails(1, "missing/");
    t.sh("xtink decrypt -k key a.xtk -o missing/a").fails(1, "can't create: No such file");
    t.sh("xtink decrypt -k key -f -o d < a.xtk").fails(1, "is a folder");
    assert_eq!(t.listing(), "a.xtk d key");
}

#[test]
fn an_empty_plaintext_is_a_real_file() {
    let t = Sandbox::new();
    t.sh("xtink encrypt -k key -o e.xtk && xtink decrypt -k key e.xtk && xtink join -k key e.xtk -o j \
          && xtink recover -k key e.xtk -o r")
        .ok();
    assert_eq!([t.read("e"), t.read("j"), t.read("r")], [b""; 3]);
}

#[test]
fn a_failure_does_not_wait_for_a_silent_pipe() {
    let t = Sandbox::new();
    let (mut child, _) = half_way(&t, "");
    _ = child.0.stdin.as_mut().unwrap().write_all(&[1; 65536 + 40]);
    assert_eq!(child.wait().code(), Some(4));
    let mut message = String::new();
    child.0.stderr.take().unwrap().read_to_string(&mut message).unwrap();
    assert!(message.contains("segment 45"), "{message}");
}

#[test]
fn a_key_is_replaced_by_the_same_bytes_and_by_nothing_else() {
    let t = Sandbox::new();
    t.sh("mkdir d; (seq 30000; xtink keygen) > d/k; cp d/k before").ok();
    t.sh("xtink encrypt -k key d; xtink encrypt -k key d/k -o k.xtk").ok();
    let restores = ["xtink decrypt -k key k.xtk -o d/k", "xtink extract -k key d.tar.xtk"];
    for restore in restores {
        t.sh(restore).fails(1, "already exists");
        t.sh(&format!("{restore} -f && cmp d/k before")).ok();
    }
    t.sh("(seq 30000; xtink keygen) > d/k; cp d/k before").ok();
    for restore in restores {
        t.sh(&format!("{restore} -f")).fails(1, "holds a key");
        t.sh("cmp d/k before; ls -A d").ok().prints("k\n");
    }
}

#[test]
fn rm_removes_every_name_of_a_file_with_hard_links() {
    let t = Sandbox::new();
    t.sh("mkdir d; echo hi > d/0; for i in $(seq 99); do ln d/0 d/$i; done").ok();
    t.sh("ulimit -n 64; xtink encrypt -k key --rm --recursive d").ok();
    t.sh("ls d | grep -c xtk; ls d | wc -l").ok().prints("100\n100\n");
}
