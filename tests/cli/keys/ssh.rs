//! SSH keys on the command line. The library's tests try every form of their text.

use super::{converse, with_ssh_keys};
use crate::sandbox::*;

#[test]
fn an_ssh_key_is_a_recipient_and_its_private_key_opens() {
    let t = with_ssh_keys();
    t.sh("cat ed25519.pub rsa.pub > authorized_keys && xtink encrypt -R authorized_keys a").ok();
    t.sh("xtink decrypt -k ed25519 < a.xtk && xtink -d -i rsa < a.xtk").ok().prints("1\n1\n");
    t.sh("xtink encrypt -r \"$(cat rsa.pub)\" b && xtink decrypt -k rsa-pem < b.xtk")
        .ok()
        .prints("2\n");
    t.sh("xtink verify -k ed25519 b.xtk").fails(3, "wrong key");
}

#[test]
fn the_frozen_sample_opens() {
    let t = with_ssh_keys();
    for key in ["ed25519", "rsa"] {
        t.sh(&format!("xtink decrypt -k {key} < keys.xtk")).ok().prints(pattern(2500));
    }
}

#[test]
fn an_unusable_key_is_named_and_blocks_only_encrypting() {
    let t = with_ssh_keys();
    let named = "line 1: SSH keys of the kind ecdsa-sha2-nistp256";
    t.sh("cat ecdsa ed25519 > both && cat ecdsa.pub ed25519.pub > both.pub").ok();
    t.sh("xtink encrypt -R both.pub a").fails(3, &format!("both.pub: {named}")).says("hint: ask");
    t.sh("xtink encrypt -i both a").fails(3, &format!("both: {named}"));
    t.sh("xtink encrypt -R ed25519.pub a").ok();
    t.sh("xtink verify -k both a.xtk").ok().says(&format!("both: {named}"));
    t.sh("xtink verify -k ecdsa -k ed25519 a.xtk").ok().says(&format!("ecdsa: {named}"));
    t.sh("xtink verify -k ecdsa a.xtk").fails(3, &format!("ecdsa: {named}"));
    t.sh("xtink verify -k missing -k ed25519 a.xtk").fails(1, "missing");
}

#[test]
fn the_wrong_half_of_a_pair_is_explained() {
    let t = with_ssh_keys();
    t.sh("xtink verify -k ed25519.pub keys.xtk").fails(3, "the file without .pub");
    t.sh("xtink encrypt -R ed25519 a").fails(3, "the .pub file beside it");
    t.sh("xtink encrypt -k ed25519 a").fails(3, "the .pub file beside it");
    t.sh("xtink encrypt -r ed25519.pub a").fails(3, "use -R");
    t.sh("xtink encrypt -R \"$(cat ed25519.pub)\" a").fails(2, "pass it with -r");
    t.sh("xtink encrypt -r $(cat ed25519.pub) a").fails(3, "in quotes");
    let secret = String::from_utf8(t.read("ed25519")).unwrap();
    let run = t.sh("xtink verify \"--key=$(cat ed25519)\" keys.xtk").fails(2, "in place of a file");
    assert!(!run.stderr.contains(secret.lines().nth(3).unwrap()));
}

#[test]
fn a_keys_passphrase_is_asked_for_once_and_only_when_it_is_needed() {
    let t = with_ssh_keys();
    t.sh("xtink encrypt -R ed25519-protected.pub a b").ok();
    let (verify, prompt) = ("xtink verify -k ed25519-protected", "for the key ed25519-protected: ");
    let answers = [(prompt, "no"), (prompt, "open sesame")];
    let shown = converse(&t, &format!("{verify} a.xtk b.xtk"), &answers, 0);
    assert!(shown.contains("try again") && !shown.contains("sesame"), "{shown}");

    let shown = converse(&t, &format!("{verify} a.xtk b.xtk"), &[(prompt, "no"); 3], 3);
    assert!(shown.contains("b.xtk: wrong passphrase for ed25519-protected"), "{shown}");
    assert!(converse(&t, &format!("{verify} keys.xtk"), &[], 3).contains("wrong key"));
    t.sh(&format!("echo open sesame | {verify} --passphrase-file - a.xtk")).ok();
}

#[test]
fn no_private_key_is_overwritten() {
    let t = with_ssh_keys();
    for key in ["ed25519", "ed25519-protected", "rsa-pem"] {
        let before = t.read(key);
        t.sh(&format!("xtink encrypt -f -k key -o {key} a")).fails(1, "key");
        assert_eq!(t.read(key), before);
    }
}
