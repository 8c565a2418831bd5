//! Presigned URLs that stop working while a whole file is being read.

use crate::sandbox::*;
use crate::web::{Mock, reply};

/// Runs each command that reads a whole file, on a URL that works for the first requests only.
fn read_whole_files(options: &str, working_requests: usize) {
    let t = Sandbox::new();
    t.sh("mkdir top").ok();
    let members = [("a", 4_000_000), ("b", 10), ("c", 100_000), ("d", 3_000_000), ("e", 0)];
    members.iter().for_each(|(name, len)| t.write(format!("top/{name}"), pattern(*len)));
    let file = &*t.sh(&format!("xtink encrypt -k key {options} top -o -")).ok().stdout.leak();
    t.write("local", file);
    for command in ["decrypt -o top.tar", "verify", "extract -o out"] {
        let site = Mock::start(move |r| match r.number < working_requests {
            true => r.answer(file, ""),
            false => reply(403, "", b""),
        });
        t.sh(&format!("xtink {command} -k key {}/a", site.url)).ok();
    }
    t.sh("xtink decrypt -k key < local | cmp - top.tar && diff -r top out/top").ok();
}

#[test]
fn a_url_that_works_once_gives_a_whole_file() {
    for options in ["", "--parity 5"] {
        read_whole_files(options, 1);
    }
}

#[test]
fn a_url_may_expire_once_the_end_of_the_file_has_been_looked_at() {
    read_whole_files("", 5);
    read_whole_files("--parity 5", 7);
}

#[test]
fn a_broken_request_is_resumed_by_one_for_all_the_rest() {
    let t = Sandbox::new();
    t.write("plain", pattern(3_000_000));
    let file = &*t.sh("xtink encrypt -k key < plain").ok().stdout.leak();
    let site = Mock::start(|r| match r.number {
        0 => r.answer(file, "")[..100_000].into(),
        1 | 2 => r.answer(file, ""),
        _ => reply(403, "", b""),
    });
    t.sh(&format!("xtink decrypt -k key -o - {}/a", site.url)).ok().prints(pattern(3_000_000));
}
