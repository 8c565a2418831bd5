//! What happens in a terminal.

use std::process::Stdio;

use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::*;

/// Runs a script in a pseudo-terminal that has echo on. It ends by printing `status N` and `stty`.
fn terminal(t: &Sandbox, script: &str) -> PtySession {
    let mut command =
        t.shell(&format!("stty echo; trap : INT; {script}; echo \"status $?\"; stty -a"));
    command.stdin(Stdio::inherit()).env("TERM", "xterm");
    spawn_command(command, Some(60_000)).unwrap()
}

/// Answers a prompt, and returns what came before it.
fn answer(session: &mut PtySession, prompt: &str, text: &str) -> String {
    let before = session.exp_string(prompt).unwrap();
    session.send_line(text).unwrap();
    before
}

/// Checks the status and that echo is on, and returns what came before.
#[track_caller]
fn finish(mut session: PtySession, status: i32) -> String {
    let rest = session.exp_eof().unwrap();
    assert!(rest.contains(&format!("status {status}\r")), "{rest}");
    assert!(rest.split_whitespace().any(|word| word == "echo"), "echo is off: {rest}");
    rest
}

fn with_passphrase_files() -> Sandbox {
    let t = Sandbox::new();
    t.sh(&format!(
        "echo 1 > a; echo 2 > b; XTINK_PASSPHRASE=secret xtink encrypt {CHEAP} a b; rm a b"
    ))
    .ok();
    t
}

#[test]
fn the_prompt_uses_the_terminal_while_data_comes_on_stdin() {
    let t = Sandbox::new();
    let mut session = terminal(&t, &format!("echo data | xtink encrypt {CHEAP} > a.xtk"));
    answer(&mut session, "New passphrase: ", "s\u{e9}cret words");
    let shown = answer(&mut session, "Repeat the passphrase: ", "s\u{e9}cret words");
    assert!(!(shown + &finish(session, 0)).contains("words"));
    t.sh("XTINK_PASSPHRASE='s\u{e9}cret words' xtink decrypt < a.xtk").ok().prints("data\n");
}

#[test]
fn a_mismatched_passphrase_writes_nothing() {
    let t = Sandbox::with_file();
    let mut session = terminal(&t, "xtink encrypt key a.xtk");
    answer(&mut session, "New passphrase: ", "one");
    answer(&mut session, "Repeat", "two");
    assert!(finish(session, 3).contains("don't match"));

    let mut session = terminal(&t, "xtink encrypt key");
    answer(&mut session, "New passphrase: ", "");
    for _ in 0..3 {
        answer(&mut session, "Type it back: ", "");
    }
    assert!(finish(session, 3).contains("don't match"));
    assert_eq!(t.listing(), "a.xtk key");
}

#[test]
fn enter_makes_a_passphrase_that_only_the_terminal_sees() {
    let t = Sandbox::new();
    let mut session = terminal(&t, &format!("echo 1 | xtink encrypt {CHEAP} > a.xtk 2> log"));
    answer(&mut session, "New passphrase: ", "");
    let (_, words) = session.exp_regex("([a-z]+-){6}[a-z]+\r").unwrap();
    let words = words.trim();
    answer(&mut session, "Type it back: ", &words[1..]);
    assert!(answer(&mut session, "Type it back: ", words).contains("try again"));
    finish(session, 0);
    t.sh(&format!("cat log; XTINK_PASSPHRASE={words} xtink decrypt < a.xtk")).ok().prints("1\n");
}

#[test]
fn what_is_wrong_with_any_named_file_is_said_before_the_prompt() {
    let t = with_passphrase_files();
    t.sh("echo old > b; mkdir folder; cp a.xtk folder").ok();
    for (line, complaint) in [
        ("xtink decrypt a.xtk b.xtk", "b: already exists"),
        ("xtink -dc a.xtk missing.xtk", "missing.xtk"),
        ("xtink verify a.xtk missing.xtk", "missing.xtk"),
        ("xtink verify --recursive folder missing", "missing"),
    ] {
        let mut session = terminal(&t, line);
        assert!(answer(&mut session, "Passphrase for", "secret").contains(complaint), "{line}");
        assert_eq!(finish(session, 1).matches(complaint).count(), 0, "{line}");
    }
    t.sh("cat a b").ok().prints("1\nold\n");
}

#[test]
fn there_are_three_tries_and_one_passphrase_for_all_the_files() {
    let t = with_passphrase_files();
    for (last, status, listing) in
        [("no", 3, "a.xtk b.xtk key"), ("secret", 0, "a a.xtk b b.xtk key")]
    {
        let mut session = terminal(&t, "xtink decrypt a.xtk b.xtk");
        for text in ["no", "no", last] {
            answer(&mut session, "Passphrase for a.xtk: ", text);
        }
        finish(session, status);
        assert_eq!(t.listing(), listing);
    }
}

#[test]
fn two_prompts_in_one_pipeline_take_turns() {
    let t = with_passphrase_files();
    let xtink = r#"sh -c 'echo $$ >> pids; exec xtink "$@"' -"#;
    let mut session =
        terminal(&t, &format!("{xtink} decrypt < a.xtk | {xtink} encrypt {CHEAP} -o c.xtk"));
    let one_waits_for_its_turn = || {
        let (pids, locks) = (t.sh("cat pids"), std::fs::read_to_string("/proc/locks").unwrap());
        let mut waiters = locks.lines().filter(|line| line.contains("->"));
        waiters.any(|line| pids.text().lines().any(|pid| line.contains(&format!(" {pid} "))))
    };
    for turn in 0..3 {
        let (_, prompt) = session.exp_regex("Passphrase for stdin: |passphrase: ").unwrap();
        if turn == 0 {
            wait_until(one_waits_for_its_turn);
        }
        session.send_line(if prompt.contains("stdin") { "secret" } else { "other" }).unwrap();
    }
    finish(session, 0);
    t.sh("XTINK_PASSPHRASE=other xtink decrypt < c.xtk").ok().prints("1\n");
}

#[test]
fn prompts_in_two_terminals_do_not_wait_for_each_other() {
    let t = with_passphrase_files();
    let mut first = terminal(&t, "xtink decrypt a.xtk");
    first.exp_string("Passphrase").unwrap();
    let mut second = terminal(&t, "xtink decrypt b.xtk");
    answer(&mut second, "Passphrase", "secret");
    finish(second, 0);
    first.send_line("secret").unwrap();
    finish(first, 0);
}

#[test]
fn echo_comes_back_after_ctrl_c_and_after_a_signal() {
    let t = with_passphrase_files();
    let mut session = terminal(&t, "xtink decrypt a.xtk");
    session.exp_string("Passphrase").unwrap();
    session.send_control('c').unwrap();
    finish(session, 130);

    let mut session = terminal(&t, "sh -c 'echo $$ > pid; exec xtink decrypt a.xtk'");
    session.exp_string("Passphrase").unwrap();
    t.sh("kill $(cat pid)").ok();
    finish(session, 143);
    assert_eq!(t.listing(), "a.xtk b.xtk key pid");
}

#[test]
fn rekey_asks_for_the_old_passphrase_and_then_the_new() {
    let t = with_passphrase_files();
    let mut session = terminal(&t, &format!("xtink rekey {CHEAP} a.xtk b.xtk"));
    answer(&mut session, "Passphrase for a.xtk: ", "secret");
    answer(&mut session, "New passphrase: ", "new");
    answer(&mut session, "Repeat", "new");
    finish(session, 0);
    t.sh("XTINK_PASSPHRASE=new xtink verify a.xtk b.xtk").ok();
}

#[test]
fn a_key_and_a_prompt_make_two_slots() {
    let t = Sandbox::new();
    let mut session = terminal(&t, &format!("echo 1 | xtink encrypt {CHEAP} -k key -p -o a.xtk"));
    answer(&mut session, "New passphrase: ", "pw");
    answer(&mut session, "Repeat", "pw");
    finish(session, 0);
    t.sh("xtink verify -k key a.xtk && XTINK_PASSPHRASE=pw xtink verify a.xtk").ok();
}

#[test]
fn ciphertext_never_meets_a_terminal_and_a_costly_file_never_prompts() {
    let t = Sandbox::new();
    assert!(finish(terminal(&t, "xtink encrypt < key"), 1).contains("won't write ciphertext"));
    assert!(finish(terminal(&t, "xtink decrypt"), 1).contains("won't read ciphertext"));
    let costly = fixture("vectors/files/passphrase-too-costly.xtk");
    assert!(
        finish(terminal(&t, &format!("xtink verify '{}'", costly.display())), 1).contains("limit")
    );
}

#[test]
fn progress_shows_only_for_slow_work_and_not_when_quiet() {
    let t = Sandbox::new();
    let slow = "{ echo; sleep 1.5; echo; } | xtink encrypt -k key -f -o out";
    assert!(finish(terminal(&t, slow), 0).contains("B/s"));
    assert!(!finish(terminal(&t, &format!("{slow} -q")), 0).contains("B/s"));
    assert_eq!(t.sh(slow).ok().stderr, "");
}

#[test]
fn likely_slips_get_advice_in_a_terminal_and_not_in_a_script() {
    let t = Sandbox::with_file();
    for (line, advice) in [
        ("xtink decrypt -f -k key a.xtk > out", "wrote a; to write to stdout"),
        ("xtink encrypt -f -k key key | cat", "wrote key.xtk; to write to stdout"),
        ("XTINK_PASSPHRASE=pw xtink encrypt --kdf-memory 65536 < key > out", "guessing cheap"),
    ] {
        assert!(finish(terminal(&t, line), 0).contains(advice), "{line}");
        assert_eq!(t.sh(line).ok().stderr, "");
    }
    assert!(!finish(terminal(&t, "xtink decrypt -f -k key a.xtk"), 0).contains("wrote"));
}

#[test]
fn bare_files_and_archives_share_one_prompt() {
    let t = with_passphrase_files();
    t.sh(&format!("mkdir d; echo 3 > d/f; XTINK_PASSPHRASE=secret xtink -e {CHEAP} d; rm -r d"))
        .ok();
    let mut session = terminal(&t, "xtink d.tar.xtk a.xtk b.xtk");
    answer(&mut session, "Passphrase for", "secret");
    assert!(finish(session, 0).contains("wrote a"));
    t.sh("cat a b d/f").prints("1\n2\n3\n");
}

#[test]
fn nothing_is_asked_for_a_run_that_must_fail() {
    let t = with_passphrase_files();
    t.sh("xtink split a.xtk -o p").ok();
    for (line, complaint) in [
        ("xtink extract a.xtk -o key/folder", "key/folder: can't create"),
        ("xtink backup --init p key/vault", "key/vault: can't create"),
        ("xtink decrypt --header p/header p/missing", "p/missing: can't open"),
        ("xtink encrypt -o out --from-command -- no-such-program", "no such program"),
    ] {
        assert!(finish(terminal(&t, line), 1).contains(complaint), "{line}");
    }
}
