//! Running a script where a person would: in a pseudo-terminal.

use std::process::Stdio;

use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::*;

/// Starts a script that ends by printing `status N`.
pub fn start(t: &Sandbox, script: &str) -> PtySession {
    // Tests that are started in the background ignore SIGINT, and a shell can't undo that.
    let mut command = t.shell(r#"exec env --default-signal sh -c "$0""#);
    command.arg(format!("trap : INT; {script}; echo \"status $?\""));
    command.stdin(Stdio::inherit()).env("TERM", "xterm");
    spawn_command(command, Some(60_000)).unwrap()
}

/// Checks the status, and returns all that was shown.
#[track_caller]
pub fn finish(mut session: PtySession, status: i32) -> String {
    let shown = session.exp_eof().unwrap();
    assert!(shown.contains(&format!("status {status}\r")), "{shown}");
    shown
}

#[track_caller]
pub fn shown(t: &Sandbox, script: &str, status: i32) -> String {
    finish(start(t, script), status)
}

/// Runs a script in a terminal, answers these prompts in turn, and checks its status. A prompt that
/// is not among them would wait for ever. Returns all that the terminal showed.
#[track_caller]
pub fn converse(t: &Sandbox, script: &str, answers: &[(&str, &str)], status: i32) -> String {
    let mut command = t.shell(&format!("stty echo; {script}; echo \"status $?\""));
    command.stdin(Stdio::inherit());
    let mut session = spawn_command(command, Some(60_000)).unwrap();
    let mut shown = String::new();
    for (prompt, answer) in answers {
        shown += &(session.exp_string(prompt).unwrap() + prompt);
        session.send_line(answer).unwrap();
    }
    shown += &session.exp_eof().unwrap();
    assert!(shown.contains(&format!("status {status}\r")), "{shown}");
    shown
}
