//! A progress bar that appears only once the work has taken a moment.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle, WeakProgressBar};

use super::name::Name;
use crate::sync::lock;

const DELAY: Duration = Duration::from_millis(500);

const WITH_SIZE: &str =
    "{msg} {wide_bar} {bytes}/{total_bytes}  {binary_bytes_per_sec}  {eta} left";
const WITHOUT_SIZE: &str = "{msg} {bytes}  {binary_bytes_per_sec}";

/// The bar that is on the screen, which is hidden while a message is printed.
static DRAWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// A handle on a bar, which goes when the last handle does. The default one never shows.
///
/// The bar is drawn only as bytes pass, never by a timer. So while this process waits on a pipe, it
/// leaves the terminal to whoever is prompting at the other end.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Bar>>);

struct Bar {
    bar: ProgressBar,
    started: OnceLock<Instant>,
    is_drawn: AtomicBool,
    /// Whether it stands for all the files of a run. Only then are files counted.
    is_shared: AtomicBool,
    files_done: AtomicU64,
    total_files: OnceLock<u64>,
}

impl Progress {
    pub(super) fn new() -> Self {
        let bar = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        bar.set_style(style(WITHOUT_SIZE));
        Self(Some(Arc::new(Bar {
            bar,
            started: OnceLock::new(),
            is_drawn: AtomicBool::new(false),
            is_shared: AtomicBool::new(false),
            files_done: AtomicU64::new(0),
            total_files: OnceLock::new(),
        })))
    }

    pub fn is_visible(&self) -> bool {
        self.0.is_some()
    }

    /// Starts the clock. Call it when the prompts are over, and not for output to the terminal.
    pub fn start(&self, name: &Name, size: Option<u64>) {
        let Some(bar) = &self.0 else { return };
        if bar.started.set(Instant::now()).is_ok() {
            bar.bar.reset_elapsed();
        }
        if !bar.is_shared.load(Ordering::Relaxed) {
            bar.bar.set_message(name.to_string().chars().take(24).collect::<String>());
            if let Some(size) = size {
                bar.set_size(size);
            }
        }
    }

    pub fn add_bytes(&self, len: u64) {
        if let Some(bar) = self.0.as_ref().filter(|_| len > 0) {
            bar.draw_if_due();
            bar.bar.inc(len);
        }
    }

    /// Makes it one bar for all the files of a run.
    pub fn share(&self) {
        if let Some(bar) = &self.0 {
            bar.is_shared.store(true, Ordering::Relaxed);
        }
    }

    /// Sets how much there is to do, once that has been counted.
    pub fn set_totals(&self, files: u64, bytes: u64) {
        if let Some(bar) = &self.0 {
            _ = bar.total_files.set(files);
            bar.set_size(bytes);
        }
    }

    pub fn add_file(&self) {
        let Some(bar) = self.0.as_ref().filter(|bar| bar.is_shared.load(Ordering::Relaxed)) else {
            return;
        };
        let done = bar.files_done.fetch_add(1, Ordering::Relaxed) + 1;
        bar.draw_if_due();
        bar.bar.set_message(match bar.total_files.get() {
            Some(files) => format!("{done}/{} files", done.max(*files)),
            None => format!("{done} files"),
        });
    }
}

impl Bar {
    fn set_size(&self, size: u64) {
        self.bar.set_length(size);
        self.bar.set_style(style(WITH_SIZE));
    }

    fn draw_if_due(&self) {
        let is_due = || self.started.get().is_some_and(|started| started.elapsed() >= DELAY);
        if !self.is_drawn.load(Ordering::Relaxed) && is_due() {
            self.is_drawn.store(true, Ordering::Relaxed);
            *lock(&DRAWN) = Some(self.bar.downgrade());
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}

/// Takes any bar off the screen while `write` uses the terminal.
pub fn hidden_during<T>(write: impl FnOnce() -> T) -> T {
    let drawn = lock(&DRAWN).clone();
    match drawn.and_then(|bar| bar.upgrade()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
