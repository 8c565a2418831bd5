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
