//! A progress bar that appears only once the work has taken a moment.

use std::io::{self, IoSliceMut, Read};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use xtink::ReadAt;

use crate::name::Name;

const DELAY: Duration = Duration::from_millis(500);

const WITH_SIZE: &str =
    "{msg} {wide_bar} {bytes}/{total_bytes}  {binary_bytes_per_sec}  {eta} left";
const WITHOUT_SIZE: &str = "{msg} {bytes}  {binary_bytes_per_sec}";

/// Counts the bytes read from `T`.
///
/// The bar is drawn only as bytes pass, never by a timer. So while this process waits on a pipe, it
/// leaves the terminal to whoever is prompting at the other end.
pub struct Progress<T> {
    inner: T,
    bar: Option<ProgressBar>,
}

impl<T> Progress<T> {
    pub fn new(inner: T, name: &Name, size: Option<u64>, visible: bool) -> Self {
        let bar = visible.then(|| {
            let template = if size.is_some() { WITH_SIZE } else { WITHOUT_SIZE };
            ProgressBar::with_draw_target(size, ProgressDrawTarget::hidden())
                .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
                .with_message(name.to_string().chars().take(24).collect::<String>())
                .with_finish(ProgressFinish::AndClear)
        });
        Self { inner, bar }
    }

    /// Counts another stream on the same bar.
    pub fn share<U>(&self, inner: U) -> Progress<U> {
        Progress { inner, bar: self.bar.clone() }
    }

    fn count(&self, result: io::Result<usize>) -> io::Result<usize> {
        if let (Some(bar), Ok(len @ 1..)) = (&self.bar, &result) {
            if bar.is_hidden() && bar.elapsed() >= DELAY {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(*len as u64);
        }
        result
    }
}

impl<T: Read> Read for Progress<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.inner.read(buffer);
        self.count(result)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        let result = self.inner.read_vectored(buffers);
        self.count(result)
    }
}

impl<T: ReadAt> ReadAt for Progress<T> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.count(self.inner.read_at(buffer, offset))
    }

    fn size(&self) -> io::Result<u64> {
        self.inner.size()
    }
}
