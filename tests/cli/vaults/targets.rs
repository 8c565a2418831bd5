//! Targets that no command writes to: other machines, and the inside of a vault.

use super::*;
use crate::web::{Mock, reply};

#[test]
fn a_target_that_seems_to_be_on_another_machine_is_refused() {
    let t = Sandbox::with_file();
    t.sh("mkdir s; echo 1 > s/a; xtink encrypt -k key s").ok();
    let store = Mock::start(|_| reply(404, "", b""));
    let environment = format!(
        "export AWS_ENDPOINT_URL={} AWS_ACCESS_KEY_ID=dummy AWS_SECRET_ACCESS_KEY=dummy",
        store.url
    );
    let others = [
        "xtink backup --init -k key s",
        "xtink encrypt -k key --recursive s -o",
        "xtink extract -k key s.tar.xtk -o",
        "xtink split a.xtk -o",
        "xtink keygen -o",
    ];
    let before = t.listing();
    for command in others.iter().chain(&WRITERS) {
        for target in ["gs://bk/v", "user@host:vault", "remote:", "host1:a/b"] {
            t.sh(&format!("{environment}; {command} {target}"))
                .fails(1, "another machine")
                .says("put ./ in front");
        }
    }
    assert_eq!(t.listing(), before);

    // A URL is never taken for a path, even when that path exists.
    t.sh("xtink backup --init -k key s ./gs:/bk/v").ok();
    t.sh(&format!("{environment}; xtink backup -k key s gs://bk/v")).fails(1, "another machine");
}

#[test]
fn a_local_name_may_have_a_colon() {
    let t = Sandbox::new();
    t.sh("mkdir s; echo 1 > s/a; echo 2 > 'Film: part 2'").ok();
    for target in ["./host:a", "at-14:30:05", "s/host:a"] {
        t.sh(&format!("xtink encrypt -k key s/a -o {target}")).ok();
    }
    t.sh("xtink encrypt -k key --rm 'Film: part 2' && xtink decrypt -k key Film*").ok();
    t.sh("xtink backup --init -k key s ./my:vault && xtink backup -k key s my:vault").ok();
}

#[test]
fn only_the_commands_for_vaults_write_into_one() {
    let t = with_vault("");
    t.sh("xtink encrypt -k key s/a -o a.xtk; xtink encrypt -k key s; ln -s v/packs link").ok();
    t.sh("xtink decrypt -k key v/keys/*-copy.xtk -o vault.key; xtink keygen -o key2").ok();
    let describe = || checksums(&t, "v") + t.sh("find v | sort").text();
    let before = describe();
    let others = [
        "xtink extract -k key s.tar.xtk -o",
        "xtink split a.xtk -o",
        "xtink keygen -o",
        "xtink edit -k key",
    ];
    let editor = "export VISUAL='sed -i 1ichanged'";
    for command in WRITERS.iter().chain(&others) {
        for target in ["v/x", "link/x"] {
            t.sh(&format!("{editor}; {command} {target}")).fails(1, "is a vault or is in one");
        }
    }
    for line in [
        "xtink edit -k vault.key v/keys/*-label.xtk",
        "xtink rekey -k vault.key --new-key key2 v/packs/*/*",
        "xtink rekey -k vault.key --new-key key2 v/versions/*",
        "xtink recover -k key a.xtk --force -o v/versions/*",
    ] {
        t.sh(&format!("{editor}; {line}")).fails(1, "is a vault or is in one");
    }
    assert_eq!(describe(), before);
}

#[test]
fn a_vault_comes_back_whole_from_an_archive_of_it() {
    let t = with_vault("");
    t.sh("xtink encrypt -k key v && xtink extract -k key v.tar.xtk -o copy").ok();
    check_restores(&t, "copy/v", "s");
}

#[test]
fn a_dry_run_of_extract_writes_nothing() {
    let t = with_vault("");
    t.sh("rm -r .state; xtink extract --dry-run -k key v -o out").ok();
    assert_eq!(t.listing(), "key s v");
}

#[test]
fn wrong_turns_on_the_way_to_one_file_get_a_hint_that_works() {
    let t = Sandbox::new();
    t.sh("mkdir s; echo 1 > s/a.mp4; echo 2 > s/b; xtink backup --init -k key s v").ok();
    t.sh("rm s/b; xtink backup -k key s v").ok();
    t.sh("xtink restore v").fails(2, "`xtink extract`");
    let miss = "xtink extract -k key v s/b -o out";
    t.sh(miss).fails(1, "--versions --include b`");
    t.sh(&format!("{miss} 2> hint; cut -sd'`' -f2 hint > pasted")).ok();
    assert!(t.sh("sh pasted").ok().text().contains("s/b"));
    t.sh("xtink play -k key --player true v s/a.mp4").fails(4, "use --member");
    t.sh("xtink share -k key v s/a.mp4").fails(2, "-o - | xtink share -");
    t.sh("xtink share -k key v/s/a.mp4").fails(1, "No such file");
    t.sh("xtink extract -k key v s/a.mp4 -o - | xtink share - -o a.mp4.html").ok();
    t.sh("xtink a.mp4.html").fails(2, "in a browser");
}
