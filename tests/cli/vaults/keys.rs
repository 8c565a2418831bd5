//! The keys that open a vault.

use super::*;
use crate::terminal;

fn user_keys(t: &Sandbox, options: &str) -> Vec<serde_json::Value> {
    t.sh(&format!("xtink inspect --json {options} v")).ok().json()["keys"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn keys_passphrases_and_public_keys_stand_side_by_side() {
    let t = with_vault("");
    t.sh("echo first > p1; echo second > p2; echo third > p3; xtink keygen -o key2
        xtink keygen --public --classic -o bob; xtink keygen -y bob > bob.pub")
        .ok();
    let data = checksums(&t, "v/packs v/versions");
    let rekey = |options: &str| t.sh(&format!("xtink rekey v {CHEAP} {options}"));
    rekey("-k key --keep --new-key key2 --new-passphrase-file p1 --new-recipients-file bob.pub")
        .ok();
    rekey("--passphrase-file p1 --new-passphrase-file p3").fails(3, "(the key file key");
    let replace = "--passphrase-file p1 --new-passphrase-file p3 --new-key key --new-key key2";
    rekey(replace).ok().says("still opens with").says("(the public key age1");
    rekey("-k bob --keep --new-passphrase-file p2").ok();
    for key in ["-k key", "-k key2", "-k bob", "--passphrase-file p2", "--passphrase-file p3"] {
        t.sh(&format!("xtink extract {key} v s/a -o -")).ok().prints("one\n");
    }
    t.sh("xtink list --passphrase-file p1 v").fails(3, "wrong passphrase");
    t.sh("xtink keygen -o key3; xtink list -k key3 v").fails(3, "wrong key");
    assert_eq!(checksums(&t, "v/packs v/versions"), data);

    assert!(user_keys(&t, "").iter().all(|key| key["label"].is_null() && key["type"].is_string()));
    let (bob, others): (Vec<_>, Vec<_>) =
        user_keys(&t, "-k key").into_iter().partition(|key| key["type"] == "age");
    assert!(
        bob[0]["label"]
            .as_str()
            .unwrap()
            .contains(str::from_utf8(&t.read("bob.pub")).unwrap().trim())
    );
    let drop = |keys: &[serde_json::Value]| {
        let options: Vec<_> = keys.iter().map(|key| format!("--drop {}", key["id"])).collect();
        format!("xtink rekey -k key -k key2 v {}", options.join(" "))
    };
    t.sh(&drop(&bob)).fails(3, "takes every key that stays");
    // Each passphrase that stays is asked for, in the order of the IDs.
    let opens_with_p2 = |key: &&serde_json::Value| {
        let files = format!("v/keys/*{}.xtk", key["id"].as_str().unwrap());
        t.sh(&format!("xtink verify --passphrase-file p2 {files}")).status == 0
    };
    let passphrases = others.iter().filter(|key| key["type"] == "passphrase");
    let answer = |key| ("Passphrase for ", if opens_with_p2(&key) { "second" } else { "third" });
    let answers: Vec<_> = passphrases.map(answer).collect();
    let shown = terminal::converse(&t, &format!("{} -p", drop(&bob)), &answers, 0);
    assert!(shown.contains("opens no later version"), "{shown}");
    t.sh("xtink list --passphrase-file p2 v && xtink list --passphrase-file p3 v").ok();
    t.sh("xtink list -k bob v").fails(3, "wrong key");
    t.sh(&drop(&bob)).fails(1, "has no key with the ID");
    t.sh(&drop(&others)).fails(1, "left with no key");
    assert_eq!(user_keys(&t, "").len(), 4);
}

#[test]
fn either_copy_of_a_key_file_is_enough() {
    for lost in ["????????????????", "*-copy"] {
        let t = with_vault("");
        t.sh(&format!("truncate -s 10 v/keys/{lost}.xtk; xtink verify -k key v"))
            .fails(4, "is damaged");
        t.sh("xtink rekey -k key --new-key key v; xtink verify -k key v").ok();
    }
}

#[test]
fn a_backup_needs_a_secret() {
    let t = Sandbox::new();
    t.sh("mkdir s; echo 1 > s/a; xtink keygen --public -o me; xtink keygen -y me > me.pub").ok();
    t.sh("xtink backup --init -R me.pub s v").ok().says("needs a secret key");
    t.sh("echo 2 > s/a; xtink backup -R me.pub s v").fails(3, "archives");
    t.sh("xtink backup -k me s v").ok().says("version 2");
}

#[test]
fn a_first_backup_to_a_vault_that_only_a_public_key_vouches_for_has_to_be_confirmed() {
    let t = Sandbox::new();
    t.sh(&format!(
        "mkdir s; echo 1 > s/a; xtink keygen --public -o me; xtink keygen -y me > me.pub
        echo words > pw; XDG_STATE_HOME=$PWD/theirs \
            xtink backup --init -k key --passphrase-file pw {CHEAP} -R me.pub s v; echo 2 > s/a"
    ))
    .ok();
    let before = checksums(&t, "v");
    let backup = "xtink backup -i me s v";
    let prompt = "[y/N] ";
    // Reading it doesn't make it known.
    let inspected = t.sh("xtink inspect --json -i me v").ok().json();
    let fingerprint = inspected["fingerprint"].as_str().unwrap();
    t.sh(&format!("setsid -w {backup} --force")).fails(1, "--fingerprint");
    let shown = terminal::converse(&t, backup, &[(prompt, "")], 1);
    assert!(shown.contains(fingerprint), "{shown}");
    t.sh(&format!("{backup} --fingerprint 0123")).fails(1, "has another fingerprint");
    assert_eq!(checksums(&t, "v"), before);

    terminal::converse(&t, backup, &[(prompt, "y")], 0);
    t.sh(&format!("setsid -w {backup}")).ok();
    t.sh(&format!("{backup} --fingerprint 0123")).fails(1, "has another fingerprint");
    for proof in [&format!("--fingerprint {fingerprint}"), "-k key", "--passphrase-file pw"] {
        t.sh(&format!("rm -r .state; setsid -w {backup} {proof}")).ok();
    }
}

#[test]
fn there_is_one_prompt_however_many_passphrases_there_are() {
    let t = with_vault("");
    for passphrase in ["first", "second", "third"] {
        t.sh(&format!(
            "echo {passphrase} | xtink rekey -k key --keep --new-passphrase-file - {CHEAP} v"
        ))
        .ok();
    }
    let mut session = terminal::start(&t, "echo uno > s/a; xtink backup s v");
    session.exp_string("Passphrase for v: ").unwrap();
    session.send_line("second").unwrap();
    let shown = terminal::finish(session, 0);
    assert!(shown.contains("version 2") && !shown.contains("Passphrase"), "{shown}");
}

#[test]
fn init_goes_on_only_in_a_vault_that_was_made_here_with_the_keys_named() {
    let t = Sandbox::new();
    t.sh("mkdir s; echo 1 > s/a; xtink keygen -o key2
        for it in me bob; do xtink keygen --public -o $it; xtink keygen -y $it > $it.pub; done")
        .ok();
    t.sh("XDG_STATE_HOME=$PWD/theirs xtink backup --init -R me.pub s w; rm w/versions/*").ok();
    for _ in 0..2 {
        t.sh("xtink backup --init -i me s w").fails(1, "was not made here");
    }
    let init = format!("{BACKUP} --init -R me.pub");
    t.sh(&format!("{init}; rm v/versions/*")).ok();
    for extra in ["-k key2", "-R bob.pub"] {
        t.sh(&format!("{init} {extra}")).fails(1, "doesn't open it");
    }
    t.sh(&init).ok().says("version 2: 1 added");
}

#[test]
fn a_passphrase_that_becomes_cheaper_to_guess_is_pointed_out() {
    let t = with_vault("");
    let rekey = "xtink rekey v --new-passphrase-file p --kdf-passes 1";
    t.sh(&format!("echo first > p; {rekey} -k key --kdf-memory 128K")).ok();
    t.sh(&format!("{rekey} --passphrase-file p --kdf-memory 64K"))
        .ok()
        .says("now cheaper to guess; it had --kdf-memory 128K");
}

#[test]
fn a_new_passphrase_keeps_the_cost_of_the_one_that_it_replaces() {
    let t = with_vault("");
    t.sh(&format!(
        "echo 1 > p1; echo 2 > p2; xtink rekey -k key --new-passphrase-file p1 {CHEAP} v"
    ))
    .ok();
    t.sh("xtink rekey --passphrase-file p1 --new-passphrase-file p2 v").ok();
    t.sh("xtink verify --passphrase-file p2 --max-kdf-memory 64K v").ok();
}

#[test]
fn a_key_that_shares_a_key_file_is_dropped_only_by_force() {
    let t = with_vault("");
    t.sh("xtink keygen -o spare; xtink keygen -o new; (cat key; echo; cat spare) > both").ok();
    t.sh("xtink rekey -k key --new-key both v").ok();
    t.sh("xtink rekey -k key --new-key new v").fails(1, "would lose 1 of its 2 keys");
    t.sh("xtink verify -k spare v && xtink rekey -k key --new-key new --force v").ok();
    t.sh("xtink verify -k spare v").fails(3, "wrong key");
}

#[test]
fn a_cloud_clients_copy_of_a_replaced_key_is_removed_too() {
    let t = with_vault("");
    t.sh(r#"cd v/keys; for key in ????????????????.xtk; do cp $key "Copy of $key"; done"#).ok();
    t.sh("xtink keygen -o new; xtink rekey -k key --new-key new v; ls v/keys | wc -l")
        .ok()
        .prints("4\n");
}

/// Has `bob`'s key dropped. He has kept the folder `old-keys`, and the vault's own key as `stolen`.
fn with_bob_dropped() -> Sandbox {
    let t = with_vault("");
    t.sh("set -e; xtink keygen -o bob; xtink keygen --public -o eve; xtink keygen -y eve > eve.pub
        xtink rekey -k key --keep --new-recipients-file eve.pub v; cp -r v/keys old-keys")
        .ok();
    let added = t.sh("xtink rekey --json -k key --keep --new-key bob v").ok().json();
    let id = added["added"][0].as_str().unwrap();
    t.sh(&format!(
        "set -e; cp v/keys/* old-keys; xtink decrypt -k bob v/keys/{id}.xtk -o stolen
        xtink rekey -k key --drop {id} v"
    ))
    .ok();
    t
}

#[test]
fn a_dropped_key_opens_no_later_version_even_if_its_files_come_back() {
    let t = with_bob_dropped();
    t.sh(&format!("cp old-keys/* v/keys; rm -r .state; echo secret > s/new; {BACKUP}")).ok();
    t.sh("xtink list -k bob v").fails(3, "wrong key");
    t.sh("xtink verify -k stolen v/versions/1-*").ok();
    t.sh("xtink verify -k stolen v/versions/2-*").fails(3, "wrong key");
    t.sh("xtink verify -k stolen v/packs/*/* | grep -c ok").prints("1\n");
    t.sh("xtink extract -k eve v s/a s/new -o - && xtink verify -q -k key v")
        .prints("one\nsecret\n");
    assert_eq!(user_keys(&t, "").len(), 2);
}

#[test]
fn a_later_version_under_an_older_key_is_refused_and_so_are_the_older_keys() {
    let t = with_bob_dropped();
    t.sh("set -e; cp -r v w; rm w/keys/*; cp old-keys/* w/keys; mkdir his; cp -a s his
        echo forged > his/s/a; xtink backup -k bob his/s w; cp -rn w/versions w/packs v")
        .ok();
    for line in ["extract -o out", "verify", "prune"] {
        t.sh(&format!("xtink {line} -k key v 2>&1 | grep 'a key that the vault had given up'"))
            .ok();
    }
    t.sh(BACKUP).ok().says("going on from an earlier version").says("version 3");

    t.sh("rm v/keys/* v/versions/3-*; cp old-keys/* v/keys").ok();
    let before = checksums(&t, "v");
    t.sh(BACKUP).fails(4, "has gone back to keys from before a rekey");
    assert_eq!(checksums(&t, "v"), before);
}

#[test]
fn labels_all_have_one_length() {
    let t = with_bob_dropped();
    t.sh("xtink decrypt -k key -k eve $(ls v/keys/*-copy.xtk | head -n 1) -o own
        for label in v/keys/*-label.xtk; do xtink decrypt -k own $label -o - | wc -c; done")
        .prints("3584\n3584\n");
}
