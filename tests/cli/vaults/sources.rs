//! Several sources, a command's output, what is left out, and finding what has changed.

use super::*;

#[test]
fn a_version_has_several_sources_and_none_is_left_out_by_mistake() {
    let t = with_vault("");
    t.sh("mkdir -p etc other/etc; echo host > etc/hosts; echo 1 > one; ln -s one link").ok();
    let all = "xtink backup -k key s etc link v";
    t.sh(all).ok().says("version 2: 2 added, 0 changed, 0 removed");
    t.sh("xtink backup -k key -- link etc s v").ok().says("nothing has changed");
    t.sh("xtink extract -k key v -o out; ls out; cat out/link").prints("etc\nlink\ns\n1\n");
    check_restores(&t, "v", "s");

    t.sh("xtink backup -k key s link v").fails(1, "/etc, which this backup leaves out");
    t.sh(BACKUP).fails(1, "--force");
    t.sh("xtink backup -k key s etc link other/etc v").fails(1, "has the same name");
    t.sh(&format!("mv etc/hosts .; {all}")).fails(1, "etc: has no files");
    t.sh(&format!("{BACKUP} --force")).ok().says("version 3: 0 added, 0 changed, 2 removed");
    t.sh("xtink backup -k key v").fails(2, "name what to back up");
}

#[test]
fn arguments_that_look_reversed_are_refused() {
    let t = with_vault("");
    for line in ["v s", "--init v new"] {
        t.sh(&format!("xtink backup -k key {line}")).fails(1, "look reversed");
    }
    assert_eq!(t.listing(), ".state key s v");
    t.sh("xtink backup -k key --init --force v new").ok();
}

#[test]
fn a_commands_output_is_saved_only_if_it_succeeds() {
    let t = with_vault("");
    let with = |script: &str| format!("{BACKUP} --name app.sql --from-command {script}");
    t.sh(&with("-- cat s/d/large")).ok().says("version 2: 1 added").says("stored 0 B");
    t.sh(&with("-- cat s/d/large")).ok().says("nothing has changed");
    let summary = t.sh(&with("--json -- cat s/a s/d/large")).ok().json();
    assert!(summary["changed"] == 1 && summary["stored"].as_u64().unwrap() < 150_000, "{summary}");
    t.sh("xtink extract -k key v app.sql -o out; cat s/a s/d/large | cmp - out/app.sql").ok();
    assert_eq!(t.mode("out/app.sql"), 0o600);

    t.sh(&with("-- sh -c 'echo half; exit 3'")).fails(1, "the command failed");
    t.sh(&with("-- no-such-program")).fails(1, "no-such-program: can't run");
    t.sh(&with("--dry-run -- touch ran")).ok().prints("would change app.sql\n");
    t.sh(BACKUP).fails(1, "app.sql, which this backup leaves out");
    assert!(version_numbers(&t, "v") == "1 2 3" && !t.path("ran").exists());
    t.sh(&with("--ok-status 3 -- sh -c 'exit 3'")).ok().says("1 changed");

    let alone = "xtink backup --init -k key w --from-command";
    t.sh(&format!("{alone} -- echo 1")).fails(2, "--name");
    t.sh(&format!("{alone} --name ../x -- echo 1")).fails(1, "is not a plain file name");
    t.sh(&format!("{alone} --name x -- echo 1; xtink extract -k key w -o -")).ok().prints("1\n");
}

#[test]
fn what_was_left_out_is_left_out_again() {
    let t = with_vault("");
    t.sh("mkdir -p s/cache/d s/fake; touch s/x.tmp s/y.o s/cache/d/c s/fake/CACHEDIR.TAG
        echo 'Signature: 8a477f597d28d172789f06886806bc55' > s/cache/CACHEDIR.TAG; : > none")
        .ok();
    t.write("patterns", "\u{feff}# objects\r\n\r\n  *.o \r\n");
    for (options, left) in [
        ("--exclude '*.tmp' --exclude-caches", "s/y.o\n"),
        ("", "s/y.o\n"),
        ("--exclude-from patterns", "s/x.tmp\n"),
        ("--exclude-from none", "s/x.tmp\ns/y.o\n"),
        ("--no-exclude --exclude '*.o'", "s/cache/d/c\ns/x.tmp\n"),
        ("--no-exclude", "s/cache/d/c\ns/x.tmp\ns/y.o\n"),
    ] {
        let run = t.sh(&format!("{BACKUP} {options}")).ok();
        assert_eq!(run.stderr.contains("last version: --exclude '*.tmp'"), options.is_empty());
        t.sh("xtink list -k key v | grep -E '/c$|tmp|o$'").prints(left);
        t.sh("xtink list -k key v | grep -c CACHEDIR").prints("2\n");
    }
    t.write("patterns", b"caf\xe9\n");
    t.sh(&format!("{BACKUP} --exclude-from patterns")).fails(1, "line 1: it is not UTF-8");
}

#[test]
#[ignore = "needs root"]
fn as_root_a_backup_can_stay_on_one_file_system() {
    let t = with_vault("");
    t.write(
        "script",
        format!(
            "set -e; mkdir s/disk; mount -t tmpfs -o size=1M none s/disk; echo 1 > s/disk/a
            {BACKUP} --one-file-system; echo uno > s/a; {BACKUP}; xtink list -k key v s/disk
            xtink backup -k key s s/disk v; xtink list -k key v disk"
        ),
    );
    t.sh("unshare --mount sh script").ok().prints("s/disk/\ndisk/\ndisk/a\n");
}

#[test]
fn list_shows_what_has_changed_and_which_versions_have_a_file() {
    let t = with_vault("");
    for change in ["echo 1 > s/d/budget.ods", "echo uno > s/a", "echo 22 > s/d/budget.ods"] {
        t.sh(&format!("{change}; {BACKUP}")).ok();
    }
    t.sh(&format!("rm s/d/budget.ods s/d/b; echo 1 > s/c; {BACKUP}")).ok();
    t.sh("xtink list -k key v --since 1").ok().prints("~ s/a\n+ s/c\n- s/d/b\n");
    t.sh("xtink list -k key v --since 1 --at 2").ok().prints("+ s/d/budget.ods\n");
    t.sh("xtink list -k key v --since latest").ok().prints("");
    let change = t.sh("xtink list -k key v s/d --since 1 --json").ok().json();
    assert_eq!(change, serde_json::json!({ "change": "removed", "name": "s/d/b" }));

    t.sh("xtink list -k key v --versions --include budget.ods | sed 's/^\\([0-9]\\).*/\\1/'")
        .prints("2\n    + s/d/budget.ods\n3\n4\n    ~ s/d/budget.ods\n");
    t.sh("xtink list -k key v --versions --include '*.xls'").fails(1, "no version has such a file");
}

#[test]
#[ignore = "needs strace"]
fn a_new_file_that_cannot_be_read_is_named_as_missing() {
    let t = with_vault("");
    let denied = format!("{STRACE} -P s/new -e inject=open,openat:error=EACCES");
    t.sh(&format!("echo 1 > s/new; {denied} {BACKUP}")).fails(1, "it is not saved");
    for line in ["list", "extract -o out", "list --since 1"] {
        t.sh(&format!("xtink {line} -k key v")).fails(1, "s/new: missing");
    }
    t.sh("xtink verify -k key v | grep 's/new: missing'; diff -r s out/s")
        .prints("v: s/new: missing: it couldn't be read for this version\nOnly in s: new\n");
    t.sh(&format!("{BACKUP} && xtink verify -k key v")).ok().says("doubtful in version 2");
    t.sh("xtink verify -k key v --at 2").fails(1, "missing, stale or doubtful: 1");
}

#[test]
#[ignore = "needs acl and attr"]
#[cfg(target_os = "linux")]
fn acls_and_extended_attributes_are_kept() {
    let t = with_vault("");
    t.sh("set -e; chmod 600 s/a; setfacl -m u:1234:rw s/a; setfacl -d -m g:99:r s/d
        setfattr -n user.note -v 0x000aff09 s/d/large")
        .ok();
    t.sh(BACKUP).ok().says("0 added, 2 changed").says("stored 0 B");
    t.sh(BACKUP).ok().says("nothing has changed");
    check_restores(&t, "v", "s");
    let show = |folder| {
        let script = format!("cd {folder}; getfattr -R -d -m - s | sort; getfacl -n s/a s/d");
        t.sh(&script).ok().text().to_owned()
    };
    assert!(show(".").contains("user.note"));
    assert_eq!(show("out"), show("."));
}
