//! The commands that take a file with parity as they would any other.

use std::io::{Read, Write};

use super::*;
use crate::web::{Mock, Served};

const NOTICE: &str = "xtink repair";

#[test]
fn parity_is_written_only_when_asked_for() {
    let t = sandbox();
    let version = |options: &str| {
        t.sh(&format!("cat plain | xtink encrypt -k key {options}")).ok().stdout[8..10].to_vec()
    };
    assert_eq!(version("")[0], 1);
    assert_eq!((version("--parity 1"), version("--parity 100%")), (vec![2, 1], vec![2, 100]));
    for amount in ["0", "101%", "2.5", "much"] {
        t.sh(&format!("xtink encrypt -k key --parity {amount} plain")).fails(2, "1 to 100");
    }
    assert_eq!(t.sh("xtink decrypt -k key < a.xtk").ok().prints(pattern(SIZE)).stderr, "");
    t.sh("xtink verify -k key a.xtk").ok().prints("a.xtk: ok\n");
}

#[test]
fn damage_is_mended_from_a_file_a_pipe_and_a_url() {
    let t = sandbox();
    let (original, path) = (t.read("a.xtk"), t.path("a.xtk"));
    let site = Mock::start(move |request| request.partial(&std::fs::read(&path).unwrap(), "1"));
    for damage in DAMAGE {
        t.write("a.xtk", &original);
        t.edit("a.xtk", damage);
        for input in ["a.xtk", "-", &format!("{}/a.xtk", site.url)] {
            let run = |line: &str| t.sh(&format!("cat a.xtk | xtink {line} {input}"));
            run("decrypt -k key -o -").ok().says(NOTICE).prints(pattern(SIZE));
            run("decrypt -k key --offset 90000 --length 250000")
                .ok()
                .prints(&pattern(SIZE)[90_000..340_000]);
            run("recover -k key -o -").ok().prints(pattern(SIZE));
            assert_eq!(run("inspect --json").ok().json()["plaintext_size"], SIZE);
            let json = run("verify -k key --json").fails(4, "can be repaired").json();
            assert_eq!((&json["ok"], &json["repairable"]), (&false.into(), &true.into()));
        }
    }
}

#[test]
fn any_sector_of_an_empty_file_can_be_lost() {
    let t = Sandbox::new();
    let original = t.sh("xtink encrypt -k key --parity 5").ok().stdout;
    assert_eq!(original.len(), 3 * PAGE);
    for page in 0..3 {
        t.write("a.xtk", &original);
        zero_pages(&t, "a.xtk", page..page + 1);
        t.sh("xtink decrypt -k key a.xtk -o -").ok().says(NOTICE).prints("");
        t.sh("xtink repair a.xtk").ok();
        assert!(t.read("a.xtk") == original);
    }
}

#[test]
fn beyond_repair_recover_saves_every_other_segment() {
    let t = sandbox();
    zero_pages(&t, "a.xtk", 20..26);
    t.sh("xtink decrypt -k key a.xtk").fails(4, "beyond the reach").says("xtink recover");
    let json = t.sh("xtink verify -k key --json a.xtk").fails(4, "can't be repaired").json();
    assert_eq!(
        (&json["repairable"], &json["damaged"][0]["last_segment"]),
        (&false.into(), &1.into())
    );
    let mut expected = pattern(SIZE);
    expected[65_536..131_072].fill(0);
    for input in ["a.xtk", "-"] {
        t.sh(&format!("cat a.xtk | xtink recover -k key {input} -f -o saved"))
            .fails(4, "lost segment 1 ");
        assert!(t.read("saved") == expected);
    }
    assert_eq!(t.listing(), "a.xtk key plain saved");
}

#[test]
fn a_range_from_a_url_costs_its_own_pages() {
    let t = Sandbox::new();
    t.write("plain", pattern(8_000_000));
    let file = &*t.sh("xtink encrypt -k key --parity 5 < plain").ok().stdout.leak();
    let site = Mock::start(|request| request.partial(file, "1"));
    t.sh(&format!("xtink decrypt -k key --offset 3000000 --length 10 {}/a", site.url))
        .ok()
        .prints(&pattern(3_000_010)[3_000_000..]);
    let asked: usize = site.log.lock().unwrap().iter().map(|(_, bytes)| bytes).sum();
    assert!(asked < 2 * 65_536, "{asked}");
}

#[test]
fn a_slow_pipe_is_not_held_back() {
    let t = sandbox();
    let mut child = t.spawn("xtink decrypt -k key");
    child.0.stdin.as_mut().unwrap().write_all(&t.read("a.xtk")[..17 * PAGE]).unwrap();
    let mut segment = vec![0; 65_536];
    child.0.stdout.as_mut().unwrap().read_exact(&mut segment).unwrap();
    assert!(segment == pattern(65_536));
}

#[test]
fn trees_and_archives_get_parity() {
    let t = sandbox();
    t.sh("mkdir d out; cp plain d/a; echo text > d/b
        xtink encrypt -k key --parity 10 --recursive d -o mirror && xtink encrypt -k key --parity 10 d")
        .ok();
    let lines = t.sh("xtink repair --check --json --recursive mirror d.tar.xtk").ok();
    assert_eq!(lines.text().matches(r#""parity":10"#).count(), 3);
    zero_pages(&t, "d.tar.xtk", 0..5);
    assert!(t.sh("xtink list -k key d.tar.xtk").ok().says(NOTICE).text().contains("d/b"));
    t.sh("cd out; xtink extract -k ../key ../d.tar.xtk").ok().says(NOTICE);
    assert!(t.read("out/d/a") == pattern(SIZE));
}

#[test]
fn a_damaged_file_is_served_whole() {
    let t = sandbox();
    zero_pages(&t, "a.xtk", 0..2);
    t.edit("a.xtk", |file| _ = file.drain(200_000..200_100));
    let served = Served::start(&t, "a.xtk");
    assert!(served.get("Range: bytes=190000-\n").body == pattern(SIZE)[190_000..]);
    assert!(served.get("").body == pattern(SIZE));
}

#[test]
fn armor_goes_round_parity() {
    let t = sandbox();
    t.sh("xtink encrypt -k key -a --parity 5 plain -o b.xtk").ok();
    let original = t.read("b.xtk");
    let letter = 9000 + original[9000..].iter().position(u8::is_ascii_alphabetic).unwrap();
    t.edit("b.xtk", |text| text[letter] ^= 0x20);
    t.sh("xtink decrypt -k key b.xtk -o -").ok().says(NOTICE).prints(pattern(SIZE));
    t.sh("xtink repair b.xtk").ok();
    assert!(t.read("b.xtk") == original);
}

#[test]
fn no_repair_brings_back_the_header_from_before_a_rekey() {
    let t = sandbox();
    let old = t.read("a.xtk");
    t.sh("xtink keygen -o new && xtink rekey -k key --new-key new a.xtk").ok();
    let new = t.read("a.xtk");
    assert!(new.len() == old.len() && new[9] == 5 && new[16..32] != old[16..32]);
    let parity = 100 * PAGE..105 * PAGE;
    for stale in [0..PAGE, 0..5 * PAGE, parity.clone()] {
        t.edit("a.xtk", |file| file[stale.clone()].copy_from_slice(&old[stale]));
        t.sh("cat a.xtk | xtink decrypt -k new").ok().prints(pattern(SIZE));
        t.sh("xtink decrypt -k key a.xtk -o -").fails(3, "wrong key");
        t.sh("xtink repair a.xtk").ok();
        assert!(t.read("a.xtk") == new);
    }
    zero_pages(&t, "a.xtk", 0..1);
    t.edit("a.xtk", |file| file[parity.clone()].copy_from_slice(&old[parity]));
    t.sh("xtink repair a.xtk").fails(4, "beyond the reach");
}

#[test]
fn split_writes_the_mended_records_and_says_that_they_have_no_parity() {
    let t = sandbox();
    zero_pages(&t, "a.xtk", 0..3);
    t.sh("xtink split a.xtk -o parts").ok().says("without its parity").says(NOTICE);
    t.sh("xtink join -k key parts -o -").ok().prints(pattern(SIZE));
}

#[test]
fn what_a_failed_writer_leaves_is_never_called_whole() {
    let t = sandbox();
    t.sh("xtink encrypt -k key --parity 5 --from-command -- sh -c 'cat plain; exit 1' > b.xtk")
        .fails(1, "");
    for line in ["verify -k key", "repair --check", "repair", "protect --remove"] {
        t.sh(&format!("xtink {line} b.xtk")).fails(4, "truncated");
    }
}

#[test]
fn frozen_samples_with_parity_still_open() {
    for (name, len) in
        [("key.xtk", 2500), ("30-percent.xtk", 40_000), ("30-percent.damaged", 40_000)]
    {
        let mut command =
            Sandbox::new().shell(&format!("xtink decrypt -k v1/secret.key < v2/{name}"));
        Run::of(command.current_dir(fixture("frozen"))).ok().prints(pattern(len));
    }
}
