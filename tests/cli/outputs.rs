//! What an output may replace, and where it may go.

use std::io::Write;
use std::os::unix::fs::MetadataExt;

use crate::sandbox::*;
use crate::terminal;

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
fn two_inputs_of_one_name_do_not_overwrite_each_other() {
    let t = Sandbox::new();
    t.sh("mkdir x y o; echo 1 > x/a; echo 2 > y/a; xtink encrypt -k key -f -o o x/a y/a")
        .fails(1, "output of an earlier file");
    t.sh("xtink decrypt -k key < o/a.xtk").ok().prints("1\n");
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
    let [decrypt, extract] = restores;
    t.sh(&format!("{decrypt} -f")).fails(1, "holds a key");
    t.sh("cmp d/k before; ls -A d").ok().prints("k\n");
    t.sh(&format!("{extract} -f && cmp d/k.old-* before")).ok();
}

#[test]
fn a_key_on_any_line_of_a_file_keeps_it_from_being_replaced() {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o k2; xtink keygen --public -o id 2> /dev/null
          (cat k2; echo my note) > noted; (echo 'old: '; cat id; echo bad line) > mixed
          (seq 400000; cat k2) > long; mkdir p; cp noted p/header")
        .ok();
    for name in ["k2", "id", "noted", "mixed", "long"] {
        let before = t.read(name);
        for writer in WRITERS.into_iter().chain(["xtink keygen -o"]) {
            t.sh(&format!("{writer} {name} -f")).fails(1, "holds a key");
        }
        t.sh(&format!("xtink encrypt -k key < a.xtk >> {name}")).fails(1, "holds a key");
        assert!(t.read(name) == before);
    }
    t.sh("xtink split -f a.xtk -o p").fails(1, "holds a key");
}

#[test]
fn nothing_is_appended_to_an_encrypted_file() {
    let t = Sandbox::with_file();
    t.sh("echo hi > a; cp a.xtk b.xtk; xtink encrypt -k key -a a -o text").ok();
    let before = (t.read("b.xtk"), t.read("text"));
    for line in [
        "xtink encrypt -k key < a >> b.xtk",
        "xtink encrypt -k key < a 1<> b.xtk",
        "xtink encrypt -k key a -o /dev/fd/7 7>> b.xtk",
        "xtink encrypt -k key -a < a >> text",
        "xtink decrypt -k key < a.xtk >> b.xtk",
        "xtink verify -k key --json a.xtk >> b.xtk",
        "xtink keygen >> b.xtk",
        "xtink completions bash >> b.xtk",
    ] {
        t.sh(line).fails(1, "is an encrypted file");
    }
    assert_eq!((t.read("b.xtk"), t.read("text")), before);
    t.sh("xtink encrypt -k key < a.xtk >> a").ok().says("only `xtink recover` will find");
}

#[test]
fn replacing_a_file_never_widens_its_mode() {
    let t = Sandbox::with_file();
    for writer in WRITERS {
        for old in [0o600, 0o640, 0o400, 0o666] {
            t.sh(&format!("rm -f out; {writer} out")).ok();
            let usual = t.mode("out");
            t.sh(&format!("echo old > out; chmod {old:o} out; {writer} out -f")).ok();
            assert_eq!(t.mode("out"), usual & old, "{writer}");
        }
    }
    t.sh("xtink split a.xtk -o p; chmod 600 p/*; xtink split -f a.xtk -o p").ok();
    assert_eq!((t.mode("p/header"), t.mode("p/0000000004.part")), (0o600, 0o600));
}

#[test]
#[ignore = "needs root"]
fn replacing_a_file_keeps_its_owner() {
    let t = Sandbox::with_file();
    t.sh("echo old > a; chown 12:34 a; xtink decrypt -k key -f a.xtk").ok();
    let metadata = t.path("a").metadata().unwrap();
    assert_eq!((metadata.uid(), metadata.gid(), metadata.len()), (12, 34, LEN as u64));
}

#[test]
fn an_empty_stream_never_replaces_a_file_that_is_not_empty() {
    let t = Sandbox::with_file();
    let encrypt = "xtink encrypt -k key -f -o a.xtk";
    let before = t.read("a.xtk");
    for options in ["", "<&-", "/dev/null", "--live", "--from-command true"] {
        t.sh(&format!("false | {encrypt} {options}")).fails(1, "a.xtk is not replaced");
        assert!(t.read("a.xtk") == before);
    }
    t.sh(&format!("echo new | {encrypt} --live; xtink -dc -k key a.xtk")).ok().prints("new\n");

    // An empty file is no stream, and an empty plaintext is no loss.
    t.sh(&format!(": > empty; {encrypt} empty && false | {encrypt}")).ok();
    assert_eq!(t.sh("false | xtink encrypt -k key -o new.xtk").ok().stderr, "");
}

#[test]
fn a_new_file_of_the_same_size_gets_a_later_time_so_that_rsync_copies_it() {
    let t = Sandbox::new();
    t.sh("echo note > a; touch -d @1700000000 a; xtink keygen -o k2").ok();
    for (options, seconds) in [("-k key", 0), ("-k k2", 2), ("-k key", 4), ("-k key -a", 0)] {
        t.sh(&format!("xtink encrypt -f {options} a && stat -c %Y a.xtk"))
            .ok()
            .prints(format!("{}\n", 1_700_000_000 + seconds));
    }
}

#[test]
#[ignore = "needs strace"]
fn a_file_that_is_mounted_gets_the_way_round() {
    let t = Sandbox::with_file();
    t.sh(&format!(
        "echo old > a; {STRACE} -e inject=/^rename:error=EBUSY xtink decrypt -k key -f a.xtk"
    ))
    .fails(1, "-o - > FILE");
    assert_eq!(t.listing(), "a a.xtk key");
}

#[test]
fn binary_plaintext_reaches_a_terminal_only_when_asked_for() {
    let t = Sandbox::with_file();
    t.sh("printf 'caf\\303\\251\\n' | xtink encrypt -k key -o text.xtk").ok();
    for line in ["xtink decrypt -k key < a.xtk", "xtink decrypt -k key --length 40 a.xtk"] {
        let shown = terminal::shown(&t, line, 1);
        assert!(shown.contains("binary data") && !shown.contains('\x01'), "{shown}");
    }
    assert!(terminal::shown(&t, "xtink decrypt -k key --length 9 a.xtk -o -", 0).contains('\x01'));
    assert!(terminal::shown(&t, "xtink decrypt -k key < text.xtk", 0).contains("caf"));
}
