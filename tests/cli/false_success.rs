//! Runs that could look like a success and aren't one, or that succeed with something to say.

use serde_json::{Value, json};

use crate::paused::Paused;
use crate::sandbox::*;
use crate::terminal;

pub fn objects(run: &Run) -> Vec<Value> {
    run.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs strace"]
fn an_input_that_changes_while_it_is_read_is_not_sealed_unless_it_only_grew() {
    let overwrite = "printf changed | dd of=a conv=notrunc status=none";
    // A large file is read at offsets, and a small one in order.
    for len in [3_000_000, 9_000_000] {
        let t = Sandbox::new();
        let start = |options: &str| {
            t.write("a", pattern(len));
            t.sh("touch -t 200102030405 a").ok();
            Paused::at(&t, "writev:when=2", &format!("xtink encrypt -j 1 -k key a {options}"))
        };
        for change in [
            "truncate -s 2000000 a",
            overwrite,
            &format!("{overwrite}; touch -t 200102030405 a"),
            &format!("{overwrite}; echo more >> a"),
        ] {
            let paused = start("");
            t.sh(change).ok();
            paused.ends(1, "changed while it was being read\n  hint: wait");
            assert_eq!(t.listing(), "a key", "{change}");
        }
        let paused = start("-o /dev/fd/7 7> stream");
        t.sh(overwrite).ok();
        paused.ends(1, "stdin is not checked");
        t.sh("xtink verify -k key stream").fails(4, "truncated");

        let paused = start("--rm");
        t.sh("echo more >> a").ok();
        paused.ends(1, "grew while it was read");
        let sealed = t.sh("xtink decrypt -k key < a.xtk").ok().stdout;
        assert!(sealed.len() >= len && t.read("a").starts_with(&sealed));
    }
}

#[test]
fn files_that_the_kernel_makes_up_are_not_taken_for_changed() {
    let t = Sandbox::new();
    for path in ["/proc/version", "/sys/kernel/mm/transparent_hugepage/enabled"] {
        let run = t.sh(&format!("xtink encrypt -k key {path} -o - | xtink decrypt -k key")).ok();
        assert_eq!(run.prints(std::fs::read(path).unwrap()).stderr, "");
    }
}

#[test]
fn the_opening_of_a_structured_file_locks_nothing() {
    let t = Sandbox::with_file();
    t.write("pw.json", "{\n  \"passphrase\": \"secret\"\n}\n");
    t.sh("xtink encrypt --passphrase-file pw.json key").fails(3, "pw.json");
    t.sh("xtink rekey -k key --new-passphrase-file pw.json a.xtk").fails(3, "pw.json");
    t.sh(&format!(
        "XTINK_PASSPHRASE='{{' xtink encrypt {CHEAP} | xtink verify --passphrase-file pw.json"
    ))
    .ok();
    t.write("pw", "secret\nuser: me\n");
    t.sh(&format!("xtink encrypt {CHEAP} --passphrase-file pw key")).ok().says("other lines");
}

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
fn an_empty_stream_that_replaces_a_file_gets_a_notice() {
    let t = Sandbox::with_file();
    for line in ["false | xtink encrypt -k key -f -o a.xtk", "xtink encrypt -k key -f -o a.xtk <&-"]
    {
        t.sh(line).ok().says("a.xtk is replaced by an empty file");
    }
    assert_eq!(t.sh("false | xtink encrypt -k key -o new.xtk").ok().stderr, "");
}

#[test]
fn a_terminal_is_told_when_rsync_would_miss_a_new_key() {
    let t = Sandbox::new();
    t.sh("echo note > a; xtink keygen -o k2").ok();
    assert!(!terminal::shown(&t, "xtink encrypt -k key a", 0).contains("rsync"));
    assert!(terminal::shown(&t, "xtink encrypt -f -k k2 a", 0).contains("rsync"));
}
