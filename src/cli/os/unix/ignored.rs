//! Which signals the parent chose to ignore, as `nohup` does, and a shell for a background job.
//!
//! A handler would undo that choice, and only unsafe code can ask for a signal's disposition.

use std::fs;
use std::process::{Command, Stdio};

use signal_hook::consts::signal::{SIGHUP, SIGINT, SIGQUIT};

/// One bit for each signal, with signal 1 lowest.
pub(super) fn ignored_signals() -> u64 {
    as_linux_reports().unwrap_or_else(as_a_child_finds)
}

fn as_linux_reports() -> Option<u64> {
    let status = fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

/// A child inherits what is ignored, so it survives sending itself just those signals. SIGQUIT
/// would leave a core file, and is taken to go with SIGINT, as it does in a background job.
fn as_a_child_finds() -> u64 {
    let bit = |signal: i32| 1 << (signal - 1);
    let probes = [("HUP", bit(SIGHUP)), ("INT", bit(SIGINT) | bit(SIGQUIT))];
    let is_ignored = |name| survives(name, &mut Command::new("/bin/sh"));
    probes.into_iter().filter(|(name, _)| is_ignored(name)).map(|(_, bits)| bits).sum()
}

fn survives(signal: &str, shell: &mut Command) -> bool {
    shell.args(["-c", &format!("kill -s {signal} $$")]);
    shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.status().is_ok_and(|status| status.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_survives_only_a_signal_that_is_ignored() {
        let ignoring = r#"trap "" USR2; exec /bin/sh "$@""#;
        assert!(survives("USR2", Command::new("/bin/sh").args(["-c", ignoring, "sh"])));
        assert!(!survives("USR2", &mut Command::new("/bin/sh")));
    }
}
