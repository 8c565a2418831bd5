//! `encrypt --from-command`.

use crate::sandbox::*;

#[test]
fn a_command_is_sealed_only_if_it_succeeds() {
    let t = Sandbox::new();
    t.write("a", pattern(LEN));
    let encrypt = "xtink encrypt -k key --segment-size 1K --from-command";
    t.sh(&format!("{encrypt} -- echo '$HOME;' -n | xtink decrypt -k key"))
        .ok()
        .prints("$HOME; -n\n");
    for (command, message) in [
        ("sh -c 'cat a; exit 2'", "exit status: 2"),
        ("sh -c 'cat a; kill -9 $$'", "signal: 9"),
        ("sh -c 'cat a; exec >&-; sleep 0.3; exit 1'", "exit status: 1"),
        ("'cat a'", "there is no shell"),
    ] {
        t.sh(&format!("{encrypt} -o out -- {command}")).fails(1, message);
        assert_eq!(t.listing(), "a key");
    }
    t.sh(&format!("{encrypt} -- sh -c 'cat a; exit 2' > out")).fails(1, "not sealed");
    t.sh("xtink decrypt -k key < out").fails(4, "truncated").prints(pattern(4 * S));
}

#[test]
fn a_command_keeps_its_script_its_status_and_its_input() {
    let t = Sandbox::new();
    t.sh("echo 'echo hi' > dump; chmod +x dump; xtink encrypt -k key -f -o dump --from-command ./dump")
        .fails(1, "same file as an input");
    t.sh(
        "env --ignore-signal=CHLD xtink encrypt -k key --from-command echo | xtink decrypt -k key",
    )
    .ok()
    .prints("\n");
    t.sh("cat key dump | xtink encrypt -k key --from-command cat | xtink decrypt -k key")
        .ok()
        .prints([t.read("key"), t.read("dump")].concat());
    t.sh("cat key | xtink encrypt -k - --from-command true").ok().says("true: printed nothing");
    t.sh("cat key | xtink encrypt -k - -o out --from-command cat").fails(1, "not sealed");
    t.sh("cat key | xtink encrypt -k - --from-command cat /dev/stdin").says("printed nothing");
    assert_eq!(t.listing(), "dump key");
}

#[test]
fn another_exit_status_can_count_as_success() {
    let t = Sandbox::new();
    let encrypt = |options: &str, status| {
        let command = format!("--from-command -- sh -c 'echo data; exit {status}'");
        t.sh(&format!("xtink encrypt -k key -f -o a.xtk {options} {command}"))
    };
    encrypt("", 1).fails(1, "--ok-status 1");
    encrypt("--ok-status 1", 2).fails(1, "--ok-status 2");
    assert_eq!(t.listing(), "key");
    [0, 1, 24]
        .into_iter()
        .for_each(|status| _ = encrypt("--ok-status 1 --ok-status 24", status).ok());
    t.sh("xtink decrypt -k key < a.xtk").ok().prints("data\n");
    t.sh("xtink encrypt -k key --ok-status 1").fails(2, "--from-command");
}
