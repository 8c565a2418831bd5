//! Ending by a signal, and leaving nothing behind.
//!
//! Most runs have nothing to clean up, and leave the signals at their defaults. A thread starts to
//! watch them only once there is a temporary name, a child, or a terminal with its echo off.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use rustix::process::Signal;
use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;

use super::ignored::ignored_signals;
use super::{children, terminal};
use crate::sync::lock;

/// Those that end a process, can be caught, and come from outside it.
const FATAL: [i32; 10] =
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF];

/// Those that ask a recording to stop.
const STOPPING: [i32; 3] = [SIGHUP, SIGINT, SIGTERM];

/// Those that keys send to all of a terminal's foreground: Ctrl-C and Ctrl-\.
const FROM_KEYS: [i32; 2] = [SIGINT, SIGQUIT];

/// `timeout` signals its child and then its whole group, and that is one request, not two.
const ECHO: Duration = Duration::from_millis(50);

/// The latest signal, which the handler itself stores, before the watching thread has woken.
static ARRIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static STOPS_GENTLY: AtomicBool = AtomicBool::new(false);
static IS_EDITING: AtomicBool = AtomicBool::new(false);
static FIRST_REQUEST: OnceLock<Instant> = OnceLock::new();
static WAS_ASKED_AGAIN: AtomicBool = AtomicBool::new(false);

static LAST_WORDS: Mutex<&str> = Mutex::new("");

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
    let watched: Vec<_> = fatal.filter(|signal| ignored >> (signal - 1) & 1 == 0).collect();
    let mut signals = Signals::new(&watched)?;
    for signal in watched {
        signal_hook::flag::register_usize(signal, Arc::clone(&ARRIVED), signal as usize)?;
    }
    let watcher = thread::Builder::new().stack_size(256 * 1024);
    watcher.spawn(move || signals.forever().for_each(respond)).map(drop)
}

/// Also cleans up after the fatal signals that are hardly ever sent, for when plaintext is at stake.
pub fn watch_rare_signals() -> io::Result<()> {
    // SIGSTKFLT, SIGIO, SIGPWR, and the real-time signals that no C library keeps for itself.
    let of_linux = [16, 29, 30].into_iter().chain(35..=64).filter(|_| cfg!(target_os = "linux"));
    watch([SIGABRT, SIGSYS, SIGTRAP].into_iter().chain(of_linux))
}

/// From now on SIGINT and SIGQUIT don't end the process. What they mean is up to its child.
pub fn leave_interrupts_to_editor() {
    IS_EDITING.store(true, Ordering::Relaxed);
}

fn is_for_editor(signal: i32) -> bool {
    IS_EDITING.load(Ordering::Relaxed) && FROM_KEYS.contains(&signal)
}

fn respond(signal: i32) {
    if is_for_editor(signal) {
        let is_unshared = |_: &Signal| !terminal::is_in_foreground();
        let unshared = Signal::from_named_raw(signal).filter(is_unshared);
        return unshared.into_iter().for_each(children::signal_all);
    }
    if !is_request_to_stop(signal) {
        die(signal);
    }
    match FIRST_REQUEST.get() {
        Some(first) => _ = WAS_ASKED_AGAIN.fetch_or(first.elapsed() > ECHO, Ordering::Relaxed),
        None => {
            _ = FIRST_REQUEST.set(Instant::now());
            // A terminal has signalled the children too, and ffmpeg takes a second signal as an
            // order to drop what it has not written.
            if signal == SIGTERM || !terminal::is_in_foreground() {
                Signal::from_named_raw(signal).into_iter().for_each(children::signal_all);
            }
        }
    }
}

fn is_request_to_stop(signal: i32) -> bool {
    STOPS_GENTLY.load(Ordering::Relaxed) && STOPPING.contains(&signal)
}

/// From now on SIGINT, SIGTERM and SIGHUP don't end the process, but show in [`asked_to_stop`].
pub fn stop_gently() -> io::Result<()> {
    watch_signals().map(|()| STOPS_GENTLY.store(true, Ordering::Relaxed))
}

/// How long ago a stop was asked for. A second request makes that for ever.
pub fn asked_to_stop() -> Option<Duration> {
    match FIRST_REQUEST.get() {
        _ if WAS_ASKED_AGAIN.load(Ordering::Relaxed) => Some(Duration::MAX),
        Some(first) => Some(first.elapsed()),
        None => (ARRIVED.load(Ordering::SeqCst) != 0).then_some(Duration::ZERO),
    }
}

/// Sets what to tell the user if a signal ends the process.
pub fn set_last_words(words: &'static str) {
    if words.is_empty() || watch_signals().is_ok() {
        *lock(&LAST_WORDS) = words;
    }
}

/// Ends the process now if a signal is about to. Ctrl-C also stops a pipe's producer, and the end
/// of its output must not be sealed or committed in the moment before the watching thread acts.
pub fn die_if_signalled() {
    let signal = ARRIVED.load(Ordering::SeqCst) as i32;
    if signal != 0 && !is_request_to_stop(signal) && !is_for_editor(signal) {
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
    let words = lock(&LAST_WORDS);
    terminal::restore();
    crate::output::remove_temporaries();
    children::stop_all();
    for (path, error) in crate::output::take_leftovers() {
        _ = writeln!(io::stderr(), "xtink: {path:?}: can't remove this temporary copy: {error}");
    }
    _ = io::stderr().write_all(words.as_bytes());
    _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(128 + signal)
}
