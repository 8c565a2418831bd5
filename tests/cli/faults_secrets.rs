//! docs/failures.md, "Secrets", but for the prompts. The library's tests try every encoding.

use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::sandbox::*;

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn key_line(t: &Sandbox) -> String {
    String::from_utf8(t.read("key")).unwrap().lines().last().unwrap().into()
}

#[test]
fn files_from_windows_and_macos_work() {
    let t = Sandbox::with_file();
    t.write("saved", utf16(&format!("\r\n# mine\r\n  {} \r\n", key_line(&t).to_lowercase())));
    t.sh("xtink verify -k saved a.xtk").ok();

    t.write("pw", utf16("cafe\u{301}\r\n"));
    t.sh(&format!(
        "xtink encrypt {CHEAP} --passphrase-file pw | XTINK_PASSPHRASE=caf\u{e9} xtink verify"
    ))
    .ok();

    t.write("saved", utf16(&t.sh("xtink keygen --public -o id").ok().stderr.replace('\n', "\r\n")));
    t.sh("xtink encrypt -R saved | xtink verify -k id").ok();
}

#[test]
fn a_bad_key_is_named_and_never_printed() {
    let t = Sandbox::with_file();
    let key = key_line(&t);
    t.write("typo", format!("#\n{}\n", key.replace("A9G0", "A9GO")));
    t.sh("xtink keygen --public -o id 2> public").ok();
    for (arguments, status, message) in [
        ("decrypt a.xtk -k typo", 3, "typo: line 2: the key is mistyped"),
        ("decrypt a.xtk -k public", 3, "public: line 1: this is a public key"),
        ("encrypt -R key", 3, "key: line 2: this is a secret key"),
        ("encrypt -k id", 3, "id: line 2: this is a secret age identity"),
        (&format!("encrypt -r {key}"), 3, "recipient 1: this is a secret key"),
        (&format!("encrypt -k {key}"), 2, "in place of a file's name"),
        ("encrypt -k \"$(cat key)\"", 2, "in place of a file's name"),
        ("encrypt -k key \"$(cat key)\"", 1, "XTINK-KEY-1..."),
        ("keygen \"$(cat key)\"", 2, "XTINK-KEY-1..."),
        ("encrypt -r public", 3, "use -R"),
        ("encrypt -r 'ssh-ed25519 AAAA'", 3, "mistyped"),
        ("decrypt a.xtk -k id", 3, "wrong key"),
        ("decrypt a.xtk", 3, "needs a key file"),
    ] {
        let run = t.sh(&format!("xtink {arguments}")).fails(status, message).prints("");
        assert!(!run.stderr.contains(&key[20..40]) && !run.stderr.contains("AGE-SECRET-KEY-PQ"));
    }
}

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
    for passphrase in ["# hash", "age1 2 3", "ssh-keys are long", "sk-8", "XTINK-KEY-"] {
        t.write("pw", format!("{passphrase}\nuser: me\n"));
        t.sh(&format!("xtink encrypt {CHEAP} --passphrase-file pw | XTINK_PASSPHRASE='{passphrase}' xtink verify"))
            .ok();
    }
}

#[test]
fn a_secret_from_a_pipe_is_read_once_and_limited() {
    let t = Sandbox::with_file();
    t.sh("cat key | xtink verify -k /dev/fd/5 a.xtk a.xtk 5<&0").ok();
    t.sh("mkfifo fifo; cat key > fifo & xtink verify -k fifo a.xtk a.xtk").ok();
    t.sh("yes | xtink verify --passphrase-file - a.xtk").fails(1, "over 1 MiB");
    t.sh("xtink verify -k /dev/zero a.xtk").fails(1, "over 1 MiB");
    t.edit("key", |key| key.resize(1 << 20, b'\n'));
    t.sh("xtink verify -k key a.xtk").ok();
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
    let name = "faults_secrets::without_a_terminal_it_fails_at_once_and_names_the_options";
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
