//! Symlinks in a mirror.

use crate::sandbox::*;

const UPDATE: &str = "xtink encrypt -k key --recursive --update s -o v";

/// Has `s`, with a file and three symlinks, and its mirror `v`.
fn with_links() -> Sandbox {
    let t = Sandbox::new();
    t.sh(
        "mkdir -p s/d; echo one > s/a; ln -s a s/file; ln -s .. s/d/up; ln -s /secret/place s/gone
          touch -h -d 2019-05-05 s/gone",
    )
    .ok();
    t.sh(UPDATE).ok().says("4 files done, 0 skipped");
    t
}

#[track_caller]
fn assert_restored(t: &Sandbox, folder: &str) {
    let describe = |folder| {
        let run =
            t.sh(&format!("cd {folder}; find . -type l -printf '%p %l %T@\\n' | sort; cat a"));
        run.ok().text().to_owned()
    };
    assert_eq!(describe("s"), describe(folder));
}

#[test]
fn links_are_kept_encrypted_and_every_command_takes_them() {
    let t = with_links();
    t.sh("cd v; find * ! -type d -printf '%y %p\\n' | sort; ! grep -r secret .")
        .ok()
        .prints("f a.xtk\nf d/up.xtklink\nf file.xtklink\nf gone.xtklink\n");
    t.sh(UPDATE).ok().says("4 unchanged");
    t.sh("xtink decrypt -k key --recursive v -o back").ok().says("4 files done");
    assert_restored(&t, "back");
    t.sh("xtink extract -k key v -o out").ok();
    assert_restored(&t, "out");
    t.sh("xtink list -k key v").ok().prints("a\nd/\nd/up\nfile\ngone\n");
    let link = t.sh("xtink list -k key --json v gone").ok().json();
    assert!(link["type"] == "symlink" && link["target"] == "/secret/place", "{link}");

    t.sh("xtink keygen -o k2; xtink rekey -k key --new-key k2 --recursive v").ok().says("4 files");
    t.sh("xtink protect --recursive v").ok().says("4 files done");
    t.sh("xtink verify -k k2 --recursive v").ok().says("4 files done");
    t.sh("xtink extract -k k2 v gone -o one; readlink one/gone").ok().prints("/secret/place\n");
    t.sh("truncate -s 100 v/gone.xtklink; xtink verify -k k2 --recursive v").fails(4, "gone");
}

#[test]
fn an_update_follows_links_that_change_go_or_become_files() {
    let t = with_links();
    t.sh("ln -sfn d s/file; rm s/d/up s/gone; echo now a file > s/gone; mv s/a s/b; ln -s b s/a")
        .ok();
    t.sh(&format!("{UPDATE} --keep-deleted"))
        .fails(1, "v/a.xtk: its input is now a symbolic link")
        .says("v/gone.xtklink: its input is now a file");
    t.sh(&format!("{UPDATE} --delete")).ok().says("3 removed");
    t.sh("xtink decrypt -k key --recursive v -o back; diff -r --no-dereference s back").ok();
}

#[test]
fn nothing_is_written_through_a_link_and_only_force_replaces_anything() {
    let t = with_links();
    t.sh("mkdir outside v/x; printf ../outside | xtink -e -k key -o v/x.xtklink; cp v/a.xtk v/x
          cp v/file.xtklink v/x; printf 'a\\0b' | xtink -e -k key -o v/bad.xtklink")
        .ok();
    for restore in ["decrypt --recursive", "extract"] {
        // The second time, a file keeps the folder `x` from being made.
        for prepare in ["", "mkdir back; echo > back/x"] {
            t.sh(&format!("rm -rf back; {prepare}\n xtink {restore} -f -k key v -o back"))
                .fails(1, "can't be the target of a symlink");
            t.sh("ls outside; readlink back/file").ok().prints("a\n");
        }
    }
    t.sh("rm -r v/x* v/bad* back; mkdir back; echo mine > back/file; cp key back/gone").ok();
    let decrypt = "xtink decrypt -k key --recursive v -o back";
    t.sh(decrypt).fails(1, "back/file: already exists");
    t.sh(&format!("{decrypt} -f --dry-run | grep file")).ok().prints("would replace back/file\n");
    t.sh(&format!("{decrypt} -f")).fails(1, "back/gone: already exists and holds a key");
    t.sh("readlink back/file; cmp key back/gone").ok().prints("a\n");
}

#[test]
fn rm_takes_links_there_and_back_but_not_the_one_that_the_outputs_need() {
    let t = with_links();
    t.sh("cp -a s t; xtink encrypt -k key --recursive --rm t; find t -type l").ok().prints("");
    t.sh("xtink decrypt -k key --recursive --rm t; find t -name '*.xtk*'").ok().prints("");
    assert_restored(&t, "t");
    t.sh("mkdir far; ln -s ../far t/b; xtink encrypt -k key --no-sync --recursive t -o t/b/m").ok();
    t.sh("xtink encrypt -k key -f --recursive --rm t -o t/b/m; ls t").ok().prints("b\nd\n");
}

#[test]
#[cfg(feature = "mount")]
#[ignore = "needs FUSE"]
fn a_mount_shows_links_as_they_are_now() {
    let t = with_links();
    let mut mount = t.spawn("sh -c 'mkdir m; exec xtink mount -k key v m'");
    wait_until(|| t.sh("mountpoint -q m").status == 0);
    let seen = t.sh(&format!(
        "readlink m/gone; cat m/file; ln -sfn d s/file; {UPDATE} -q; readlink m/file; ls m/file/"
    ));
    wait_until(|| t.sh("fusermount3 -u m").status == 0);
    assert!(mount.wait().success());
    seen.ok().prints("/secret/place\none\nd\nup\n");
}
