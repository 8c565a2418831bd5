//! `encrypt FOLDER`, `list` and `extract`.

mod access;
mod choosing;
mod damage;
mod extracting;
mod other_tars;
mod packing;
#[path = "../library/archive/tars.rs"]
mod tars;
#[path = "../library/archive/trees.rs"]
mod trees;

use std::fs;

use self::tars::*;
use self::trees::*;
use crate::sandbox::*;
use crate::web::{Mock, reply};

/// A sandbox with the folder `top`, which has one of everything, and `top.tar.xtk`.
fn with_awkward_tree() -> Sandbox {
    let t = Sandbox::new();
    awkward(&t.path("top"));
    t.sh("xtink encrypt -k key top").ok();
    t
}

/// A sandbox with the files `top/a` to `top/e`, of 5,000 bytes each, and `top.tar.xtk` in segments
/// of `S`. Member n starts at byte 512 + 5,632 n of the plaintext.
fn with_five_files(options: &str) -> Sandbox {
    let t = Sandbox::new();
    ('a'..='e').for_each(|name| put(t.path(format!("top/{name}")), pattern(LEN)));
    t.sh(&format!("xtink encrypt -k key --segment-size 1K {options} top")).ok();
    t
}

/// A sandbox with `tar.xtk`, which holds these bytes.
fn with_tar(tar: Vec<u8>) -> Sandbox {
    let t = Sandbox::new();
    t.write("tar", tar);
    t.sh("xtink encrypt -k key tar").ok();
    t
}

fn serve(file: Vec<u8>) -> Mock {
    Mock::start(move |request| request.partial(&file, "1"))
}

#[test]
fn a_tree_comes_back_from_a_file_a_pipe_and_a_url() {
    let t = with_awkward_tree();
    let file = t.read("top.tar.xtk");
    let (ranges, no_ranges) = (serve(file.clone()), Mock::start(move |_| reply(200, "", &file)));
    let names = t.sh("xtink list -k key top.tar.xtk").ok().stdout;
    for (i, input) in ["top.tar.xtk", "-", &ranges.url, &no_ranges.url].iter().enumerate() {
        let xtink =
            |line: &str| t.sh(&format!("umask 077; cat top.tar.xtk | xtink {line} -k key {input}"));
        assert_eq!(xtink(&format!("extract -o new/{i}")).ok().stderr, "");
        assert_eq!(snapshot(&t.path(format!("new/{i}/top"))), snapshot(&t.path("top")));
        xtink("list").ok().prints(&names);
    }
}

#[test]
fn the_frozen_archive_opens_by_its_index() {
    let t = Sandbox::new();
    for name in ["archive/tree.tar.xtk", "v1/secret.key"] {
        t.write(name.split_once('/').unwrap().1, fs::read(fixture("frozen").join(name)).unwrap());
    }
    let listing = fs::read(fixture("frozen/archive/tree.txt")).unwrap();
    t.sh("xtink extract -k secret.key tree.tar.xtk").ok();
    assert_eq!((t.read("tree/twin"), t.mode("tree/a.sh")), (pattern(2500), 0o755));
    // With the first headers gone, only the index can give their names.
    t.edit("tree.tar.xtk", |file| file[H] ^= 1);
    t.sh("TZ=UTC xtink list -l -k secret.key tree.tar.xtk")
        .fails(4, "nothing confirms")
        .prints(listing);
}

#[test]
fn listings_keep_odd_names_harmless() {
    let t = with_awkward_tree();
    let list = |options: &str| t.sh(&format!("xtink list -k key top.tar.xtk {options}")).ok();
    assert!(list("").text().contains("top/line\\nbreak \\x1b[31m\n"));
    assert_eq!(list("-l").text().lines().count(), snapshot(&t.path("top")).len());
    list("top/locked ./top/run.sh").prints("top/locked/\ntop/locked/inside\ntop/run.sh\n");
    let expected = serde_json::json!({
        "name": "top/block", "type": "file", "size": 512, "mtime": -86_400,
        "mode": t.mode("top/block"), "target": null,
    });
    assert_eq!(list("--json top/block").json(), expected);
    assert_eq!(list("--json top/link").json()["target"], "large");
}

#[test]
fn a_member_that_is_not_there_is_named_and_the_others_are_written() {
    let t = with_five_files("");
    t.sh("xtink list -k key top.tar.xtk top/z top/a")
        .fails(1, "no member 'top/z'")
        .prints("top/a\n");
    t.sh("xtink extract -k key top.tar.xtk top/z top/a -o out").fails(1, "no member 'top/z'");
    assert_eq!(leaves(&t.path("out")), ["top/a"]);
}

#[test]
fn an_existing_file_needs_force_and_the_archive_and_its_key_are_never_replaced() {
    let t = with_five_files("");
    t.sh("echo mine > top/a; rm top/b; xtink extract -k key top.tar.xtk")
        .fails(1, "top/a: already exists")
        .says("--force");
    assert_eq!((t.read("top/a"), t.read("top/b")), (b"mine\n".into(), pattern(LEN)));

    t.sh("xtink extract -f -k key top.tar.xtk top/b -o top/a").fails(1, "top/a: is not a folder");

    t.sh("cp key top/c; cp top.tar.xtk top/d; xtink extract -f -k top/c top/d")
        .fails(1, "top/c: is the same file as an input")
        .says("top/d: is the same file as an input");
    assert_eq!((t.read("top/a"), t.read("top/c")), (pattern(LEN), t.read("key")));
}

#[test]
fn what_is_not_an_archive_is_refused_with_the_way_on() {
    let t = Sandbox::with_file();
    t.sh("xtink extract -k key a.xtk -o out").fails(1, "not a tar").says("xtink decrypt a.xtk");
    t.sh(r"printf '\037\213\010' | xtink encrypt -k key | xtink list -k key -")
        .fails(1, "| gzip -d | tar x");
    assert_eq!(t.listing(), "a.xtk key");
}

#[test]
fn one_of_thousands_of_members_costs_a_url_a_few_requests() {
    let t = Sandbox::new();
    let name =
        |i: u64| format!("top/{}/{:016x}.jpg", i % 50, i.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (0..5000).for_each(|i| put(t.path(name(i)), pattern(3000 + i as usize)));
    t.sh("ulimit -n 32; xtink encrypt -k key top").ok();
    let file = t.read("top.tar.xtk");
    let (size, site) = (file.len(), serve(file));
    for i in (0..5000).step_by(263) {
        t.sh(&format!("xtink extract -k key {} {} -o -", site.url, name(i)))
            .ok()
            .prints(pattern(3000 + i as usize));
        let log = std::mem::take(&mut *site.log.lock().unwrap());
        let bytes: usize = log.iter().map(|(_, len)| len).sum();
        assert!(log.len() <= 8 && bytes < size / 50, "{log:?}");
    }
    t.sh("ulimit -n 32; xtink extract -k key top.tar.xtk top/7 -o out").ok();
    assert_eq!(snapshot(&t.path("out/top/7")), snapshot(&t.path("top/7")));
}

#[test]
fn an_index_that_disagrees_with_a_header_is_not_believed() {
    let t = with_five_files("");
    let mut tar = t.sh("xtink decrypt -k key < top.tar.xtk").ok().stdout;
    // Two letters change places, so the header's checksum stays right.
    tar[512 + 5632..][..5].copy_from_slice(b"tob/p");
    t.write("lying", tar);
    t.sh("xtink encrypt -k key lying; xtink list -k key lying.xtk")
        .ok()
        .says("index disagrees")
        .prints("top/\ntop/a\ntob/p\ntop/c\ntop/d\ntop/e\n");
    for input in ["lying.xtk", "- < lying.xtk"] {
        let extract =
            |options| t.sh(&format!("rm -rf out; xtink extract -k key {input} {options}"));
        extract("-o out").fails(4, "index disagrees").says("--salvage");
        assert_eq!(leaves(&t.path("out")), ["top/a", "top/c", "top/d", "top/e"]);
        assert!(!extract("-o out --dry-run").fails(4, "--salvage").text().contains("tob/p"));
        extract("-o out --salvage").fails(4, "index disagrees");
        assert_eq!(leaves(&t.path("out")), ["tob/p", "top/a", "top/c", "top/d", "top/e"]);
        extract("--salvage tob/p -o -").fails(4, "index disagrees").prints(pattern(LEN));
    }
    t.sh("xtink play -k key --player false lying.xtk --member top/b")
        .fails(1, "has no file or folder top/b");
    t.sh("xtink extract -k key lying.xtk top/b -o -").fails(4, "top/b: not extracted").prints("");
    t.sh("cat lying.xtk | xtink list -k key -").ok().says("index disagrees");
}

#[test]
fn verify_compares_the_whole_index_with_the_headers() {
    let t = Sandbox::new();
    put(t.path("top/a"), pattern(5 << 20));
    put(t.path("top/b"), "");
    t.sh("xtink encrypt -k key top -o - | xtink decrypt -k key > tar").ok();
    for (name, status, message) in [(b"top/b", 0, ""), (b"tob/p", 4, "index disagrees")] {
        t.edit("tar", |tar| tar[1024 + (5 << 20)..][..5].copy_from_slice(name));
        t.sh("xtink encrypt -k key -f tar; xtink encrypt -k key -f tar --parity 1 -o p.xtk").ok();
        let site = serve(t.read("tar.xtk"));
        for input in ["tar.xtk", "p.xtk", "-", &site.url] {
            t.sh(&format!("cat tar.xtk | xtink verify -k key {input}")).fails(status, message);
        }
    }
}
