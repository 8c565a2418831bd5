//! Passphrases from files and the environment, and their cost. The library's tests try every encoding.

use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::sandbox::*;

#[test]
fn bad_passphrases_name_the_cause() {
    let t = Sandbox::new();
    t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {CHEAP} -o a.xtk")).ok();
    t.write("latin", b"caf\xe9\n");
    t.sh("xtink encrypt --passphrase-file latin").fails(3, "must be UTF-8");
    t.sh("XTINK_PASSPHRASE=$(cat latin) xtink encrypt").fails(3, "must be UTF-8");
    t.sh("echo 'pw ' | xtink decrypt --passphrase-file - a.xtk")
        .fails(3, "wrong passphrase")
        .says("spaces");
    t.sh("XTINK_PASSPHRASE= xtink encrypt").fails(1, "empty").prints("");
    t.sh("echo | xtink encrypt --passphrase-file - key").fails(1, "empty");
    t.sh("XTINK_PASSPHRASE=pw xtink decrypt -k key a.xtk").fails(3, "needs a passphrase");
    assert_eq!(t.listing(), "a.xtk key latin");
}

#[test]
fn a_first_line_that_anyone_could_guess_is_no_passphrase() {
    let t = Sandbox::with_file();
    t.sh("xtink keygen -o new && xtink keygen --public -o id 2> public").ok();
    t.write("pem", "-----BEGIN PRIVATE KEY-----\nMC4CAQAw\n");
    t.write("ssh", "ssh-ed25519 AAAAC3Nz me@host\n");
    t.write("random", b"a\r\xff\x91");
    for file in ["new", "id", "public", "pem", "ssh", "random"] {
        let cause = if file == "random" { "must be UTF-8" } else { "a file of keys" };
        t.sh(&format!("xtink encrypt --passphrase-file {file}")).fails(3, cause).prints("");
        t.sh(&format!("xtink rekey -k key --new-passphrase-file {file} a.xtk")).fails(3, cause);
    }
    for passphrase in ["#x8F!q2", "age1 2 3", "ssh-keys are long", "sk-8", "XTINK-KEY-"] {
        t.write("pw", format!("{passphrase}\nuser: me\n"));
        t.sh(&format!("xtink encrypt {CHEAP} --passphrase-file pw | XTINK_PASSPHRASE='{passphrase}' xtink verify"))
            .ok();
    }
}

#[test]
fn a_comment_is_no_new_passphrase_but_still_opens() {
    let t = Sandbox::new();
    for comment in ["# backup passphrase", "#passphrase", "########", "// Secret", "; my key"] {
        t.write("pw", format!("{comment}\r\ncorrect horse\r\n"));
        t.sh(&format!("xtink encrypt {CHEAP} --passphrase-file pw"))
            .fails(3, "is a comment")
            .prints("");
        t.write("alone", format!("{comment}\n\n"));
        t.sh(&format!(
            "xtink encrypt {CHEAP} --passphrase-file alone | xtink verify --passphrase-file pw"
        ))
        .ok();
    }
}

#[test]
fn a_command_does_not_get_the_passphrase() {
    let encrypt = format!("xtink encrypt {CHEAP} -o - --from-command -- env");
    let run =
        Sandbox::new().sh(&format!("export XTINK_PASSPHRASE=pw; {encrypt} | xtink decrypt")).ok();
    assert!(run.text().contains("PATH=") && !run.text().contains("XTINK_PASSPHRASE"));
}

#[test]
#[cfg(target_os = "linux")]
fn no_core_is_dumped() {
    use std::os::unix::process::ExitStatusExt;

    let t = Sandbox::new();
    let with_cores = r#"env --default-signal sh -c 'ulimit -S -c $(ulimit -H -c); exec "$@"' sh"#;
    let (mut child, _) = half_way(&t, with_cores);
    child.signal(rustix::process::Signal::QUIT);
    let status = child.wait();
    assert_eq!(status.signal(), Some(rustix::process::Signal::QUIT.as_raw()));
    assert!(!status.core_dumped());
}

#[test]
fn a_structured_file_is_no_new_passphrase_but_still_opens() {
    let t = Sandbox::with_file();
    t.write("json", "{\n  \"password\": \"words\"\n}\n");
    t.sh("xtink encrypt --passphrase-file json")
        .fails(3, "structured file")
        .says("json: ")
        .prints("");
    t.sh("xtink rekey -k key --new-passphrase-file json a.xtk").fails(3, "structured file");
    t.sh(&format!("XTINK_PASSPHRASE={{ xtink encrypt {CHEAP} -o old.xtk")).ok();
    assert_eq!(t.sh("xtink verify -q --passphrase-file json old.xtk").ok().stderr, "");

    t.write("pw", "words\nuser: me\n");
    t.sh(&format!("xtink encrypt {CHEAP} --passphrase-file pw"))
        .ok()
        .says("only its first line")
        .says("other lines");
}

#[test]
fn without_a_terminal_it_fails_at_once_and_names_the_options() {
    // The test runs itself again, to leave the terminal that it may have been started from.
    if let Ok(script) = std::env::var("XTINK_TEST_SCRIPT") {
        rustix::process::setsid().unwrap();
        panic!("{}", Command::new("/bin/sh").args(["-c", &script]).exec());
    }
    let t = Sandbox::with_file();
    t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {CHEAP} -o p.xtk")).ok();
    let name = "keys::passphrases::without_a_terminal_it_fails_at_once_and_names_the_options";
    for (script, status, message) in [
        ("xtink encrypt key a.xtk", 3, "--passphrase-file"),
        ("xtink decrypt p.xtk", 3, "XTINK_PASSPHRASE"),
        ("xtink rekey -k key a.xtk", 3, "--new-passphrase-file"),
        // These are found before any prompt.
        ("xtink decrypt p.xtk -o key", 1, "already exists"),
        ("xtink encrypt a.xtk -o key", 1, "already exists"),
        ("xtink decrypt p.xtk --context c", 3, "without a context"),
    ] {
        let mut command = t.command(std::env::current_exe().unwrap());
        Run::of(command.args(["--exact", name]).env("XTINK_TEST_SCRIPT", script))
            .fails(status, message);
    }
    assert_eq!(t.listing(), "a.xtk key p.xtk");
}

#[test]
fn a_cost_with_no_passphrase_gets_a_notice() {
    Sandbox::new().sh("xtink encrypt -k key --kdf-passes 9").ok().says("no effect");
}

#[test]
fn a_cost_past_the_reader_s_limit_gets_a_notice_however_it_is_reached() {
    let t = Sandbox::new();
    // The missing input ends the run before any hashing.
    for cost in ["--kdf-memory 2G", "--kdf-memory 1M --kdf-passes 32768"] {
        t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {cost} missing"))
            .fails(1, "opening needs --max-kdf-memory 2048M");
    }
}
