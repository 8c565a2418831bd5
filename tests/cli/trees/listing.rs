//! `list` and `extract` on a mirror.

use super::*;

fn with_mirror() -> Sandbox {
    let t = Sandbox::new();
    t.sh("mkdir -p s/d/empty; echo one > s/a; echo two > s/d/b; echo 3 > s/d/c; chmod +x s/d/b")
        .ok();
    t.sh("touch -d 2019-05-05 s/a; xtink encrypt -k key --recursive s -o m; echo x > m/other").ok();
    t.sh("xtink encrypt -k key -f --armor --parity 5 s/d/c -o m/d/c.xtk").ok();
    t
}

#[test]
fn a_mirror_is_listed_and_extracted_like_an_archive() {
    let t = with_mirror();
    t.sh("xtink list -k key m").ok().prints("a\nd/\nd/b\nd/c\nd/empty/\n");
    t.sh("xtink list -k key -l m a").ok().prints("-rw-------            4 2019-05-05 00:00 a\n");
    t.sh("xtink extract -k key m -o out; diff -r s out; test ! out/a -nt s/a").ok();
    assert_eq!((t.mode("out/a"), t.mode("out/d/b")), (0o600, 0o700));
    t.sh("xtink extract -k key m d -o -").ok().prints("two\n3\n");
    t.sh("xtink extract -k key m d/none -o part").fails(1, "has no member 'd/none'");
    t.sh("xtink keygen -o wrong; xtink extract -k wrong m -o part").fails(3, "wrong key");
    assert!(!t.path("part").exists());
}

#[test]
fn a_damaged_file_of_a_mirror_costs_no_other() {
    let t = with_mirror();
    t.edit("m/a.xtk", |file| *file.last_mut().unwrap() ^= 1);
    t.write("m/b.xtk", "not encrypted");
    t.sh("xtink list -k key m").fails(4, "m/b.xtk: not an xtink file");
    t.sh("xtink extract -k key m -o out").fails(4, "m/a.xtk: lost").says("m/b.xtk");
    t.sh("diff -r s/d out/d; ls out").ok().prints("d\n");
}

#[test]
fn extracting_a_mirror_never_spoils_it() {
    let t = with_mirror();
    t.sh("xtink encrypt -k key s/d/b -o m/a.xtk.xtk").ok();
    t.sh("xtink extract -k key -f m -o m").fails(1, "a.xtk");
    t.sh("xtink decrypt -k key m/a.xtk -o -").ok().prints("one\n");
    for inside in ["m/d", "m/new/out"] {
        t.sh(&format!("xtink extract -k key -f m -o {inside}")).fails(1, "inside itself");
    }
}

#[test]
fn nothing_in_a_mirror_is_left_out_in_silence() {
    let t = with_mirror();
    t.sh("xtink list -k key m").ok().says("skipped, as not .xtk files: 1");
    t.sh("xtink extract -k key s -o none").fails(1, "has no .xtk file");
    t.sh("cp m/a.xtk m/d.xtk; cp m/d/b.xtk m/a.XTK").ok();
    let run = t.sh("xtink extract -k key m -o out").fails(1, "another entry has the same name");
    assert_eq!(run.stderr.matches("the same name").count(), 2);
    t.sh("diff -r s out").ok();
}
