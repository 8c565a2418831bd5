//! Sources that can be read at any offset.

use std::io::{self, Read, SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;

use crate::{Error, Result};

/// Bytes that can be read at any offset through a shared reference, as with `pread`.
pub trait ReadAt {
    /// Reads some of the bytes from `offset` on, and returns how many. 0 means the end.
    ///
    /// # Errors
    ///
    /// Whatever the source meets. After [`io::ErrorKind::Interrupted`] the call is made again.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;

    /// The number of bytes in the source.
    ///
    /// # Errors
    ///
    /// Whatever the source meets.
    fn size(&self) -> io::Result<u64>;

    /// Whether the source is faster when it is read front to back, as a web server is.
    ///
    /// Threads read a long stretch side by side unless this is `true`, and then they take turns. A
    /// type that wraps another source should pass its answer on.
    fn prefers_order(&self) -> bool {
        false
    }
}

impl ReadAt for [u8] {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        rest.unwrap_or_default().read(buffer)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.len() as u64)
    }
}

#[cfg(any(unix, windows))]
impl ReadAt for std::fs::File {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        #[cfg(unix)]
        return std::os::unix::fs::FileExt::read_at(self, buffer, offset);
        #[cfg(windows)]
        return std::os::windows::fs::FileExt::seek_read(self, buffer, offset);
    }

    fn size(&self) -> io::Result<u64> {
        use std::io::Seek;

        let metadata = self.metadata()?;
        if metadata.is_file() {
            return Ok(metadata.len());
        }
        // A block device's metadata gives no length.
        let mut file = self;
        let position = file.stream_position()?;
        let size = file.seek(SeekFrom::End(0))?;
        file.seek(SeekFrom::Start(position))?;
        Ok(size)
    }
}

/// Implements [`ReadAt`] by way of the source that an expression leads to.
macro_rules! forward_read_at {
    ($(impl$([$($generics:tt)*])? for $wrapper:ty => |$this:ident| $source:expr;)*) => {$(
        impl$(<$($generics)*>)? ReadAt for $wrapper {
            fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
                let $this = self;
                $source.read_at(buffer, offset)
            }

            fn size(&self) -> io::Result<u64> {
                let $this = self;
                $source.size()
            }

            fn prefers_order(&self) -> bool {
                let $this = self;
                $source.prefers_order()
            }
        }
    )*};
}
pub(crate) use forward_read_at;

forward_read_at! {
    impl for Vec<u8> => |this| **this;
    impl[T: ReadAt + ?Sized] for &T => |this| **this;
    impl[T: ReadAt + ?Sized] for Box<T> => |this| **this;
    impl[T: ReadAt + ?Sized] for Arc<T> => |this| **this;
}

/// Where a seek in `source` leads from `position`.
pub(crate) fn seek_position(to: SeekFrom, position: u64, source: &dyn ReadAt) -> io::Result<u64> {
    let position = match to {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::Current(step) => position.checked_add_signed(step),
        SeekFrom::End(step) => source.size()?.checked_add_signed(step),
    };
    position.ok_or(io::Error::new(io::ErrorKind::InvalidInput, "seek to an invalid position"))
}

/// Like [`io::copy`], but in large pieces, and an error tells which side failed.
pub(crate) fn copy(mut input: impl Read, mut output: impl Write) -> Result<u64> {
    let mut buffer = vec![0; 256 * 1024];
    let mut total = 0;
    loop {
        match input.read(&mut buffer) {
            Ok(0) => return Ok(total),
            Ok(len) => {
                output.write_all(&buffer[..len]).map_err(Error::Write)?;
                total += len as u64;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::reading(error)),
        }
    }
}

/// A range of a source, as a stream.
pub(crate) struct Section<S>(pub S, pub Range<u64>);

impl<S: ReadAt> Read for Section<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(source, range) = self;
        let len = range.end.saturating_sub(range.start).min(buffer.len() as u64) as usize;
        if len == 0 {
            return Ok(0);
        }
        let len = source.read_at(&mut buffer[..len], range.start)?;
        range.start += len as u64;
        Ok(len)
    }
}

/// A source has ended before the size that it gave.
#[derive(Debug, thiserror::Error)]
#[error("the file shrank while it was being read")]
pub(crate) struct Shrunk;

impl Shrunk {
    pub(crate) fn is_cause_of(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl<S: ReadAt> Section<S> {
    /// The offset in the source of the next byte to be read.
    pub(crate) fn position(&self) -> u64 {
        self.1.start
    }

    /// Fills `buffer`. The caller has seen the source's size, so an early end means that it has
    /// shrunk. After an error the range starts at the first byte that wasn't read.
    pub(crate) fn fill(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        self.read_exact(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other(Shrunk),
            _ => error,
        })
    }
}

/// Fills `buffer` from `offset` on, as [`Section::fill`] does.
pub(crate) fn read_exact_at(
    source: &(impl ReadAt + ?Sized),
    buffer: &mut [u8],
    offset: u64,
) -> io::Result<()> {
    Section(source, offset..u64::MAX).fill(buffer)
}
