//! `decrypt --offset`, `--length` and `--segments`.

use crate::sandbox::*;

const FROM_FILE: &str = "xtink decrypt -k key a.xtk";
const FROM_PIPE: &str = "cat a.xtk | xtink decrypt -k key";

#[test]
fn forward_selections_work_on_files_and_pipes() {
    let (t, p) = (Sandbox::with_file(), pattern(LEN));
    for (options, expected) in [
        ("--offset 1000 --length 2K", &p[1000..3048]),
        ("--offset 4K", &p[4096..]),
        ("--length 10", &p[..10]),
        ("--length 0", &[]),
        ("--offset 4990 --length 1M", &p[4990..]),
        ("--offset 15E", &[]),
        ("--segments 1,3-", &[&p[S..2 * S], &p[3 * S..]].concat()),
        ("--segments 0,2-4", &[&p[..S], &p[2 * S..]].concat()),
    ] {
        for source in [FROM_FILE, FROM_PIPE] {
            t.sh(&format!("{source} {options}")).ok().prints(expected);
        }
    }
    t.sh(&format!("{FROM_FILE} --offset 7 -o out")).ok();
    assert_eq!((t.read("out"), t.mode("out")), (p[7..].to_vec(), 0o600));
}

#[test]
fn backward_selections_need_a_file() {
    let (t, p) = (Sandbox::with_file(), pattern(LEN));
    for (options, expected) in [
        ("--offset -1K", &p[LEN - S..]),
        ("--offset=-1M --length 5", &p[..5]),
        ("--segments 4-,0", &[&p[4 * S..], &p[..S]].concat()),
        ("--segments 4,1,1", &[&p[4 * S..], &p[S..2 * S], &p[S..2 * S]].concat()),
    ] {
        t.sh(&format!("{FROM_FILE} {options}")).ok().prints(expected);
        t.sh(&format!("xtink decrypt -k key {options} < a.xtk")).ok().prints(expected);
        t.sh(&format!("{FROM_PIPE} {options}")).fails(1, "in a pipe").prints("");
    }
}

#[test]
fn a_segment_past_the_end_is_an_error_but_an_empty_last_one_is_not() {
    let t = Sandbox::new();
    t.write("a.xtk", std::fs::read(fixture("vectors/files/size-2048.xtk")).unwrap());
    for source in [FROM_FILE, FROM_PIPE] {
        t.sh(&format!("{source} --segments 2")).ok().prints("");
        for list in ["3", "0-3", "3-", "9-", "18446744073709551615-", "18446744073709551615"] {
            t.sh(&format!("{source} --segments {list} -o out")).fails(1, "the last is 2");
        }
    }
    assert_eq!(t.listing(), "a.xtk key");
}

#[test]
fn a_cut_file_gives_its_authentic_ranges_and_no_false_end() {
    let t = Sandbox::with_file();
    t.edit("a.xtk", |file| {
        file[H] ^= 1;
        file.truncate(H + 3 * R);
    });
    for source in [FROM_FILE, FROM_PIPE] {
        t.sh(&format!("{source} --offset 1K --length 2K")).ok().prints(&pattern(3 * S)[S..]);
        for options in [
            "--offset 1K",
            "--offset 1G",
            "--offset 18446744073709551615",
            "--segments 3",
            "--segments 1-",
            "--segments 9",
        ] {
            t.sh(&format!("{source} {options}")).fails(4, "truncated");
        }
    }
    t.sh(&format!("{FROM_FILE} --offset -1")).fails(4, "truncated").prints("");
}

#[test]
fn a_seek_to_a_bad_end_tells_a_cut_from_other_damage() {
    let t = Sandbox::with_file();
    let (file, tail) = (t.read("a.xtk"), "xtink decrypt -k key --offset -10 a.xtk");
    t.write("a.xtk", &file[..H + 2 * R + 500]);
    t.sh(tail).fails(4, "the file is truncated").prints("");
    t.write("a.xtk", [file, pattern(3000)].concat());
    t.sh(tail).fails(4, "bytes were lost, added or appended").prints("");
}

#[test]
fn a_range_of_one_member_comes_from_an_archive_a_mirror_or_a_vault() {
    let t = Sandbox::new();
    let p = pattern(LEN);
    t.sh("mkdir d; echo other > d/a").ok();
    t.write("d/f", &p);
    t.sh("xtink -e -k key d && xtink -e -k key -z d -o z.xtk && xtink -e -k key --recursive d -o m/d").ok();
    t.sh("xtink backup --init -k key d v").ok();
    for tree in ["d.tar.xtk", "z.xtk", "m", "v"] {
        let extract = |options: &str| t.sh(&format!("xtink extract -k key {tree} {options}"));
        extract("d/f --offset 1000 --length 2K").ok().prints(&p[1000..3048]);
        extract("d/f --offset -10").ok().prints(&p[LEN - 10..]);
        extract("d/f --offset 15E").ok().prints("");
        extract("d/f --length 1M -f -o out && cat out").ok().prints(&p);
        extract("d/missing --length 1").fails(1, "not found");
        extract("d --length 1").fails(1, "is a folder");
        extract("d/a d/f --length 1").fails(2, "one member");
    }
    t.sh("cat d.tar.xtk | xtink extract -k key - d/f --length 1").fails(1, "seek").prints("");
}
