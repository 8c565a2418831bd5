//! `split`, `decrypt --header` and `join`, also with pieces that another program has cut.

use std::io::Write;

use crate::paused::Paused;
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
fn join_to_a_file_finds_what_the_ends_of_its_parts_hide() {
    for options in ["", "--pad"] {
        let t = Sandbox::new();
        t.write("a", pattern(LEN));
        t.sh(&format!("xtink encrypt -k key --segment-size 1K {options} a")).ok();
        let mut file = t.read("a.xtk");
        file[H + R..H + 3 * R].rotate_left(R);
        t.write("swapped", &file);
        t.sh("xtink join -k key swapped -o out; cmp a out").ok();

        file[H + R] ^= 1;
        t.write("damaged", &file);
        t.sh("xtink join -k key damaged -o lost").fails(4, "missing segments: 2");
        t.sh("test ! -e lost").ok();
    }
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
fn a_stray_file_that_sorts_first_is_the_one_named() {
    let t = split();
    t.sh("xtink encrypt -k key -o p/a.xtk key").ok();
    let message = t.sh("xtink join -k key p -o out").fails(4, "p/a.xtk: is not a part").stderr;
    assert!(!message.contains(".part"), "{message}");
    let run = t.sh("xtink recover -k key --json p -o out").fails(4, "p/a.xtk: is another");
    assert_eq!((run.json()["ok"].as_bool(), t.read("out")), (Some(false), pattern(LEN)));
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

#[test]
fn split_keeps_the_folder_itself_and_all_else_in_it() {
    let t = Sandbox::with_file();
    t.sh("echo old | xtink encrypt -k key | xtink split - -o p; echo 1 > p/mine").ok();
    t.sh("cd p; xtink split -f ../a.xtk -o . && cat header *.part").ok().prints(t.read("a.xtk"));
    t.sh("cat p/mine; ls -A p | wc -l").ok().prints("1\n7\n");
    assert_eq!(t.listing(), "a.xtk key p");
}

#[test]
#[ignore = "needs strace"]
fn split_loses_nothing_that_is_saved_in_its_folder_meanwhile() {
    for moment in ["/^rename$:when=1", "/^rename$:when=3", "/^rename$:when=8", "unlinkat:when=1"] {
        let t = Sandbox::with_file();
        t.sh("echo old | xtink encrypt -k key | xtink split - -o p; echo 1 > p/saved").ok();
        let paused = Paused::at(&t, moment, "xtink split -f a.xtk -o p");
        t.sh("echo 2 > new; mv new p/saved; mkdir p/made; echo 3 > p/made/file").ok();
        paused.ends(0, "");
        t.sh("cat p/saved p/made/file; ls -A p | wc -l").ok().prints("2\n3\n8\n");
        assert_eq!(t.listing(), "a.xtk key p");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_full_disk_while_parts_are_replaced_leaves_one_whole_set() {
    let t = Sandbox::with_file();
    t.sh("echo old | xtink encrypt -k key | xtink split - -o old").ok();
    let mut failures = 0;
    for call in ["rename", "mkdir", "fsync"] {
        for nth in 1..=9 {
            let fault = format!("-e inject=/^{call}$:error=ENOSPC:when={nth}");
            let run =
                t.sh(&format!("rm -rf p; cp -r old p; {STRACE} {fault} xtink split -f a.xtk -o p"));
            failures += run.status;
            let expected = if run.status == 0 { pattern(LEN) } else { b"old\n".into() };
            t.sh("cat p/header p/*.part | xtink decrypt -k key").ok().prints(expected);
        }
    }
    assert!(failures >= 8, "{failures}");
}

#[test]
fn pieces_cut_by_another_program_are_joined() {
    let t = Sandbox::with_file();
    for size in [100, 1500, 2200] {
        t.sh(&format!("rm -rf p; mkdir p; split -b {size} a.xtk p/")).ok();
        for line in ["xtink join -k key p -o -", "xtink recover -k key p/* -o -"] {
            assert_eq!(t.sh(line).ok().prints(pattern(LEN)).stderr, "");
        }
    }
    t.sh("xtink join -k key p/ac p/aa p/ab -o -").ok().prints(pattern(LEN));
    t.sh("xtink join -k key p/aa p/ac -o -")
        .fails(4, "missing segments: from 1 to the end\n")
        .prints("");
}

#[test]
fn pieces_that_cannot_be_put_in_order_get_a_hint() {
    let t = Sandbox::with_file();
    t.sh("split -b 700 a.xtk; xtink join -k key $(ls -r x*) -o out").fails(4, "`cat` them");
    assert!(!t.path("out").exists());
}

#[test]
fn pieces_of_a_file_with_layers_are_joined_in_order() {
    let (t, plaintext) = (Sandbox::new(), pattern(99_000));
    t.write("a", &plaintext);
    for layers in ["--armor", "--parity 5%", "--armor --parity 5%"] {
        for size in [3000, 30_000] {
            t.sh(&format!("rm -f x*; xtink encrypt -k key {layers} < a | split -b {size}")).ok();
            for command in ["join", "recover"] {
                let run = t.sh(&format!("xtink {command} -k key x* -o -")).ok().prints(&plaintext);
                assert_eq!(run.stderr, "");
            }
        }
        t.sh("xtink join -k key xaa xac xab -o -").fails(4, "`cat` them").prints("");
    }
}
