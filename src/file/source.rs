//! Where an encrypted file comes from.

use std::fmt;
use std::fs::File;
use std::io::{self, IoSliceMut, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::read_at::forward_read_at;
use crate::sync::lock;
use crate::{Error, ReadAt, Result};

/// An open source, at its start. It can seek exactly when it can tell its size.
pub(crate) type OpenSource<'a> = Box<dyn ReadBothWays + 'a>;

pub(crate) trait ReadBothWays: Read + ReadAt + Send + Sync {}

impl<T: Read + ReadAt + Send + Sync> ReadBothWays for T {}

/// An encrypted file to open.
///
/// A path, a [`File`], bytes in memory and an `http::Remote` all convert into one. For anything
/// else there are [`from_reader`](Self::from_reader) and [`from_read_at`](Self::from_read_at).
pub struct Source<'a>(Origin<'a>);

enum Origin<'a> {
    Path(PathBuf),
    #[cfg(feature = "cli")]
    Url(String, UrlOptions),
    Open(OpenSource<'a>),
}

/// How a file at a URL is read.
#[cfg(feature = "cli")]
pub(crate) struct UrlOptions {
    /// The most connections that it may use at once.
    pub connections: Option<std::num::NonZeroUsize>,
    /// Whether all of it is going to be read, so that all of it can be asked for at once.
    pub reads_all: bool,
    /// Hears the cause when a read is held up by retries.
    pub on_delay: Box<dyn Fn(&str) + Send + Sync>,
}

impl<'a> Source<'a> {
    /// A source that can only be read in order, such as stdin.
    pub fn from_reader(reader: impl Read + Send + 'a) -> Self {
        Self::new(Unseekable(Mutex::new(reader)))
    }

    /// A source that can be read at any offset.
    pub fn from_read_at(source: impl ReadAt + Send + Sync + 'a) -> Self {
        Self::new(Seekable { source, position: 0 })
    }

    pub(crate) fn new(input: impl ReadBothWays + 'a) -> Self {
        Self(Origin::Open(Box::new(input)))
    }

    /// A URL, which is not asked for until the source is opened.
    #[cfg(feature = "cli")]
    pub(crate) fn from_url(url: &str, options: UrlOptions) -> Self {
        Self(Origin::Url(url.into(), options))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Origin::Path(path) = &self.0 { Some(path) } else { None }
    }

    #[cfg(feature = "fs")]
    pub(crate) fn path_in_store(&self) -> Option<&Path> {
        match &self.0 {
            #[cfg(feature = "cli")]
            Origin::Url(url, _) if crate::store::is_in_store(url.as_ref()) => Some(url.as_ref()),
            _ => None,
        }
    }

    pub(crate) fn open(self) -> Result<OpenSource<'a>> {
        match self.0 {
            Origin::Path(path) => Self::from(File::open(path).map_err(Error::Read)?).open(),
            #[cfg(feature = "cli")]
            Origin::Url(url, options) => open_url(&url, options).map_err(Error::Read),
            Origin::Open(input) => Ok(input),
        }
    }
}

/// This is the one place where a URL becomes the bytes of a file.
#[cfg(all(feature = "cli", feature = "http"))]
fn open_url(url: &str, options: UrlOptions) -> io::Result<OpenSource<'static>> {
    use crate::remote::Remote;
    use crate::store::{Object, Reads};

    let mut remote = if crate::store::is_in_store(url.as_ref()) {
        let reads = if options.reads_all { Reads::Whole } else { Reads::Ranges };
        Object::at(url.as_ref())?.remote(reads)?
    } else if options.reads_all {
        Remote::open_whole(url)?
    } else {
        Remote::open(url)?
    };
    if let Some(connections) = options.connections {
        remote.set_connections(connections);
    }
    remote.on_delay(options.on_delay);
    Ok(Box::new(remote))
}

#[cfg(all(feature = "cli", not(feature = "http")))]
fn open_url(_: &str, options: UrlOptions) -> io::Result<OpenSource<'static>> {
    _ = (options.connections, options.reads_all, options.on_delay);
    Err(io::Error::other("this xtink was built without the `http` feature"))
}

impl<'a> From<OpenSource<'a>> for Source<'a> {
    fn from(input: OpenSource<'a>) -> Self {
        Self(Origin::Open(input))
    }
}

/// It is read from where it stands, and can seek only if that is its start.
impl From<File> for Source<'_> {
    fn from(file: File) -> Self {
        #[cfg(any(unix, windows))]
        if matches!(io::Seek::stream_position(&mut &file), Ok(0))
            && let Ok(size) = file.size()
        {
            // The file's own cursor isn't used, since on Windows a read at an offset moves it.
            return Self::from_read_at(MeasuredFile { file, size });
        }
        Self::from_reader(file)
    }
}

macro_rules! source_from {
    (paths: $($path:ty),*; bytes: $($bytes:ty),*) => {
        $(impl From<$path> for Source<'_> {
            fn from(path: $path) -> Self {
                Self(Origin::Path(path.into()))
            }
        })*
        $(impl<'a> From<$bytes> for Source<'a> {
            fn from(bytes: $bytes) -> Self {
                Self::from_read_at(bytes)
            }
        })*
    };
}

source_from!(paths: &str, &Path, &PathBuf, PathBuf; bytes: &'a [u8], &'a Vec<u8>, Vec<u8>);

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("path", &self.path()).finish_non_exhaustive()
    }
}

/// A file and its size when it was opened. Each layer asks for that, and for a small file those
/// calls would be a third of all.
#[cfg(any(unix, windows))]
struct MeasuredFile {
    file: File,
    size: u64,
}

#[cfg(any(unix, windows))]
impl ReadAt for MeasuredFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.file.read_at(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }
}

/// The lock is only there so that the reader need not be `Sync`.
struct Unseekable<R>(Mutex<R>);

impl<R: Read> Read for Unseekable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        lock(&self.0).read(buffer)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        lock(&self.0).read_vectored(buffers)
    }
}

impl<R> ReadAt for Unseekable<R> {
    fn read_at(&self, _: &mut [u8], _: u64) -> io::Result<usize> {
        Err(not_seekable())
    }

    fn size(&self) -> io::Result<u64> {
        Err(not_seekable())
    }
}

fn not_seekable() -> io::Error {
    io::Error::new(io::ErrorKind::NotSeekable, "it can only be read in order")
}

/// A source that is read at offsets, with a position of its own for reading in order.
struct Seekable<S> {
    source: S,
    position: u64,
}

impl<S: ReadAt> Read for Seekable<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read_at(buffer, self.position)?;
        self.position += len as u64;
        Ok(len)
    }
}

forward_read_at!(impl[S: ReadAt] for Seekable<S> => |this| this.source;);
