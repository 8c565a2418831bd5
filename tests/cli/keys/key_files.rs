//! Key files: making them, reading them, `XTINK_KEY_FILE`, and keeping them out of messages.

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
fn a_private_key_given_in_place_of_a_name_is_never_printed() {
    let t = Sandbox::with_file();
    t.write(
        "id",
        "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n-----END OPENSSH PRIVATE KEY-----",
    );
    t.write("token", format!("AGE-PLUGIN-YUBIKEY-1{}hunter2", "Q".repeat(30)));
    for place in ["-dc a.xtk -i", "-e -r", "decrypt", "verify -k key --", "keygen"] {
        for key in ["id", "token"] {
            let run = t.sh(&format!("xtink {place} \"$(cat {key})\""));
            assert!(run.status != 0 && !run.stderr.contains("hunter2"), "{}", run.stderr);
        }
    }
}

#[test]
fn keygen_makes_a_private_key_and_never_replaces_one() {
    let t = Sandbox::new();
    t.sh("xtink keygen -o one && xtink keygen > two && echo hi | xtink encrypt -k one -k two | xtink decrypt -k two")
        .ok()
        .prints("hi\n");
    assert_eq!((t.mode("one"), t.mode("two")), (0o600, 0o600));
    let key = t.read("one");
    t.sh("xtink keygen --force -o one").fails(1, "holds a key");
    assert_eq!(t.read("one"), key);
    t.sh("echo junk > three; xtink keygen -o three").fails(1, "already exists");
    t.sh("xtink keygen -f -o three").ok();
}

#[test]
fn the_variable_names_the_key_when_no_option_does() {
    let t = Sandbox::with_file();
    t.sh("export XTINK_KEY_FILE=key; xtink encrypt < key | xtink verify - a.xtk").ok();
    t.sh("XTINK_KEY_FILE=missing xtink verify a.xtk").fails(1, "XTINK_KEY_FILE");
    t.sh("XTINK_KEY_FILE= xtink verify a.xtk").fails(3, "needs a key file");
    t.sh("XTINK_KEY_FILE=key xtink encrypt -f -o key a.xtk").fails(1, "key");
    let run = t.sh("XTINK_KEY_FILE=$(tail -n 1 key) xtink verify a.xtk").fails(2, "in place of");
    assert!(!run.stderr.contains("A9G0"));

    t.write("pw", "words");
    t.sh("export XTINK_KEY_FILE=missing; xtink encrypt -k key < key | xtink verify -k key").ok();
    t.sh(&format!("XTINK_KEY_FILE=key xtink encrypt {CHEAP} --passphrase-file pw -o p.xtk")).ok();
    t.sh("xtink verify -k key p.xtk").fails(3, "needs a passphrase");
    t.sh("xtink keygen -o k2; XTINK_KEY_FILE=key xtink verify -k k2 a.xtk").fails(3, "wrong key");
    t.sh("export XTINK_KEY_FILE=key; xtink -e -k k2 | xtink -d").fails(3, "wrong key");
    t.sh("XTINK_KEY_FILE=key xtink decrypt a.xtk -f -o key").fails(1, "same file as an input");
}

#[test]
fn with_both_variables_opening_tries_both_and_encrypting_refuses_to_guess() {
    let t = Sandbox::with_file();
    t.sh(&format!("XTINK_PASSPHRASE=pw xtink encrypt {CHEAP} -o p.xtk")).ok();
    let both = "XTINK_KEY_FILE=key XTINK_PASSPHRASE=pw";
    t.sh(&format!("{both} xtink verify a.xtk p.xtk")).ok();
    t.sh(&format!("{both} xtink encrypt key")).fails(2, "XTINK_KEY_FILE").says("XTINK_PASSPHRASE");
    t.sh(&format!("{both} xtink encrypt -k key key")).ok();
}
