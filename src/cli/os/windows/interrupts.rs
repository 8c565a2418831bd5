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
use crate::cli::os::editing::TIME_TO_KEEP_DRAFT;
use crate::sync::lock;

/// The status of a process that Ctrl-C has ended.
const STATUS_CONTROL_C_EXIT: i32 = 0xc000_013a_u32.cast_signed();

static CATCHES_STOP_SIGNALS: AtomicBool = AtomicBool::new(false);
static IS_EDITING: AtomicBool = AtomicBool::new(false);
static HAS_STOPPED_EDITOR: AtomicBool = AtomicBool::new(false);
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

/// This uses tokio because its handler, unlike those of other crates, keeps the process alive after
/// the console is closed.
pub(super) fn watch_interrupts() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let mut key_c = ctrl_c()?;
    let mut key_break = ctrl_break()?;
    let mut close = ctrl_close()?;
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
    } else if !IS_EDITING.load(SeqCst) {
        die_interrupted();
    } else if interrupt == Interrupt::Close {
        HAS_STOPPED_EDITOR.store(true, SeqCst);
        child::stop_all();
        thread::sleep(TIME_TO_KEEP_DRAFT);
        die_interrupted();
    }
}

/// Windows has no others: all that can be caught is watched from the start.
pub fn watch_rare_signals() -> io::Result<()> {
    Ok(())
}

/// From now on the keys are up to the editor. Closing the console stops the editor, and ends the
/// process only at [`finish_editing`], so that the draft can be kept first.
pub fn start_editing() {
    IS_EDITING.store(true, SeqCst);
}

/// Whether an interrupt is waiting for [`finish_editing`].
pub fn was_editing_interrupted() -> bool {
    HAS_STOPPED_EDITOR.load(SeqCst)
}

/// Ends the process if an interrupt is waiting to.
pub fn finish_editing() {
    if was_editing_interrupted() {
        die_interrupted();
    }
}

/// From now on interrupts don't end the process, but show in [`asked_to_stop`].
pub fn catch_stop_signals() -> io::Result<()> {
    CATCHES_STOP_SIGNALS.store(true, SeqCst);
    Ok(())
}

pub(super) fn catches_stop_signals() -> bool {
    CATCHES_STOP_SIGNALS.load(SeqCst)
}

/// How long ago a stop was asked for. After a second request, or a close, it is `Duration::MAX`, so
/// that every grace period is over.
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
    child::stop_all_for_good();
    crate::output::remove_temporaries();
    crate::store::abort_uploads();
    for (path, error) in crate::output::take_leftovers() {
        _ = writeln!(io::stderr(), "xtink: {path:?}: can't remove this temporary copy: {error}");
    }
    _ = io::stderr().write_all(words.as_bytes());
    process::exit(status)
}
