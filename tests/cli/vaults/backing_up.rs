//! What a version holds, what a backup adds, and choosing a version.

use super::*;
use crate::web::{Mock, Reply, Served, reply};

#[test]
fn a_version_is_a_faithful_copy_with_any_settings() {
    for options in ["", "--level 0 --parity 10%"] {
        let t = with_vault(options);
        t.sh(r#"cd s; ln a d/hard; ln -s ../nowhere d/link; : > none; ln none none2; chmod 750 d a
            echo odd > "$(printf 'tab\t line\n \377 \\x41')"; touch -d '1969-12-31 23:59:58.25Z' d/b
            truncate -s 3M holes; echo end >> holes; mkfifo fifo"#)
            .ok();
        t.sh(BACKUP).ok().says("s/fifo: skipped").says("version 2: 6 added, 2 changed, 0 removed");
        t.sh("time=$(stat -c %y s); rm s/fifo; touch -d \"$time\" s").ok();
        check_restores(&t, "v", "s");
        t.sh("test $(du -k out/s/holes | cut -f1) -lt 100").ok();
        t.sh("xtink extract -k key v s/d/hard s/a s/d/b -o -").ok().prints("one\ntwo\none\n");
        t.sh("xtink extract -k key v s/d/hard -o part; cat part/s/d/hard; stat -c %a part/s/d")
            .prints("one\n750\n");
        t.sh("xtink verify -k key v").ok().prints("v: ok\n");

        let pack = t.sh(&format!("xtink inspect --json {}", paths(&t, "v/packs/*/*")[0])).json();
        assert_eq!(pack["parity"] == 10, !options.is_empty());
        let checked = t.sh("xtink repair --check --recursive v");
        assert_eq!(checked.status == 0, !options.is_empty());
        t.sh("grep -rlE 'large|nowhere' v; find v | grep -E 'large|holes'").prints("");
    }
}

#[test]
fn a_backup_only_adds_files_and_nothing_when_nothing_differs() {
    let t = with_vault("");
    let before = checksums(&t, "v");
    t.sh(BACKUP).ok().says("nothing has changed since version 1");
    t.sh("mv s/d s/e; cp s/e/large s/copy; echo uno > s/a").ok();
    t.sh(&format!("{BACKUP} --dry-run")).ok().prints(
        "would change s/a\nwould add s/copy\nwould remove s/d/b\nwould remove s/d/large\n\
         would add s/e/b\nwould add s/e/large\n",
    );
    assert_eq!(checksums(&t, "v"), before);

    let summary = t.sh(&format!("{BACKUP} --json")).ok().json();
    assert!(summary["number"] == 2 && summary["added"] == 3 && summary["ok"] == true);
    assert!(summary["stored"].as_u64().unwrap() < 10_000, "{summary}");
    let after = checksums(&t, "v");
    assert!(before.lines().all(|line| after.contains(line)));
    assert_eq!(after.lines().count(), before.lines().count() + 2);
    check_restores(&t, "v", "s");
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let t = with_vault("");
    t.sh("touch -r s/a time; echo uno > s/a; touch -r time s/a").ok();
    t.sh(BACKUP).ok().says("0 added, 1 changed");
    check_restores(&t, "v", "s");
}

#[test]
fn such_an_edit_is_noticed_in_another_folder_whenever_it_was_made() {
    let t = Sandbox::new();
    t.sh("mkdir s other; echo one > s/a; echo uno > other/a; touch -d 2001-01-01 s/a other/a").ok();
    t.sh("xtink backup --init -k key other v").ok();
    t.sh(BACKUP).ok().says("0 added, 1 changed");
    check_restores(&t, "v", "s");
}

#[test]
fn a_folder_that_has_moved_gets_a_version_so_that_it_is_known_there() {
    let t = with_vault("");
    t.sh("mkdir new; mv s new; xtink backup -k key new/s v").ok().says("version 2: 0 added");
    t.sh("rm new/s/a; xtink backup -k key new/s v").ok().says("1 removed");
}

#[test]
fn at_takes_a_number_an_id_a_date_or_a_time() {
    let t = with_vault("");
    t.sh(&format!("echo uno > s/a; {BACKUP}")).ok();
    let first = t.sh("xtink list --versions --json -k key v | head -n 1").json();
    let shown = t.sh("xtink list --versions -k key v | tail -n 1 | cut -c 4-22");
    for (at, text) in [
        ("1", "one\n"),
        (first["id"].as_str().unwrap(), "one\n"),
        ("2", "uno\n"),
        ("latest", "uno\n"),
        ("0s", "uno\n"),
        (&shown.text()[..10], "uno\n"),
        (&shown.text()[..16], "uno\n"),
        (&shown.text()[..19], "uno\n"),
    ] {
        t.sh(&format!("xtink extract -k key v s/a --at '{at}' -o -")).ok().prints(text);
    }
    t.sh("xtink list -k key v --at 3").fails(1, "no such version").says("--versions");
    t.sh("xtink list -k key v --at 2001-01-01").fails(1, "no such version");
    t.sh("xtink list -k key v --at yesterday").fails(1, "no such version");
    t.sh("xtink list -k key v --at 3d").fails(1, "no such version");
    t.sh("xtink list -k key v --at 6m").fails(2, "write mo for months");
    t.sh("xtink list -k key v --at soon").fails(2, "a date like");
    t.sh("xtink list -k key s --at 1").fails(1, "is not a vault");

    let served = Served::start(&t, "v --at 1");
    let request = format!("GET {}s/a HTTP/1.1\nHost: {}\n", served.path, served.address);
    assert_eq!(Reply::read(served.send(&request)).body, b"one\n");
}

#[test]
fn what_is_probably_a_mistake_is_refused() {
    let t = with_vault("");
    t.sh("mkdir disk none; xtink backup -k key s disk").fails(1, "is not a vault").says("--init");
    t.sh("xtink backup -k key s disk/v").fails(1, "is not a vault");
    t.sh("xtink backup --init --dry-run -k key s disk/v").ok().says("dry run: version 1");
    t.sh("xtink backup --init -k key missing disk/v").fails(1, "missing: can't list");
    t.sh("rmdir disk").ok();
    t.sh("xtink backup --init -k key none s").fails(1, "has other files in it");
    t.sh(&format!("{BACKUP} --init")).fails(1, "is a vault already");
    t.sh(&format!("{BACKUP} --parity 5%")).fails(2, "other parity");
    t.sh("xtink backup -k key v/keys v").fails(1, "is inside the vault");
    t.sh("xtink backup -k key none v").fails(1, "has no files").says("--force");

    // Another machine, or another folder, is welcome if it is up to date.
    t.sh("cp -a s other; echo new > other/c; xtink backup -k key other v").ok().says("1 added");
    t.sh(BACKUP).fails(1, "newer than here or absent here, such as s/c");
    t.sh(&format!("{BACKUP} --force")).ok().says("version 3: 0 added, 0 changed, 1 removed");

    let site = Mock::start(|_| reply(404, "", b""));
    for command in ["list", "list --versions", "extract", "verify", "prune", "backup s"] {
        t.sh(&format!("no_proxy=127.0.0.1 xtink {command} -k key {}/v/", site.url))
            .fails(1, "rclone");
    }
}

#[test]
fn a_fresh_disk_can_become_a_vault() {
    let t = with_vault("");
    t.sh("mkdir disk; cd disk; mkdir 'System Volume Information' '$Recycle.Bin' @eaDir lost+found")
        .ok();
    t.sh("xtink backup --init -k key s disk && xtink verify -k key disk").ok();
}

#[test]
fn the_vault_and_what_is_excluded_are_left_out() {
    let t = Sandbox::new();
    t.sh("mkdir s; echo 1 > s/a; echo 2 > s/b.tmp").ok();
    t.sh("xtink backup --init -k key s s/v --exclude '*.tmp'").ok().says("it is the vault itself");
    t.sh("xtink list -k key s/v").ok().prints("s/\ns/a\n");
}

#[test]
#[ignore = "needs strace"]
fn what_cannot_be_read_is_named_and_keeps_its_last_good_copy() {
    for (path, calls) in [("s/d", "openat"), ("s/d", "getdents64"), ("s/d/b", "open,openat")] {
        let t = with_vault("");
        t.sh("echo uno > s/a; echo dos > s/d/b").ok();
        let denied = format!("{STRACE} -P {path} -e inject={calls}:error=EACCES");
        t.sh(&format!("{denied} {BACKUP}"))
            .fails(1, &format!("{path}: can't read: Permission denied; its last good copy stays"));
        t.sh("xtink prune -k key v --keep-last 1 --now").ok().says("1 version removed");
        t.sh("xtink extract -k key v s/a s/d/b -o -").fails(1, "s/d/b: stale").prints("uno\ntwo\n");
        t.sh("xtink list -k key v").fails(1, "s/d/b: stale");
        t.sh("xtink list -k key v s/a").ok();
        let report = t.sh("xtink verify --json -k key v").fails(1, "stale or doubtful").json();
        assert_eq!(report["missing"].to_string(), if path == "s/d" { r#"["s/d"]"# } else { "[]" });
        t.sh(BACKUP).ok();
        check_restores(&t, "v", "s");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_hard_linked_symlink_comes_back_as_two() {
    let t = with_vault("");
    t.sh(&format!("ln -s a s/x; ln -P s/x s/y; {BACKUP}; xtink extract -k key v -o out")).ok();
    t.sh("stat -c '%F %h' out/s/x out/s/y").prints("symbolic link 1\nsymbolic link 1\n");
}

#[test]
fn the_commands_for_mirrors_leave_a_vault_alone() {
    let t = with_vault("");
    t.sh("mkdir -p cloud m/v one; mv v cloud; echo 1 > m/v/a; echo 1 > one/a").ok();
    let before = checksums(&t, "cloud/v");
    for line in [
        "encrypt --recursive s -o cloud/v",
        "encrypt --recursive --update s -o cloud/v/packs/new",
        "encrypt --recursive m -o cloud",
        "encrypt --recursive cloud",
        "encrypt --recursive --rm cloud -o elsewhere",
        "decrypt --recursive --rm cloud/v/keys",
        "decrypt --recursive cloud -o elsewhere",
        "decrypt cloud/v -o elsewhere/file",
        "rekey --recursive --new-key key cloud",
        "extract cloud/v -o cloud/v",
        "decrypt cloud/v/keys/*",
        "decrypt --rm cloud/v/keys/*",
        "decrypt --rm cloud/v/keys/* -o one",
        "decrypt --recursive --rm cloud/v/keys -o elsewhere",
        "encrypt --rm cloud/v/README.txt",
        "encrypt --rm cloud/v/versions/* -o one",
        "encrypt s/a -o cloud/v/a.xtk",
    ] {
        t.sh(&format!("xtink {line} -k key")).fails(1, "is a vault");
    }
    t.sh("xtink encrypt -k key --recursive --update --delete one -o cloud").ok();
    assert_eq!(checksums(&t, "cloud/v"), before);
    t.sh("xtink verify -k key --recursive cloud").ok().prints("cloud/a.xtk: ok\ncloud/v: ok\n");
}

#[test]
fn the_frozen_vault_opens() {
    let t = Sandbox::new();
    let frozen = fixture("frozen");
    let open = format!("-k {0}/v1/secret.key {0}/vault/docs", frozen.display());
    let listed = t.sh(&format!("for n in 2 3; do TZ=UTC xtink list -l {open} --at $n; done")).ok();
    listed.prints(std::fs::read(frozen.join("vault/docs.txt")).unwrap());
    t.sh(&format!("xtink verify {open}")).ok().says("checked 2 versions");
    t.sh(&format!("xtink extract {open} docs/moved/pattern -o -")).ok().prints(pattern(2500));
    // The digests are still the same, or this would store the file again.
    t.sh(&format!("cp -r {}/vault/docs v; mkdir docs", frozen.display())).ok();
    t.write("docs/again", pattern(2500));
    t.sh(&format!("xtink backup --force -k {}/v1/secret.key docs v", frozen.display()))
        .ok()
        .says("stored 0 B");
    t.sh("grep -q 'run PACK OFFSET' v/README-format-2.txt").ok();
}

#[test]
#[ignore = "needs zstd"]
fn the_files_come_out_by_hand_as_the_readme_says() {
    let t = with_vault("");
    t.sh(&format!(
        "printf changed | dd of=s/d/large bs=1 seek=150000 conv=notrunc; truncate -s 2M s/d/large
        echo end >> s/d/large; {BACKUP}"
    ))
    .ok();
    // The commands are the indented lines of the numbered steps.
    t.sh(r#"set -e; export HOME=$PWD; cd v; key=$(ls keys/????????????????.xtk)
        sed -n '/^1\. /,$s/^    \( *[^ ].*\)/\1/p' README.txt |
            sed "s|keys/ID.xtk|-k ../key $key|; s|versions/NUMBER-ID.xtk|versions/2-*|
                 s|docs/notes.txt|s/d/large|" > ../script
        sh -e ../script; cd; cmp restored s/d/large; cmp packs/*/files/s/a s/a"#)
        .ok();
}
