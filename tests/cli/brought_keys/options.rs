//! `XTINK_KEY_FILE`, `keygen -y`, `--classic`, `-i`, and passphrase files for locking.

use super::{converse, with_ssh_keys};
use crate::sandbox::*;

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

#[test]
fn keygen_makes_a_short_pair_and_prints_public_keys() {
    let t = with_ssh_keys();
    let public = t.sh("xtink keygen --public --classic -o id").ok().stderr;
    assert!(public.starts_with("age1") && public.len() == 63, "{public}");
    t.sh("xtink keygen -y id").ok().prints(&public);
    t.sh("cat id id | xtink keygen -y").ok().prints(public.repeat(2));
    t.sh("xtink keygen -y id -o public && cat public").ok().prints(&public);
    assert_eq!(t.mode("public"), 0o644);
    t.sh("xtink encrypt -R public a && xtink verify -k id a.xtk").ok();

    let expected = t.sh("cut -d ' ' -f 1,2 ed25519-protected.pub").stdout;
    t.sh("xtink keygen -y ed25519-protected").ok().prints(expected);
    t.sh("xtink keygen -y key").fails(3, "has no public key");
    t.sh("cat id ecdsa | xtink keygen -y").fails(3, "line 3").prints("");
    t.sh("xtink keygen -y id -f -o id").fails(1, "id");
    t.sh("xtink keygen --classic").fails(2, "--public");
}

#[test]
fn dash_i_encrypts_to_whatever_the_same_file_opens() {
    let t = with_ssh_keys();
    t.sh("xtink keygen --public -o id").ok();
    for key in ["key", "id", "ed25519"] {
        t.sh(&format!("xtink -e -i {key} < a | xtink -d -i {key}")).ok().prints("1\n");
    }
    t.sh("xtink -e -i key -i id a").fails(1, "can't be mixed");
}

#[test]
fn a_structured_file_is_no_new_passphrase_but_still_opens() {
    let t = Sandbox::with_file();
    t.write("json", "{\n  \"password\": \"words\"\n}\n");
    t.sh("xtink encrypt --passphrase-file json").fails(3, "structured file").prints("");
    t.sh("xtink rekey -k key --new-passphrase-file json a.xtk").fails(3, "structured file");
    t.sh(&format!("XTINK_PASSPHRASE={{ xtink encrypt {CHEAP} -o old.xtk")).ok();
    assert_eq!(t.sh("xtink verify -q --passphrase-file json old.xtk").ok().stderr, "");

    t.write("pw", "words\nuser: me\n");
    t.sh(&format!("xtink encrypt {CHEAP} --passphrase-file pw")).ok().says("only its first line");
}

#[test]
fn a_person_who_encrypts_to_a_token_is_advised_to_try_it() {
    let t = Sandbox::new();
    let point = hex::decode("036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296");
    let prefix = bech32::Hrp::parse("age1tag").unwrap();
    t.write("to", bech32::encode::<bech32::Bech32>(prefix, &point.unwrap()).unwrap());
    assert!(converse(&t, "xtink encrypt -R to -o a < key", &[], 0).contains("your token opens"));
    assert_eq!(t.sh("xtink encrypt -r $(cat to) -o b").ok().stderr, "");
}

#[test]
fn a_folder_after_dash_r_gets_a_hint() {
    let t = Sandbox::new();
    t.sh("mkdir Photos; xtink encrypt -r Photos").fails(3, "--recursive");
}
