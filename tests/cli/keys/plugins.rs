//! Plugins, played by a script that keeps the file key in the clear.

use bech32::{Bech32, Hrp};

use super::converse;
use crate::sandbox::*;

/// Hears the client out, and then does as the file `behaviour` says.
const PLUGIN: &str = r#"#!/bin/sh
cd "$(dirname "$0")"
echo "$1" >> runs
while read -r line && [ "$line" != "-> done" ]; do
    case $line in "-> add-identity "*) identities="$identities ${line##* }" ;; esac
    case $line in "-> wrap-file-key" | "-> recipient-stanza 0 mock") read -r key ;; esac
done
read -r line
say() { printf '%s\n' "-> $1" "$2"; read -r reply; read -r answer; }
. ./behaviour
case $1,$key in
    *,) ;;
    *=recipient-v1,*) say "recipient-stanza 0 mock" "$key" ;;
    *) say "file-key 0" "$key" ;;
esac
say done
"#;

/// Asks `PIN?`, notes the answer, and fails with `bad PIN` unless it is the one in the file `pin`.
const WITH_PIN: &str = r#"
say request-secret UElOPw; echo "$answer" >> answers
[ "$answer" = "$(cat pin)" ] || { say "error internal" YmFkIFBJTg; key=; }"#;

const ON_PATH: &str = "PATH=$PWD:$PATH";

/// Has the plugin, its identity `id` and recipient `to`, and three files for it in `tree`.
fn with_plugin() -> Sandbox {
    let t = Sandbox::new();
    let encode = |prefix| bech32::encode::<Bech32>(Hrp::parse(prefix).unwrap(), b"1").unwrap();
    t.write("to", encode("age1mock"));
    t.write("id", encode("age-plugin-mock-").to_uppercase());
    t.write("script", PLUGIN);
    // Another test's child could inherit a file that this process had open, and make it busy.
    t.sh("cp script age-plugin-mock; chmod +x age-plugin-mock; : > behaviour; mkdir tree").ok();
    t.sh("echo 1 > tree/a; echo 2 > tree/b; echo 3 > tree/c").ok();
    t.sh(&format!("{ON_PATH} xtink encrypt -R to tree/* && rm runs tree/?")).ok();
    t
}

#[test]
fn a_plugin_wraps_for_a_recipient_or_an_identity_and_unwraps() {
    let t = with_plugin();
    t.sh(&format!("{ON_PATH} xtink decrypt -k id < tree/a.xtk")).ok().prints("1\n");
    t.sh(&format!("{ON_PATH}; echo 4 | xtink -e -i id | xtink -d -i id")).ok().prints("4\n");
    t.sh(&format!("{ON_PATH} xtink keygen -y id")).fails(3, "age-plugin-mock alone knows");
    t.sh("xtink keygen --public --classic -o mine 2> public; xtink encrypt -R public to").ok();
    t.sh(&format!("{ON_PATH} xtink verify -k id to.xtk")).fails(3, "wrong key");
}

#[test]
fn a_plugin_runs_only_when_the_users_key_names_it_and_is_needed() {
    let t = with_plugin();
    t.sh("xtink keygen --public --classic -o mine 2> public; xtink encrypt -R public to").ok();
    t.sh(&format!("{ON_PATH} xtink verify -k mine tree/a.xtk")).fails(3, "wrong key");
    t.sh(&format!("{ON_PATH}; xtink inspect tree/a.xtk && xtink verify -k id -k mine to.xtk")).ok();
    assert!(!t.path("runs").exists());
}

#[test]
fn a_plugin_does_not_get_the_passphrase() {
    let t = with_plugin();
    t.write("behaviour", r#"echo "[$XTINK_PASSPHRASE]" >> seen"#);
    t.sh(&format!("{ON_PATH}; export XTINK_PASSPHRASE=pw; xtink -e -R to | xtink verify -k id"))
        .ok();
    assert_eq!(t.read("seen"), b"[]\n[]\n");
}

#[test]
fn agedebug_shows_the_exchange_and_an_unknown_command_is_answered() {
    let t = with_plugin();
    t.write("behaviour", "echo complaint >&2; say 'novelty 1 2' AAAA");
    t.sh(&format!("{ON_PATH} AGEDEBUG=plugin xtink verify -k id tree/a.xtk"))
        .ok()
        .says("complaint")
        .says("-> novelty 1 2\nAAAA\n-> unsupported\n");
}

#[test]
fn a_missing_plugin_is_named_and_does_not_block_another_key() {
    let t = with_plugin();
    let missing = "the plugin age-plugin-mock is not installed";
    t.sh("xtink encrypt -R to key").fails(3, missing);
    t.sh("xtink verify -k id tree/a.xtk").fails(3, missing);
    t.sh("(cat id; echo; cat key) > both; xtink encrypt -k key to").ok();
    t.sh("xtink verify -k both to.xtk").ok().says(missing);
    t.sh("xtink verify -q -k both tree/a.xtk").fails(3, missing);
}

#[test]
fn a_plugin_that_misbehaves_is_blamed_and_the_file_is_not() {
    let t = with_plugin();
    let (opening, locking) = ("decrypt -k id tree/a.xtk -o out", "encrypt -R to key -o out");
    let both = &[opening, locking][..];
    let flood = "i=0; while [ $i -lt 130 ]; do say 'recipient-stanza 0 x'; i=$((i+1)); done";
    for (behaviour, commands, cause) in [
        ("exit 1", both, "hung up"),
        ("kill -KILL $$", both, "hung up"),
        ("echo hello there", both, "said something that is not in age's plugin protocol"),
        ("printf '\\377\\n'", both, "said something that is not in age's plugin protocol"),
        ("say 'error internal' bm8gdG9rZW4; key=", both, "failed: (internal) no token"),
        ("key=AAAAAAAAAAAAAAAAAAAAAA", &[opening], "gave a key that is not this file's"),
        ("key=AAAA", &[opening], "gave a key that is not this file's"),
        ("key=", &[locking], "failed"),
        ("say 'recipient-stanza 0 scrypt' AAAA", &[locking], "encrypts with a passphrase"),
        (flood, &[locking], "made more than a header has room for"),
    ] {
        t.write("behaviour", behaviour);
        for command in commands {
            let run = t.sh(&format!("{ON_PATH} xtink {command}"));
            let run = run.fails(3, &format!("the plugin age-plugin-mock {cause}"));
            assert!(!run.stderr.contains("damaged") && !t.path("out").exists());
        }
    }
    for (script, cause) in [("#!/bin/sh", "hung up"), ("#!/no/such/shell", "can't be started")] {
        t.sh(&format!("echo '{script}' > age-plugin-mock")).ok();
        for command in both {
            t.sh(&format!("{ON_PATH} xtink {command}")).fails(3, cause);
        }
    }
}

#[test]
fn a_plugins_labels_decide_what_it_is_mixed_with() {
    let t = with_plugin();
    t.sh("xtink keygen --public -o mine 2> public").ok();
    let encrypt = format!("{ON_PATH} xtink encrypt -R to -R public key");
    t.sh(&encrypt).fails(1, "can't be mixed");
    t.write("behaviour", "say 'labels postquantum'");
    t.sh(&format!("{encrypt} && xtink verify -k mine key.xtk")).ok();
}

#[test]
fn many_files_ask_for_the_pin_once_and_a_wrong_one_is_never_repeated() {
    let t = with_plugin();
    t.write("behaviour", WITH_PIN);
    t.write("pin", "MTIzNA");
    let verify = format!("{ON_PATH} xtink verify -k id tree/*.xtk");
    let shown = converse(&t, &verify, &[("PIN? ", "0000"), ("PIN? ", "1234")], 3);
    assert!(shown.contains("bad PIN") && !shown.contains("1234"), "{shown}");
    assert_eq!(t.read("answers"), b"MDAwMA\nMTIzNA\nMTIzNA\n");

    let decrypt = format!("{ON_PATH} xtink decrypt -k id tree/*.xtk");
    converse(&t, &decrypt, &[("PIN? ", "1234")], 0);
    converse(&t, &format!("{ON_PATH} xtink encrypt -f -R to tree/?"), &[("PIN? ", "1234")], 0);
}

#[test]
fn a_pin_goes_only_to_the_key_that_it_was_typed_for() {
    let t = with_plugin();
    let second = bech32::encode::<Bech32>(Hrp::parse("age-plugin-mock-").unwrap(), b"2").unwrap();
    t.write("id2", second.to_uppercase());
    // Files are for the two identities by turns, and each asks the same question.
    let behaviour = r#"case "$identities" in
        *"$(cat id)"*) say request-secret UElOPw; echo "$answer" >> answers
                       mv id was; mv id2 id; mv was id2 ;;
        *) key= ;;
    esac"#;
    t.write("behaviour", behaviour);
    let verify = format!("{ON_PATH} xtink verify -k id -k id2 tree/*.xtk");
    converse(&t, &verify, &[("PIN? ", "1234"), ("PIN? ", "5678")], 0);
    assert_eq!(t.read("answers"), b"MTIzNA\nNTY3OA\nMTIzNA\n");
}

#[test]
fn an_answer_that_stops_working_is_asked_for_again() {
    let t = with_plugin();
    t.write("behaviour", format!("{WITH_PIN}; echo NTY3OA > pin"));
    t.write("pin", "MTIzNA");
    let verify = format!("{ON_PATH} xtink verify -k id tree/*.xtk");
    converse(&t, &verify, &[("PIN? ", "1234"), ("PIN? ", "5678")], 0);
    assert_eq!(t.read("answers"), b"MTIzNA\nMTIzNA\nNTY3OA\nNTY3OA\n");
}

#[test]
#[cfg(target_os = "linux")]
fn plugins_that_have_ended_do_not_pile_up() {
    let t = with_plugin();
    t.write("behaviour", "cat /proc/$PPID/task/*/children | wc -w > children");
    let files = "tree/a.xtk ".repeat(40);
    t.sh(&format!("{ON_PATH} xtink verify -k id {files}")).ok();
    let children: u32 = t.sh("cat children").text().trim().parse().unwrap();
    assert!((1..20).contains(&children), "{children}");
}

#[test]
fn messages_and_questions_reach_the_user_as_text() {
    let t = with_plugin();
    // These say `touch ESC[2J`, `Name?`, and `Go on?` with the choices `retry` and `skip`.
    let behaviour = r#"say msg dG91Y2ggG1sySg
        say request-public TmFtZT8; echo "$answer" > answers
        say "confirm cmV0cnk c2tpcA" R28gb24/; echo "$reply" >> answers"#;
    t.write("behaviour", behaviour);
    let answers = [("Name? ", "me"), ("[2] skip: ", "what"), ("[2] skip: ", "2")];
    let shown = converse(&t, &format!("{ON_PATH} xtink verify -k id tree/a.xtk"), &answers, 0);
    assert!(shown.contains("age-plugin-mock: touch ") && !shown.contains("\x1b[2J"), "{shown}");
    assert_eq!(t.read("answers"), b"bWU\n-> ok no\n");
}
