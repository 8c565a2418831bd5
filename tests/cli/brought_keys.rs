//! The keys that people already have: SSH keys, age plugins and identity files with a passphrase.

mod options;
mod plugins;
mod real_tools;
mod ssh;

use std::process::Stdio;

use rexpect::session::spawn_command;

use crate::sandbox::*;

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

/// A sandbox with the sample SSH keys, and the files `a` and `b`.
fn with_ssh_keys() -> Sandbox {
    let t = Sandbox::new();
    t.sh(&format!("cp '{}'/* . && echo 1 > a && echo 2 > b", fixture("frozen/ssh").display())).ok();
    t
}
