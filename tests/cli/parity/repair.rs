//! `xtink repair`

use std::fs;
use std::os::unix::fs::MetadataExt;

use serde_json::json;

use super::*;
use crate::web::Mock;

#[test]
fn each_kind_of_damage_is_found_and_undone() {
    let t = sandbox();
    let original = t.read("a.xtk");
    for damage in DAMAGE {
        t.edit("a.xtk", damage);
        let damaged = t.read("a.xtk");
        let run = t.sh("xtink repair --check a.xtk").fails(4, "can be repaired");
        assert!(run.text().starts_with("a.xtk: damaged: ") && t.read("a.xtk") == damaged);
        assert!(t.sh("xtink repair a.xtk").ok().text().starts_with("a.xtk: repaired: "));
        assert!(t.read("a.xtk") == original);
    }
    assert_eq!(t.listing(), "a.xtk key plain");
}

#[test]
fn the_report_says_how_much_of_the_reach_was_used() {
    let t = sandbox();
    zero_pages(&t, "a.xtk", 7..9);
    let mut expected = json!({
        "file": "a.xtk", "ok": false, "status": 4, "parity": 5, "damaged": true, "repairable": true,
        "repaired": false, "pages": 105, "bad_pages": 2, "moved_pages": 0, "extra_bytes": 0,
        "reach_used": 2, "reach": 5, "error": "a.xtk: damaged, but nothing is lost: it can be repaired",
    });
    assert_eq!(t.sh("xtink repair --check --json a.xtk").fails(4, "").json(), expected);
    expected.as_object_mut().unwrap().remove("error");
    (expected["ok"], expected["status"], expected["repaired"]) =
        (true.into(), 0.into(), true.into());
    assert_eq!(t.sh("xtink repair --json a.xtk").ok().json(), expected);

    zero_pages(&t, "a.xtk", 7..9);
    t.sh("xtink repair -q a.xtk").ok().prints(
        "a.xtk: repaired: 2 bad pages in 105, 40% of the parity's reach (2 of 5 pages in a group)\n",
    );
    t.sh("xtink repair -q a.xtk").ok().prints("");
}

#[test]
fn an_intact_file_is_not_written_to_and_a_repaired_one_keeps_its_mode_and_time() {
    let t = sandbox();
    let stat = || fs::metadata(t.path("a.xtk")).unwrap();
    let inode = stat().ino();
    assert!(t.sh("xtink repair a.xtk").ok().text().starts_with("a.xtk: ok"));
    assert_eq!(stat().ino(), inode);

    zero_pages(&t, "a.xtk", 0..1);
    t.sh("chmod 640 a.xtk; touch -t 200101010000 a.xtk; ln -s a.xtk link; ln a.xtk twin").ok();
    let time = stat().mtime();
    t.sh("xtink repair link && xtink repair --check twin").ok();
    assert_eq!((stat().ino(), stat().mtime()), (inode, time), "a bad page is written over");

    t.edit("a.xtk", |file| _ = file.remove(9000));
    t.sh("touch -t 200101010000 a.xtk").ok();
    t.sh("xtink repair link && test -L link && xtink repair --check a.xtk").ok().says("hard links");
    assert_eq!((t.mode("a.xtk"), stat().mtime()), (0o640, time));
}

#[test]
fn a_file_beyond_repair_is_left_alone() {
    let t = sandbox();
    zero_pages(&t, "a.xtk", 50..56);
    let damaged = t.read("a.xtk");
    for options in ["", "--check", "-o out"] {
        t.sh(&format!("xtink repair {options} a.xtk"))
            .fails(4, "6 pages are bad, and at most 5 can be mended")
            .says("xtink recover");
    }
    assert_eq!(t.sh("xtink repair --json a.xtk").fails(4, "").json()["repairable"], false);
    assert!(t.read("a.xtk") == damaged && t.listing() == "a.xtk key plain");
}

#[test]
fn a_file_with_no_parity_is_pointed_to_protect() {
    let t = Sandbox::with_file();
    for options in ["", "--check", "-o out"] {
        t.sh(&format!("xtink repair {options} a.xtk"))
            .fails(1, "no parity")
            .says("xtink protect a.xtk");
    }
    t.edit("a.xtk", |file| file[60] ^= 1);
    t.sh("xtink repair a.xtk").fails(4, "no parity").says("header is damaged");
    t.sh("xtink repair key").fails(4, "not an xtink file");
}

#[test]
fn a_copy_is_written_from_a_file_a_pipe_or_a_url() {
    let t = sandbox();
    let original = t.read("a.xtk");
    zero_pages(&t, "a.xtk", 0..4);
    let damaged = &*t.read("a.xtk").leak();
    let site = Mock::start(|request| request.partial(damaged, "1"));
    for input in ["a.xtk", "-", &format!("{}/a.xtk", site.url)] {
        let run = |options: &str| t.sh(&format!("cat a.xtk | xtink repair {options} {input}"));
        run("--check").fails(4, "can be repaired");
        run("-o -").ok().says("repaired: 4 bad pages").prints(&original);
        run("-f -o out").ok();
        assert!(t.read("out") == original && t.read("a.xtk") == damaged);
    }
    t.sh("xtink repair a.xtk -o out").fails(1, "exists");
    t.sh("xtink repair a.xtk -f -o a.xtk").fails(1, "input");
    t.sh("xtink repair - < a.xtk").fails(2, "-o");
}

#[test]
fn a_tree_is_repaired_past_a_file_that_cannot_be() {
    let t = sandbox();
    t.sh("mkdir -p v/sub; for name in a b sub/c; do cp a.xtk v/$name.xtk; done; cp plain v").ok();
    zero_pages(&t, "v/a.xtk", 1..20);
    zero_pages(&t, "v/sub/c.xtk", 0..1);
    t.sh("xtink repair --recursive v -o copy").fails(4, "2 files done");
    assert!(t.read("copy/sub/c.xtk") == t.read("a.xtk") && !t.path("copy/a.xtk").exists());
    let run = t.sh("xtink repair --recursive v").fails(4, "v/a.xtk: damaged beyond");
    assert!(run.text().contains("v/b.xtk: ok") && t.read("v/sub/c.xtk") == t.read("a.xtk"));
    t.sh("xtink repair v").fails(1, "--recursive");
}

#[test]
fn a_repair_drops_nothing_that_is_a_file_of_its_own() {
    let t = sandbox();
    t.sh("xtink encrypt -k key --parity 5 plain -o b.xtk; cat a.xtk b.xtk > both.xtk
        cat plain a.xtk plain > backup.tar")
        .ok();
    let before = (t.read("both.xtk"), t.read("backup.tar"));
    t.sh("xtink repair both.xtk").fails(4, "another xtink file was appended, at byte 430080");
    t.sh("xtink decrypt -k key both.xtk").fails(4, "another xtink file was appended");
    t.sh("xtink repair backup.tar").fails(4, "may be an archive");
    assert!((t.read("both.xtk"), t.read("backup.tar")) == before);
    t.sh("xtink repair backup.tar -o -").ok().prints(t.read("a.xtk"));
}
