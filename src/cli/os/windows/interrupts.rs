//! Ending at Ctrl-C or Ctrl-Break, or when the console is closed, and leaving nothing behind.

use std::future::poll_fn;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};
use std::task::Poll;
use std::time::{Duration, Instant};
use std::{process, thread};

use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

use super::{child, terminal};
use crate::sync::lock;

/// The status of a process that Ctrl-C has ended.
const STATUS_CONTROL_C_EXIT: i32 = 0xc000_013a_u32.cast_signed();

static CATCHES_STOP_SIGNALS: AtomicBool = AtomicBool::new(false);
static IS_EDITING: AtomicBool = AtomicBool::new(false);
static FIRST_REQUEST: OnceLock<Instant> = OnceLock::new();
static IS_URGENT: AtomicBool = AtomicBool::new(false);

/// What to print if an interrupt ends the process. Whoever is ending it holds this.
static SIGNAL_MESSAGE: Mutex<&str> = Mutex::new("");

#[derive(Clone, Copy, PartialEq, Eq)]
enum Interrupt {
    Key,
    /// Windows ends the process a few seconds after this.
    Close,
}

/// tokio's handler, unlike that of other crates, keeps the process alive after a close.
pub(super) fn watch_interrupts() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (mut key_c, mut key_break, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    let respond_for_ever = poll_fn(move |context| {
        while key_c.poll_recv(context).is_ready() || key_break.poll_recv(context).is_ready() {
            respond(Interrupt::Key);
        }
        while close.poll_recv(context).is_ready() {
            respond(Interrupt::Close);
        }
        Poll::<()>::Pending
    });
    thread::Builder::new().spawn(move || runtime.block_on(respond_for_ever)).map(drop)
}

fn respond(interrupt: Interrupt) {
    if CATCHES_STOP_SIGNALS.load(SeqCst) {
        let is_repeated = FIRST_REQUEST.set(Instant::now()).is_err();
        IS_URGENT.fetch_or(is_repeated || interrupt == Interrupt::Close, SeqCst);
    } else if interrupt == Interrupt::Close || !IS_EDITING.load(SeqCst) {
        die_interrupted();
    }
}

/// All that can be caught is watched from the start.
pub fn watch_rare_signals() -> io::Result<()> {
    Ok(())
}

/// From now on the keys don't end the process. What they mean is up to its child.
pub fn leave_interrupts_to_editor() {
    IS_EDITING.store(true, SeqCst);
}

/// From now on interrupts don't end the process, but show in [`asked_to_stop`].
pub fn catch_stop_signals() -> io::Result<()> {
    CATCHES_STOP_SIGNALS.store(true, SeqCst);
    Ok(())
}

pub(super) fn catches_stop_signals() -> bool {
    CATCHES_STOP_SIGNALS.load(SeqCst)
}

/// How long ago a stop was asked for. A second request, or a close, makes that for ever.
pub fn asked_to_stop() -> Option<Duration> {
    let first = FIRST_REQUEST.get()?;
    Some(if IS_URGENT.load(SeqCst) { Duration::MAX } else { first.elapsed() })
}

/// Sets what to tell the user if an interrupt ends the process.
pub fn set_signal_message(words: &'static str) {
    *lock(&SIGNAL_MESSAGE) = words;
}

/// Never returns if another thread has begun to end the process.
pub fn die_if_signalled() {
    drop(lock(&SIGNAL_MESSAGE));
}

pub fn die_interrupted() -> ! {
    die(STATUS_CONTROL_C_EXIT)
}

pub fn die_of_broken_pipe() -> ! {
    die(1)
}

fn die(status: i32) -> ! {
    let words = lock(&SIGNAL_MESSAGE);
    terminal::restore();
    // A file that a child has open can't be removed, so the children go first.
    child::stop_all();
    crate::output::remove_temporaries();
    for (path, error) in crate::output::take_leftovers() {
        _ = writeln!(io::stderr(), "xtink: {path:?}: can't remove this temporary copy: {error}");
    }
    _ = io::stderr().write_all(words.as_bytes());
    process::exit(status)
}
