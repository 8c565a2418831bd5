//! Ending by a signal, and leaving nothing behind.
//!
//! Most runs have nothing to clean up, and leave the signals at their defaults. A thread starts to
//! watch them only once there is a temporary name, a child, or a terminal with its echo off.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use rustix::termios::{OptionalActions, Termios, tcgetpgrp, tcsetattr};
use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;

use super::child;
use crate::cli::os::editing::TIME_TO_KEEP_DRAFT;
use crate::keys::PASSPHRASE_VARIABLE;
use crate::sync::lock;

/// The signals that end a process, can be caught, and come from outside it.
const FATAL: [i32; 10] =
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF];

/// The signals that ask a recording to stop.
const STOPPING: [i32; 3] = [SIGHUP, SIGINT, SIGTERM];

/// The signals that keys send to every program in a terminal's foreground: Ctrl-C and Ctrl-\.
const FROM_KEYS: [i32; 2] = [SIGINT, SIGQUIT];

/// `timeout` signals its child and then its whole group, and that is one request, not two.
const SAME_REQUEST: Duration = Duration::from_millis(50);

/// The latest signal, which the handler itself stores, before the watching thread has woken.
static ARRIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static CATCHES_STOP_SIGNALS: AtomicBool = AtomicBool::new(false);
static IS_EDITING: AtomicBool = AtomicBool::new(false);
/// The signal for which the editor was stopped.
static STOPPED_EDITOR: OnceLock<i32> = OnceLock::new();
static FIRST_REQUEST: OnceLock<Instant> = OnceLock::new();
static WAS_ASKED_AGAIN: AtomicBool = AtomicBool::new(false);

/// What to print if a signal ends the process.
static SIGNAL_MESSAGE: Mutex<&str> = Mutex::new("");

/// The terminal and its settings as they were, while they are changed.
pub(super) static SAVED_TERMINAL: Mutex<Option<(File, Termios)>> = Mutex::new(None);

pub(super) fn set_handlers() {
    // With any handler, passing the file size limit is an error from `write` and not a core dump.
    _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    // A parent may leave this one ignored, and then a child's exit status is thrown away.
    _ = signal_hook::flag::register(SIGCHLD, Arc::default());
    crate::output::before_each_temporary(watch_signals);
}

pub(super) fn watch_signals() -> io::Result<()> {
    static WATCHING: Mutex<bool> = Mutex::new(false);
    let mut watching = lock(&WATCHING);
    if !*watching {
        watch(FATAL.into_iter())?;
        *watching = true;
    }
    Ok(())
}

fn watch(fatal: impl Iterator<Item = i32>) -> io::Result<()> {
    let ignored = ignored_signals();
    let watched: Vec<_> = fatal.filter(|&signal| ignored & bit(signal) == 0).collect();
    let mut signals = Signals::new(&watched)?;
    for signal in watched {
        signal_hook::flag::register_usize(signal, Arc::clone(&ARRIVED), signal as usize)?;
    }
    let watcher = thread::Builder::new().stack_size(256 * 1024);
    watcher.spawn(move || signals.forever().for_each(respond))?;
    Ok(())
}

/// Also cleans up after the fatal signals that are hardly ever sent, for when plaintext is at stake.
pub fn watch_rare_signals() -> io::Result<()> {
    let mut rare = vec![SIGABRT, SIGSYS, SIGTRAP];
    if cfg!(target_os = "linux") {
        // SIGSTKFLT, SIGIO, SIGPWR, and the real-time signals that no C library keeps for itself.
        rare.extend([16, 29, 30]);
        rare.extend(35..=64);
    }
    watch(rare.into_iter())
}

/// From now on SIGINT and SIGQUIT are up to the editor. Any other signal stops the editor, and ends
/// the process only at [`finish_editing`], so that the draft can be kept first.
pub fn start_editing() {
    IS_EDITING.store(true, Ordering::SeqCst);
}

/// Whether a signal is waiting for [`finish_editing`].
pub fn was_editing_interrupted() -> bool {
    waiting_signal().is_some()
}

/// Ends the process if a signal is waiting to.
pub fn finish_editing() {
    if let Some(signal) = waiting_signal() {
        die(signal);
    }
}

fn waiting_signal() -> Option<i32> {
    let latest = arrived().filter(|signal| !FROM_KEYS.contains(signal));
    STOPPED_EDITOR.get().copied().or(latest)
}

fn arrived() -> Option<i32> {
    match ARRIVED.load(Ordering::SeqCst) {
        0 => None,
        signal => Some(signal as i32),
    }
}

fn respond(signal: i32) {
    if IS_EDITING.load(Ordering::SeqCst) {
        respond_while_editing(signal);
    } else if is_request_to_stop(signal) {
        note_request_to_stop(signal);
    } else {
        die(signal);
    }
}

fn respond_while_editing(signal: i32) {
    if FROM_KEYS.contains(&signal) {
        // In the foreground, the terminal has signalled the editor too.
        if !is_in_foreground() {
            child::signal_all(signal);
        }
        return;
    }
    _ = STOPPED_EDITOR.set(signal);
    child::stop_all();
    thread::sleep(TIME_TO_KEEP_DRAFT);
    die(signal);
}

fn note_request_to_stop(signal: i32) {
    if let Some(first) = FIRST_REQUEST.get() {
        if first.elapsed() > SAME_REQUEST {
            WAS_ASKED_AGAIN.store(true, Ordering::Relaxed);
        }
        return;
    }
    _ = FIRST_REQUEST.set(Instant::now());
    // A terminal has signalled the children too, and ffmpeg takes a second signal as an order to
    // drop what it has not written.
    if signal == SIGTERM || !is_in_foreground() {
        child::signal_all(signal);
    }
}

fn is_request_to_stop(signal: i32) -> bool {
    CATCHES_STOP_SIGNALS.load(Ordering::Relaxed) && STOPPING.contains(&signal)
}

/// From now on SIGINT, SIGTERM and SIGHUP don't end the process, but show in [`asked_to_stop`].
pub fn catch_stop_signals() -> io::Result<()> {
    watch_signals()?;
    CATCHES_STOP_SIGNALS.store(true, Ordering::Relaxed);
    Ok(())
}

/// How long ago a stop was asked for. After a second request it is `Duration::MAX`, so that every
/// grace period is over.
pub fn asked_to_stop() -> Option<Duration> {
    if WAS_ASKED_AGAIN.load(Ordering::Relaxed) {
        return Some(Duration::MAX);
    }
    match FIRST_REQUEST.get() {
        Some(first) => Some(first.elapsed()),
        // The watching thread may not have woken yet.
        None => arrived().map(|_| Duration::ZERO),
    }
}

pub fn wait_until_asked_to_stop() {
    FIRST_REQUEST.wait();
}

/// Sets what to tell the user if a signal ends the process.
pub fn set_signal_message(words: &'static str) {
    if words.is_empty() || watch_signals().is_ok() {
        *lock(&SIGNAL_MESSAGE) = words;
    }
}

/// Ends the process now if a signal is about to. Ctrl-C also stops a pipe's producer, and the end
/// of its output must not be sealed or committed in the moment before the watching thread acts.
pub fn die_if_signalled() {
    if let Some(signal) = arrived()
        && !is_request_to_stop(signal)
        && !IS_EDITING.load(Ordering::SeqCst)
    {
        die(signal);
    }
}

pub fn die_interrupted() -> ! {
    die(SIGINT)
}

/// Rust starts with SIGPIPE ignored, so this is up to us.
pub fn die_of_broken_pipe() -> ! {
    die(SIGPIPE)
}

fn die(signal: i32) -> ! {
    // The first thread to come holds this until the end, and any other waits here.
    let words = lock(&SIGNAL_MESSAGE);
    restore_terminal();
    crate::output::remove_temporaries();
    child::stop_all_for_good();
    crate::store::abort_uploads();
    for (path, error) in crate::output::take_leftovers() {
        _ = writeln!(io::stderr(), "xtink: {path:?}: can't remove this temporary copy: {error}");
    }
    _ = io::stderr().write_all(words.as_bytes());
    _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(128 + signal)
}

pub(super) fn restore_terminal() {
    // Held throughout, so that a second thread can't end the process half-way through.
    let mut saved = lock(&SAVED_TERMINAL);
    if let Some((terminal, original)) = saved.take() {
        _ = tcsetattr(terminal, OptionalActions::Now, &original);
    }
}

/// Whether the keys pressed at the terminal, Ctrl-C among them, go to this process's group.
fn is_in_foreground() -> bool {
    let foreground = File::open("/dev/tty").ok().and_then(|terminal| tcgetpgrp(terminal).ok());
    foreground == Some(rustix::process::getpgrp())
}

/// The signals that the parent chose to ignore, as `nohup` does: a bit for each, signal 1 lowest.
/// A handler would undo that choice, and only unsafe code can ask for a signal's disposition.
fn ignored_signals() -> u64 {
    ignored_according_to_proc().unwrap_or_else(ignored_by_a_child)
}

fn ignored_according_to_proc() -> Option<u64> {
    let status = fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

/// A child inherits what is ignored, so it survives sending itself just those signals. SIGQUIT
/// would leave a core file, and is taken to go with SIGINT, as it does in a background job.
fn ignored_by_a_child() -> u64 {
    let mut ignored = 0;
    if survives("HUP", &mut Command::new("/bin/sh")) {
        ignored |= bit(SIGHUP);
    }
    if survives("INT", &mut Command::new("/bin/sh")) {
        ignored |= bit(SIGINT) | bit(SIGQUIT);
    }
    ignored
}

fn bit(signal: i32) -> u64 {
    1 << (signal - 1)
}

fn survives(signal: &str, shell: &mut Command) -> bool {
    shell.args(["-c", &format!("kill -s {signal} $$")]).env_remove(PASSPHRASE_VARIABLE);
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
