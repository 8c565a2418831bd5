//! `inspect`, and what else can be told with no key.

use serde_json::json;

use crate::sandbox::*;

#[test]
fn inspect_needs_no_key_and_says_what_it_cannot_know() {
    let t = Sandbox::with_file();
    let expected = |file| {
        json!({
            "file": file, "version": 1, "header_size": 139, "segment_size": 1024, "segments": 5,
            "plaintext_size": 5000, "context": false, "slots": [{ "type": "key" }],
            "authenticated": false,
        })
    };
    assert_eq!(t.sh("xtink inspect --json a.xtk").ok().json(), expected("a.xtk"));
    assert_eq!(t.sh("cat a.xtk | xtink inspect --json").ok().json(), expected("-"));
    assert!(t.sh("xtink inspect --save-header h a.xtk").ok().text().contains("unauthenticated"));
    assert_eq!(t.read("h"), t.read("a.xtk")[..H]);
    assert_eq!(t.sh("xtink inspect --json h").ok().json()["plaintext_size"], json!(null));
    t.edit("a.xtk", |file| file.truncate(H + R));
    t.sh("xtink inspect a.xtk").fails(4, "truncated");
}

#[test]
fn inspect_walks_a_tree_in_order() {
    let t = Sandbox::with_file();
    t.sh("mkdir -p v/b; cp a.xtk v/c.xtk; cp a.xtk v/b/x.xtk; head -c 2000 a.xtk > v/a.xtk").ok();
    let run = t.sh("xtink inspect --recursive --json v").fails(4, "v/a.xtk");
    let sizes: Vec<_> =
        objects(&run).iter().map(|it| json!([it["file"], it["plaintext_size"]])).collect();
    assert_eq!(json!(sizes), json!([["v/a.xtk", null], ["v/b/x.xtk", LEN], ["v/c.xtk", LEN]]));
    t.sh("xtink inspect --recursive --save-header h v").fails(2, "--save-header");
}

#[test]
fn a_cut_or_a_move_shows_with_no_key() {
    let t = Sandbox::with_file();
    let file = t.read("a.xtk");
    let dropped = [&file[..H + R], &file[H + 2 * R..]].concat();
    let cuts = [1, 39, 40, R, R + 500, LEN + 199].map(|len| file[..H + len].to_vec());
    for damaged in cuts.into_iter().chain([[&file[..], b"x"].concat(), dropped]) {
        t.write("a.xtk", damaged);
        for line in ["xtink inspect --json a.xtk", "cat a.xtk | xtink inspect --json"] {
            assert!(t.sh(line).fails(4, "truncated").json()["plaintext_size"].is_null());
        }
        t.sh("xtink split a.xtk -o p").fails(4, "segment ").says("xtink recover");
    }
    t.write("a.xtk", std::fs::read(fixture("vectors/files/records-swapped.xtk")).unwrap());
    t.sh("xtink split a.xtk -o p").fails(4, "segment 1 (at byte 1024)");
    assert_eq!(t.listing(), "a.xtk key");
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
fn with_a_key_the_size_is_authentic_and_is_known_for_any_file() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    for options in ["", "-z", "--pad", "-z --armor", "-z --parity 5%"] {
        t.sh(&format!("xtink encrypt -f -k key --segment-size 1K {options} a")).ok();
        let segments = t.sh("xtink inspect --json a.xtk").ok().json()["segments"].clone();
        for line in ["xtink inspect --json -k key a.xtk", "cat a.xtk | xtink inspect --json -k key"]
        {
            let found = t.sh(line).ok().json();
            assert_eq!(found["plaintext_size"], LEN, "{options}");
            assert_eq!(found["authenticated"], true);
            assert_eq!(found["segments"], segments);
        }
    }
}

#[test]
fn a_key_that_is_named_must_open_the_file_and_one_in_the_environment_need_not() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    t.sh("xtink keygen -q -o other && xtink encrypt -z -k key a").ok();
    let size = |run: Run| run.json()["plaintext_size"].clone();
    assert_eq!(size(t.sh("XTINK_KEY_FILE=key xtink inspect --json a.xtk").ok()), LEN);
    assert!(size(t.sh("XTINK_KEY_FILE=other xtink inspect --json a.xtk").ok()).is_null());
    assert!(size(t.sh("xtink inspect --json -k other a.xtk").fails(3, "wrong key")).is_null());

    t.sh("xtink inspect --save-header h a.xtk && xtink inspect -k key h").ok();
    t.edit("a.xtk", |file| file[H] ^= 1);
    for line in ["xtink inspect --json -k key a.xtk", "cat a.xtk | xtink inspect --json -k key"] {
        assert_eq!(t.sh(line).fails(4, "damaged").json()["authenticated"], false);
    }
}
