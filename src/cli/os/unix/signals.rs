//! Ending by a signal, and leaving nothing behind.
//!
//! Most runs have nothing to clean up, and leave the signals at their defaults. A thread starts to
//! watch them only once there is a temporary name, or a terminal with its echo off.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io, process, thread};

use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;

use super::terminal;
use crate::os::doomed;

/// Those that end a process, can be caught, and come from outside it.
const FATAL: [i32; 10] =
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF];

pub(super) fn set_handlers() {
    // With any handler, passing the file size limit is an error from `write` and not a core dump.
    _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    // A parent may leave this one ignored, and then a child's exit status is thrown away.
    _ = signal_hook::flag::register(SIGCHLD, Arc::default());
}

pub(in crate::os) fn watch_signals() -> io::Result<()> {
    static WATCHING: AtomicBool = AtomicBool::new(false);
    if !WATCHING.swap(true, Ordering::Relaxed) {
        let ignored = ignored_signals().unwrap_or(0);
        let mut signals =
            Signals::new(FATAL.iter().filter(|&signal| ignored >> (signal - 1) & 1 == 0))?;
        thread::Builder::new().spawn(move || signals.forever().next().map(die))?;
    }
    Ok(())
}

/// The signals that the parent chose to ignore, as `nohup` does. Only Linux tells.
fn ignored_signals() -> Option<u64> {
    let status = fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

pub fn die_interrupted() -> ! {
    die(SIGINT)
}

/// Rust starts with SIGPIPE ignored, so this is up to us.
pub fn die_of_broken_pipe() -> ! {
    die(SIGPIPE)
}

fn die(signal: i32) -> ! {
    terminal::restore();
    doomed::remove_all();
    _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(128 + signal)
}
