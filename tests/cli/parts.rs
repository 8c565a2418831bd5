//! `split`, `decrypt --header`, `join` and `recover`.

use std::io::Write;

use serde_json::json;

use crate::sandbox::*;

fn split() -> Sandbox {
    let t = Sandbox::with_file();
    t.sh("xtink split a.xtk -o p").ok();
    t
}

#[test]
fn parts_are_the_file_cut_at_records() {
    let t = split();
    t.sh("cat p/header p/*.part").ok().prints(t.read("a.xtk"));
    t.sh("cat a.xtk | xtink split - -o q --part-size 3K && ls q")
        .ok()
        .prints("0000000000.part\n0000000002.part\n0000000004.part\nheader\n");
    t.sh("xtink split a.xtk -o p").fails(1, "already exists");
    t.sh("echo > p/mine; xtink split a.xtk -o p --force --part-size 15E && ls p")
        .ok()
        .prints("0000000000.part\nheader\nmine\n");
    let file = t.read("a.xtk");

    t.edit("a.xtk", |file| file.truncate(H + 2 * R));
    t.sh("xtink split a.xtk -o cut").fails(4, "truncated");
    t.sh("xtink split a.xtk -o q --force").fails(4, "truncated");
    t.sh("cat q/header q/*.part; ls -A q | sed 1,4d").ok().prints(file);
    assert_eq!(t.listing(), "a.xtk key p q");
}

#[test]
fn parts_decrypt_alone_in_the_order_given() {
    let (t, p) = (split(), pattern(LEN));
    t.sh("xtink decrypt -k key --header p/header p/*4.part p/*1.part")
        .ok()
        .prints([&p[4 * S..], &p[S..2 * S]].concat());
    t.edit("p/0000000001.part", |part| part[0] ^= 1);
    t.sh("xtink decrypt -k key --header p/header p/*.part -o out").fails(4, "0000000001.part");
    assert_eq!(t.listing(), "a.xtk key p");
}

#[test]
fn join_takes_any_names_any_order_and_duplicates() {
    let t = split();
    t.sh(
        "mv p/header p/z; mv p/*0.part last; cp p/*3.part p/again; xtink join -k key p last -o out",
    )
    .ok();
    assert_eq!((t.read("out"), t.mode("out")), (pattern(LEN), 0o600));
    t.sh("cat last | xtink join -k key - p -o -").ok().prints(pattern(LEN));
    t.sh("xtink join -k key p last -f -o p/again").fails(1, "same file as an input");
}

#[test]
fn join_names_exactly_what_is_missing_or_foreign() {
    let t = split();
    t.sh("echo x | xtink encrypt -k key | xtink split - -o q; xtink join -k key p q/*.part -o out")
        .fails(4, "q/0000000000.part: is not a part of this file");
    t.sh("rm p/*[023].part; xtink join -k key p -o -")
        .fails(4, "missing segments: 0, 2-3\n")
        .prints("");
    t.sh("rm p/*4.part; xtink join -k key p -o out")
        .fails(4, "missing segments: 0, from 2 to the end\n");
    t.sh("rm p/header; xtink join -k key p -o out").fails(4, "no header");
    assert_eq!(t.listing(), "a.xtk key p q");
}

#[test]
fn recover_keeps_its_output_and_lists_the_gaps() {
    let (t, mut expected) = (Sandbox::with_file(), pattern(LEN));
    t.sh("cp a.xtk b.xtk; xtink recover -k key a.xtk -o -").ok().prints(&expected);
    t.edit("a.xtk", |file| _ = file.drain(H + R + 9..H + R + 99));
    t.edit("b.xtk", |file| file.truncate(H + 3 * R));
    t.sh("xtink recover -k key b.xtk a.xtk -o -").ok().prints(&expected);
    t.sh("xtink recover -k key b.xtk -o -").fails(4, "truncated").prints(&expected[..3 * S]);

    expected[S..2 * S].fill(0);
    t.sh("cat a.xtk | xtink recover -k key - -o -")
        .fails(4, "segment 1 (bytes 1024-2047)")
        .prints(&expected);
    let gap = json!({ "first_segment": 1, "last_segment": 1, "offset": 1024, "length": 1024 });
    assert_eq!(
        t.sh("xtink recover -k key --json a.xtk -o out").fails(4, "incomplete").json(),
        json!({ "file": "a.xtk", "ok": false, "truncated": false, "damaged": [gap] })
    );
    assert_eq!((t.read("out"), t.mode("out")), (expected, 0o600));
}

#[test]
fn recover_gets_past_a_damaged_header_or_takes_a_backup() {
    let t = Sandbox::with_file();
    t.sh("xtink inspect --save-header h a.xtk").ok();
    t.edit("a.xtk", |file| file[H - 40..H].fill(0));
    t.sh("xtink recover -k key a.xtk -o -").ok().prints(pattern(LEN));
    t.edit("a.xtk", |file| file[70] ^= 1);
    t.sh("xtink recover -k key a.xtk -o out").fails(4, "the header is damaged");
    t.edit("a.xtk", |file| file[..H].fill(0));
    t.sh("xtink recover -k key a.xtk -o out").fails(4, "--header");
    t.sh("xtink recover -k key a.xtk h -o -").ok().prints(pattern(LEN));
    t.sh("xtink recover -k key --header h a.xtk -o -").ok().prints(pattern(LEN));

    t.sh("echo old > out; xtink recover -k key h -f -o out").fails(4, "no authentic segment");
    assert_eq!(t.read("out"), b"old\n");
}

#[test]
fn a_split_that_is_interrupted_leaves_nothing() {
    let t = Sandbox::with_file();
    let mut child = t.spawn("xtink split - -o p");
    child.0.stdin.as_mut().unwrap().write_all(&t.read("a.xtk")[..H + 3 * R]).unwrap();
    wait_until(|| t.sh("ls .xtink-*/*2.part").status == 0);
    child.signal(rustix::process::Signal::TERM);
    assert!(!child.wait().success());
    assert_eq!(t.listing(), "a.xtk key");
}

#[test]
fn recover_does_not_pass_over_a_second_file_in_silence() {
    let t = Sandbox::with_file();
    t.sh("xtink encrypt -k key -o b.xtk key; xtink recover -q -k key a.xtk b.xtk -o out")
        .fails(4, "b.xtk: is another xtink file");
    assert_eq!(t.read("out"), pattern(LEN));
}

#[test]
fn a_stray_file_that_sorts_first_is_the_one_named() {
    let t = split();
    t.sh("xtink encrypt -k key -o p/a.xtk key").ok();
    let message = t.sh("xtink join -k key p -o out").fails(4, "p/a.xtk: is not a part").stderr;
    assert!(!message.contains(".part"), "{message}");
    let run = t.sh("xtink recover -k key --json p -o out").fails(4, "p/a.xtk: is another");
    assert_eq!((run.json()["ok"].as_bool(), t.read("out")), (Some(false), pattern(LEN)));
}

#[test]
fn recover_never_blames_the_passphrase_for_a_damaged_header() {
    let t = Sandbox::new();
    let file = t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {CHEAP}")).ok().stdout;
    // The context flag, the memory, the passes and the box.
    for i in [10, 54, 58, 100] {
        t.write("a.xtk", [&file[..i], &[file[i] ^ 1], &file[i + 1..]].concat());
        t.sh("XTINK_PASSPHRASE=pw xtink recover a.xtk -o out").fails(4, "the header is damaged");
    }
}

#[test]
fn recover_finds_a_header_behind_other_bytes() {
    let t = Sandbox::with_file();
    for prefix in [&b"x"[..], b"\xef\xbb\xbf", b"Last login: Monday \x89XTK\n", &[0; 100_000]] {
        t.write("b.xtk", [prefix, &t.read("a.xtk")].concat());
        t.sh("xtink recover -k key b.xtk -o -").ok().prints(pattern(LEN));
    }
    t.sh("{ echo hello; echo short | xtink encrypt -k key; } | xtink recover -k key - -o -")
        .ok()
        .prints("short\n");
}

#[test]
fn likely_mistakes_with_parts_are_explained() {
    let t = split();
    t.sh("echo > p/.DS_Store; echo > p/._header; xtink join -k key p -o b.xtk")
        .ok()
        .says("b.xtk: will hold plaintext");
    t.sh("xtink encrypt -k key -o ._c key; xtink join -k key p ._c -o c").fails(4, "._c: is not");
    t.sh("xtink verify -k key p/*0.part").fails(4, "xtink join");
    t.sh("cat a.xtk | TMPDIR=/missing xtink recover -k key - -o out").fails(1, "into /missing");
    t.sh("xtink encrypt -k key key; xtink recover -k key --header key.xtk p/*.part -o out")
        .fails(4, "check that --header");
}
