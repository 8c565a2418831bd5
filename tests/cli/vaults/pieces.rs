//! Files that are stored in pieces, compression, and the frozen vaults.

use super::*;
use crate::web::{Reply, Served};

/// Has three versions of `s/d/large`, whose last is in three packs and has a hole.
fn with_pieces(options: &str) -> Sandbox {
    let t = with_vault(options);
    for change in ["seek=100000", "seek=900000"] {
        let write = format!("printf changed | dd of=s/d/large bs=1 {change} conv=notrunc");
        let summary = t.sh(&format!("{write}; {BACKUP} --json")).ok().json();
        assert!(summary["stored"].as_u64().unwrap() < 200_000, "{summary}");
    }
    t
}

#[test]
fn a_file_in_pieces_is_served_and_read_from_any_offset() {
    let t = with_pieces("");
    let large = t.read("s/d/large");
    check_restores(&t, "v", "s");
    t.sh("xtink extract -k key v s/d/large --offset 99990 --length 30 -o -")
        .prints(&large[99_990..100_020]);
    let served = Served::start(&t, "v");
    for (first, last) in [(0, 900_006), (99_000, 101_000), (299_990, 400_000), (899_999, 900_001)] {
        let request = format!(
            "GET {}s/d/large HTTP/1.1\nHost: {}\nRange: bytes={first}-{last}\n",
            served.path, served.address
        );
        assert!(Reply::read(served.send(&request)).body == large[first..=last]);
    }
}

#[test]
fn parity_mends_a_file_in_pieces_with_no_key() {
    let t = with_pieces("--parity 10%");
    let before = checksums(&t, "v");
    for pack in paths(&t, "v/packs/*/*") {
        t.edit(&pack, |pack| pack[..4096].fill(0));
    }
    check_restores(&t, "v", "s");
    t.sh("xtink verify -k key v").fails(4, "3 files, which parity can repair");
    t.sh("xtink repair --recursive v && xtink verify -k key v").ok();
    assert_eq!(checksums(&t, "v"), before);
}

#[test]
fn after_a_pack_is_lost_only_its_pieces_are_stored_again() {
    let t = with_pieces("");
    t.sh("rm $(ls -tr v/packs/*/* | sed -n 2p)").ok();
    t.sh("xtink verify -k key v | tail -n 1").prints("v: lost: s/d/large, in versions 2-3\n");
    let summary = t.sh(&format!("{BACKUP} --json")).ok().says("storing its files again").json();
    assert!(summary["stored"].as_u64().unwrap() < 200_000, "{summary}");
    check_restores(&t, "v", "s");
}

#[test]
fn a_level_holds_from_then_on() {
    let t = with_vault("");
    for (options, level) in [("", Some(3)), ("--level 0", None), ("", None), ("-z", Some(3))] {
        let count = paths(&t, "v/versions/*").len();
        let write = format!("yes {count} | head -n 100000 > s/text{count}");
        let summary = t.sh(&format!("{write}; {BACKUP} --json {options}")).ok().json();
        assert_eq!(summary["stored"].as_u64().unwrap() < 20_000, level.is_some());
        assert_eq!(t.sh("xtink inspect --json -k key v").json()["level"].as_u64(), level);
    }
    t.sh(&format!("{BACKUP} --level 9")).ok().says("version 6: 0 added");
    t.sh(&format!("{BACKUP} -z")).ok().says("nothing has changed");
    check_restores(&t, "v", "s");
}

#[test]
#[ignore = "needs zstd"]
fn reread_finds_a_change_that_no_time_shows() {
    let t = with_vault("");
    // The version is given the times that the file has after its change.
    t.sh(r#"set -e; touch -r s/a time; echo uno > s/a; touch -r time s/a; set v/versions/*
        xtink decrypt -k key v/keys/*-copy.xtk -o vault.key
        xtink decrypt -k vault.key $1 -o - | zstd -d |
            awk -F '\t' -v OFS='\t' -v changed=$(stat -c %.9Z s/a) '
                $1 == "time" { $2 = "4000000000.000000000" } $2 == "s/a" { $7 = changed } 1' |
            zstd | xtink encrypt -k vault.key -o forged; mv forged $1"#)
        .ok();
    t.sh(BACKUP).ok().says("nothing has changed");
    t.sh(&format!("{BACKUP} --reread --dry-run")).ok().prints("would change s/a\n");
    t.sh(&format!("{BACKUP} --reread")).ok().says("1 changed");
    check_restores(&t, "v", "s");
}

#[test]
fn the_frozen_vault_of_format_2_opens() {
    let t = Sandbox::new();
    let frozen = fixture("frozen");
    let open = format!("-k {0}/v1/secret.key {0}/vault/server", frozen.display());
    t.sh(&format!("xtink verify {open}")).fails(1, "missing, stale or doubtful: 1");
    t.sh(&format!("xtink verify {open} --at 2")).ok();
    let listed = t.sh(&format!("for n in 1 2 3; do TZ=UTC xtink list -l {open} --at $n; done"));
    listed
        .prints(std::fs::read(frozen.join("vault/server.txt")).unwrap())
        .says("data/busy: doubtful");

    let mut image = pattern(200_000);
    t.sh(&format!("xtink extract {open} --at 1 data/image -o -")).ok().prints(&image);
    image[100_000..100_007].copy_from_slice(b"changed");
    image.resize(1 << 20, 0);
    image.extend(b"end");
    t.sh(&format!("xtink extract {open} data/image -o -")).ok().prints(&image);
    t.sh(&format!("xtink extract {open} dump.sql -o -")).ok().prints(pattern(2500));
}
