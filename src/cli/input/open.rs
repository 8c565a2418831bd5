//! An open input, whatever it comes from.

use std::fs::{File, Metadata};
use std::io::{self, IoSliceMut, Read, Seek};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::location::Location;
use crate::cli::os::{self, Stream};
use crate::cli::report::url::other_scheme;
use crate::cli::report::{Name, Problem, Progress, say_retrying};
use crate::file::{Observed, OpenSource, UrlOptions};
use crate::read_at::forward_read_at;
use crate::tree::InStore;
use crate::{Error, ReadAt, Source};

/// How inputs are read.
#[derive(Clone, Default)]
pub struct ReadOptions {
    /// The most that a URL may use at once.
    pub connections: Option<NonZeroUsize>,
    /// Whether all of an input is going to be read, so that a URL can be asked for it at once.
    pub reads_all: bool,
    /// Counts the bytes.
    pub progress: Progress,
}

impl ReadOptions {
    /// A URL as the library takes it.
    pub fn url_source(&self, url: &str) -> Source<'static> {
        let name = Name::new(url);
        let on_delay = Box::new(move |cause: &str| say_retrying(&name, cause));
        let Self { connections, reads_all, .. } = *self;
        Source::from_url(url, UrlOptions { connections, reads_all, on_delay })
    }
}

/// An open file, pipe or URL, of plaintext or ciphertext. To the bytes it adds a progress bar, and
/// what a command has to know about a local file.
pub struct Input {
    bytes: Observed<Origin>,
    pub name: Name,
    /// Known exactly when the input can be read at any offset.
    pub size: Option<u64>,
    /// Of a regular file, as it was when it was opened.
    pub metadata: Option<Metadata>,
}

enum Origin {
    Local(Stream),
    Remote(OpenSource<'static>),
}

impl Input {
    pub fn open(location: &Location, reading: &ReadOptions) -> Result<Self, Problem> {
        let name = location.name();
        Self::try_open(location, &name, reading).map_err(|error| {
            if let Some(path) = location.path_in_store()
                && error.kind() == io::ErrorKind::NotFound
                && location.plain_name().is_none()
                && let Ok(InStore::Folder(_) | InStore::Vault) = InStore::look_at(path)
            {
                return Problem::failed(&name, "is a prefix, and not an object")
                    .hint("list, extract, verify, play, serve and mount take a prefix");
            }
            let Some(scheme) = location.path().and_then(Path::to_str).and_then(other_scheme) else {
                return Problem::io(&name, "open", error);
            };
            Problem::failed(&name, format_args!("xtink doesn't speak {scheme}://")).hint(
                "use s3:// or an https:// URL, presigned if need be, or pipe in what another tool reads",
            )
        })
    }

    fn try_open(location: &Location, name: &Name, reading: &ReadOptions) -> io::Result<Self> {
        match location {
            Location::Stdin => Self::from_file(os::stdin()?, name, reading),
            Location::Path(path) => Self::from_file(File::open(path)?, name, reading),
            Location::Found(found) => {
                let input = Self::from_file(found.open()?, name, reading)?;
                if input.metadata.is_none() {
                    return Err(io::Error::other("it is no longer a regular file"));
                }
                Ok(input)
            }
            Location::Url(url) => {
                let remote = reading.url_source(url).open()?;
                let size = remote.size().ok();
                Ok(Self { size, ..Self::new(Origin::Remote(remote), name, reading) })
            }
        }
    }

    pub fn from_file(mut file: File, name: &Name, reading: &ReadOptions) -> io::Result<Self> {
        let metadata = os::stored_metadata(&file)?;
        let size = match &metadata {
            Some(metadata) if metadata.is_dir() => return Err(Error::IsFolder.into()),
            // A file on stdin may have been read from already, and then offsets would be wrong.
            Some(_) if !file.stream_position().is_ok_and(|at| at == 0) => None,
            Some(metadata) if metadata.is_file() => Some(metadata.len()),
            Some(_) => file.size().ok(),
            None => None,
        };
        let origin = Origin::Local(Stream::new(file, metadata.is_some()));
        let metadata = metadata.filter(Metadata::is_file);
        Ok(Self { size, metadata, ..Self::new(origin, name, reading) })
    }

    fn new(origin: Origin, name: &Name, reading: &ReadOptions) -> Self {
        let progress = reading.progress.clone();
        let on_read = Arc::new(move |len| progress.add_bytes(len));
        let bytes = Observed { source: origin, name: name.as_path().into(), on_read };
        Self { bytes, name: name.clone(), size: None, metadata: None }
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.metadata.as_ref()?.modified().ok()
    }

    pub fn is_executable(&self) -> bool {
        self.metadata.as_ref().is_some_and(os::is_executable)
    }

    /// Whether it is local and can't seek, so that skipping ahead means reading.
    pub fn is_pipe(&self) -> bool {
        self.stream().is_some() && self.size.is_none()
    }

    /// The open file or pipe, unless this is a URL.
    pub fn stream(&self) -> Option<&Stream> {
        match &self.bytes.source {
            Origin::Local(stream) => Some(stream),
            Origin::Remote(_) => None,
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.bytes.read_vectored(buffers)
    }
}

impl ReadAt for Input {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.bytes.read_at(buffer, offset)
    }

    fn size(&self) -> io::Result<u64> {
        if self.is_pipe() {
            let refusal = Error::Refused("can't seek in a pipe");
            return Err(Error::at(self.name.as_path(), refusal).into());
        }
        self.size.map_or_else(|| self.bytes.size(), Ok)
    }

    fn prefers_order(&self) -> bool {
        self.bytes.prefers_order()
    }
}

impl Origin {
    fn at_offsets(&self) -> &dyn ReadAt {
        match self {
            Self::Local(stream) => stream.file(),
            Self::Remote(remote) => remote,
        }
    }

    fn in_order(&mut self) -> &mut dyn Read {
        match self {
            Self::Local(stream) => stream,
            Self::Remote(remote) => remote,
        }
    }
}

impl Read for Origin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.in_order().read(buffer)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.in_order().read_vectored(buffers)
    }
}

forward_read_at!(impl for Origin => |this| this.at_offsets(););
