//! `--json` gives an object for every input, in order.

use serde_json::{Value, json};

use crate::sandbox::*;
use crate::web::Mock;

#[test]
fn every_input_gets_an_object_whatever_fails() {
    let t = Sandbox::with_file();
    t.sh("cp a.xtk b.xtk").ok();
    for (line, status) in [
        ("xtink verify -k missing", 1),
        ("xtink verify -k a.xtk", 3),
        ("xtink verify -k - --passphrase-file -", 2),
        ("XTINK_BACKEND=mmx xtink verify -k key", 1),
        ("xtink encrypt -k missing", 1),
        ("xtink encrypt -k key -o missing", 2),
        ("XTINK_PASSPHRASE=pw xtink encrypt --kdf-memory 3T -q", 1),
        ("xtink decrypt -k missing", 1),
        ("xtink rekey -k key --new-key missing", 1),
    ] {
        let objects = objects(&t.sh(&format!("{line} --json a.xtk b.xtk")).fails(status, ""));
        let summary = |o: &Value| (o["file"].clone(), o["ok"].clone(), o["error"].is_string());
        let expected = ["a.xtk", "b.xtk"].map(|file| (json!(file), json!(false), true));
        assert!(objects.iter().map(summary).eq(expected), "{line}: {objects:?}");
    }
}

#[test]
fn json_tells_which_of_many_files_went_wrong_in_their_order() {
    let t = Sandbox::new();
    t.sh("for i in $(seq 100 140); do echo $i > $i; done; rm 117; echo taken > 123.xtk").ok();
    let run = t.sh("xtink encrypt -k key --json $(seq 100 140)").fails(1, "117: can't open");
    let encrypted = objects(&run);
    assert_eq!(
        encrypted[0],
        json!({ "file": "100", "ok": true, "status": 0, "output": "100.xtk" })
    );
    for (number, object) in (100..=140).zip(&encrypted) {
        assert_eq!(object["file"], number.to_string());
        assert_eq!(object["ok"], number != 117 && number != 123);
    }
    assert_eq!(encrypted.len(), 41);

    for line in ["decrypt -f", "rekey --new-key key"] {
        let run =
            t.sh(&format!("xtink {line} -k key --json 100.xtk 123.xtk")).fails(4, "plain data");
        assert!(objects(&run).iter().map(|object| &object["status"]).eq([&json!(0), &json!(4)]));
    }
    for line in [
        "encrypt",
        "encrypt 100 -o -",
        "encrypt --from-command true",
        "decrypt -c 100.xtk",
        "decrypt --length 1 100.xtk",
        "decrypt 100.xtk -o /dev/stdout",
    ] {
        t.sh(&format!("xtink {line} -k key --json")).fails(2, "both go to stdout").prints("");
    }
}

#[test]
fn json_has_an_object_for_every_input_whatever_fails() {
    let t = Sandbox::with_file();
    let file = t.read("a.xtk");
    let calls = std::sync::atomic::AtomicBool::new(false);
    let site =
        Mock::start(move |request| match calls.swap(true, std::sync::atomic::Ordering::Relaxed) {
            false => request.partial(&[&file[..], &[0; 3 << 20]].concat(), "1"),
            true => request.partial(&file, "2"),
        });
    let line = format!("xtink inspect --json missing key a.xtk {}/a.xtk", site.url);
    let run = t.sh(&line);
    assert_ne!(run.status, 0);
    let failed: Vec<_> = objects(&run).iter().map(|it| it["error"].is_string()).collect();
    assert_eq!(failed, [true, true, false, true]);

    for (options, status) in [("-k missing a.xtk", 1), ("-k key missing", 1), ("-k key key", 4)] {
        let json = t.sh(&format!("xtink recover --json {options} -o out")).fails(status, "").json();
        assert!(json["ok"] == false && json["error"].is_string(), "{options}");
    }
}

#[test]
fn split_and_join_print_one_object() {
    let t = Sandbox::with_file();
    let split = t.sh("xtink split --json --part-size 4K a.xtk -o p").ok().json();
    let expected = json!({
        "file": "a.xtk", "ok": true, "status": 0, "output": "p", "header": "p/header",
        "parts": ["p/0000000000.part", "p/0000000003.part"], "part_size": 3 * R,
    });
    assert_eq!(split, expected);
    let again = t.sh("xtink split --json a.xtk -o p").fails(1, "already exists").json();
    assert_eq!(again["error"], "p/header: already exists");

    let joined = t.sh("xtink join --json -k key p/* -o out").ok().json();
    assert_eq!(
        joined,
        json!({ "file": "p/0000000000.part", "ok": true, "status": 0, "output": "out" })
    );
    let gap = t.sh("rm p/*0.part; xtink join --json -k key p -o gap").fails(4, "missing").json();
    assert_eq!(
        [&gap["ok"], &gap["status"], &gap["output"]],
        [&json!(false), &json!(4), &Value::Null]
    );
    assert_eq!(gap["damaged"][0]["last_segment"], 2);
    t.sh("xtink join --json -k key p -o -").fails(2, "both go to stdout").prints("");
}

#[test]
fn extract_prints_one_object_that_names_what_failed() {
    let t = Sandbox::new();
    t.sh("mkdir d; echo 1 > d/a; echo 2 > d/b; xtink encrypt -k key d; rm d/b").ok();
    let extract = |options: &str| t.sh(&format!("xtink extract --json -k key d.tar.xtk {options}"));
    let expected = json!({
        "file": "d.tar.xtk", "ok": true, "status": 0, "output": "out", "written": 3, "failed": [],
    });
    assert_eq!(extract("-o out").ok().json(), expected);

    let changes =
        json!([{ "would": "replace", "name": "d/a" }, { "would": "write", "name": "d/b" }]);
    assert_eq!(extract("--dry-run -f").ok().json()["changes"], changes);
    let failed = json!([{ "name": "d/a", "status": 1, "error": "d/a: already exists" }]);
    assert_eq!(extract("").fails(1, "already exists").json()["failed"], failed);
    let missing = extract("d/c").fails(1, "d/c").json();
    assert!(missing["ok"] == false && missing["error"].is_string(), "{missing}");
    for options in ["-o -", "d/a --length 1"] {
        extract(options).fails(2, "both go to stdout").prints("");
    }
}
