//! `--dry-run` on `encrypt` and `decrypt`.

use serde_json::json;

use super::deleting::with_mirror;
use crate::sandbox::*;
use crate::trees::DESCRIBE;

/// Runs a line, and checks that nothing in the sandbox has changed.
#[track_caller]
fn dry(t: &Sandbox, line: &str) -> Run {
    let describe = || t.sh(&format!("{DESCRIBE}; describe .")).ok().stdout;
    let (before, run) = (describe(), t.sh(&format!("xtink {line} -k key --dry-run")));
    assert!(describe() == before, "{line}");
    run
}

#[test]
fn an_update_shows_what_it_would_write_replace_and_remove() {
    let t = with_mirror();
    t.sh("touch -t 200102030405 s/a; mv s/d/e s/new").ok();
    let update = "encrypt --recursive --update --delete s -o v";
    dry(&t, update).ok().says("v/a.xtk: would be replaced, though s/a is older").prints(
        "would replace v/a.xtk\nwould write v/new/c.xtk\nwould remove v/d/e/c.xtk\nwould remove v/d/e\n",
    );
    let objects = objects(&dry(&t, &format!("{update} --json")).ok());
    let first =
        json!({"file": "s/a", "ok": true, "status": 0, "output": "v/a.xtk", "would": ["replace"]});
    assert_eq!(objects[0], first);
    assert_eq!(
        (&objects[1]["unchanged"], &objects[4]["would"]),
        (&json!(true), &json!(["remove"]))
    );
}

#[test]
fn every_kind_of_input_and_output_is_left_alone() {
    let t = with_mirror();
    for (line, printed) in [
        ("encrypt s/a --rm", "would write s/a.xtk\nwould remove s/a\n"),
        ("encrypt s", "would write s.tar.xtk\n"),
        ("encrypt", "would write stdout\n"),
        ("encrypt --live -o new", "would write new\n"),
        ("decrypt -f v/a.xtk -o s/a", "would replace s/a\n"),
        ("decrypt --length 1 v/a.xtk -o new", "would write new\n"),
        ("decrypt --header v/a.xtk v/a.xtk -o new", "would write new\n"),
        ("decrypt --recursive v/d -o back", "would write back/b\nwould write back/e/c\n"),
    ] {
        dry(&t, line).ok().prints(printed);
    }
    t.sh("xtink encrypt -k key --dry-run -o new --from-command -- touch ran && ! test -e ran").ok();
}

#[test]
fn what_would_be_refused_is_refused() {
    let t = with_mirror();
    dry(&t, "decrypt v/a.xtk -o s/a").fails(1, "already exists").prints("");
    dry(&t, "encrypt missing").fails(1, "No such file");
    dry(&t, "encrypt s/a -o missing/a").fails(1, "No such file");
    dry(&t, "encrypt -f s/a -o key").fails(1, "same file");
}
