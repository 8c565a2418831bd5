//! The man pages and the completions, in the programs that use them.

use std::process::Stdio;

use crate::sandbox::*;

#[test]
#[ignore = "needs mandoc"]
fn the_man_pages_pass_the_linter() {
    let pages = fixture("../man");
    Sandbox::new()
        .sh(&format!("mandoc -T lint -W warning '{}'/*.1", pages.display()))
        .ok()
        .prints("");
}

#[test]
#[ignore = "needs bash, zsh and fish"]
fn commands_options_and_paths_complete() {
    let t = Sandbox::new();
    t.write("holiday.mp4.xtk", "");
    for (shell, setup) in [
        ("bash --norc", "source <(xtink completions bash)"),
        ("zsh -f", "autoload compinit; compinit -u -D; source <(xtink completions zsh)"),
        ("fish --no-config", "xtink completions fish | source"),
    ] {
        let mut command = t.shell(&format!("stty echo; exec {shell}"));
        command.stdin(Stdio::inherit()).env("TERM", "xterm").env("HOME", t.path(""));
        let mut session = rexpect::session::spawn_command(command, Some(30_000)).unwrap();
        // With `xtink` made to print its arguments, the completed line shows whatever the shell draws.
        let stand_in = if shell.starts_with("fish") {
            "function xtink; echo \"<$argv>\"; end"
        } else {
            "xtink() { echo \"<$*>\"; }"
        };
        session.send_line(&format!("{setup}; {stand_in}; xtink ready")).unwrap();
        session.exp_string("<ready>").unwrap();
        session.send_line("xtink decr\t--ke\tke\tholi\t").unwrap();
        session.exp_regex("<decrypt --key[ =]key holiday.mp4.xtk>").expect(shell);
        session.send_line("exit").unwrap();
        session.exp_eof().unwrap();
    }
}
