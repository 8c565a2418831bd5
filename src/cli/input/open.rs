//! An open input, whatever it comes from.

use std::fs::{File, Metadata};
use std::io::{self, IoSliceMut, Read, Seek};
use std::num::NonZeroUsize;
use std::time::SystemTime;

use super::location::Location;
use crate::cli::os::{self, Stream};
use crate::cli::report::url::other_scheme;
use crate::cli::report::{Name, Problem, Progress};
use crate::{Error, ReadAt};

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

/// An open file, pipe or URL, which counts its bytes on a progress bar.
pub struct Input {
    origin: Origin,
    progress: Progress,
    pub name: Name,
    /// Known exactly when the input can be read at any offset.
    pub size: Option<u64>,
    /// Of a regular file, as it was when it was opened.
    pub metadata: Option<Metadata>,
}

enum Origin {
    File(Stream),
    #[cfg(feature = "http")]
    Remote(Box<crate::remote::Remote>),
}

impl Input {
    pub fn open(location: &Location, reading: &ReadOptions) -> Result<Self, Problem> {
        let name = location.name();
        let from_file = |file| Self::from_file(file, &name, reading);
        let opened = match location {
            Location::Stdin => os::stdin().and_then(from_file),
            Location::Path(path) => File::open(path).and_then(from_file),
            Location::Found(found) => found.open().and_then(from_file).and_then(|input| {
                let changed = || io::Error::other("it is no longer a regular file");
                if input.metadata.is_some() { Ok(input) } else { Err(changed()) }
            }),
            Location::Url(url) => Self::from_url(url, &name, reading),
        };
        opened.map_err(|error| {
            match location.path().and_then(|path| other_scheme(path.to_str()?)) {
                Some(scheme) => Problem::failed(
                    &name,
                    format_args!("xtink doesn't speak {scheme}://"),
                )
                .hint(
                    "use an https:// URL, presigned if need be, or pipe in what another tool reads",
                ),
                None => Problem::io(&name, "open", error),
            }
        })
    }

    pub fn from_file(mut file: File, name: &Name, reading: &ReadOptions) -> io::Result<Self> {
        let metadata = os::stored_metadata(&file)?;
        let size = match &metadata {
            Some(metadata) if metadata.is_dir() => {
                return Err(Error::IsFolder.into());
            }
            // A file on stdin may have been read from already, and then offsets would be wrong.
            Some(_) if !file.stream_position().is_ok_and(|at| at == 0) => None,
            Some(metadata) if metadata.is_file() => Some(metadata.len()),
            Some(_) => file.size().ok(),
            None => None,
        };
        Ok(Self {
            origin: Origin::File(Stream::new(file, metadata.is_some())),
            progress: reading.progress.clone(),
            name: name.clone(),
            size,
            metadata: metadata.filter(Metadata::is_file),
        })
    }

    #[cfg(feature = "http")]
    fn from_url(url: &str, name: &Name, reading: &ReadOptions) -> io::Result<Self> {
        use crate::cli::report::{escape_text, say};
        use crate::remote::Remote;

        let open = if reading.reads_all { Remote::open_whole } else { Remote::open };
        let mut remote = Box::new(open(url)?);
        reading.connections.inspect(|&connections| remote.set_connections(connections));
        let shown = name.clone();
        remote.on_delay(move |cause| {
            say(format_args!("xtink: {shown}: {}; trying again", escape_text(cause)));
        });
        let (size, progress) = (remote.size().ok(), reading.progress.clone());
        Ok(Self {
            origin: Origin::Remote(remote),
            progress,
            name: name.clone(),
            size,
            metadata: None,
        })
    }

    #[cfg(not(feature = "http"))]
    fn from_url(_: &str, _: &Name, reading: &ReadOptions) -> io::Result<Self> {
        _ = (reading.connections, reading.reads_all);
        Err(io::Error::other("this xtink was built without the `http` feature"))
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
        match &self.origin {
            Origin::File(stream) => Some(stream),
            #[cfg(feature = "http")]
            Origin::Remote(_) => None,
        }
    }

    fn at_offsets(&self) -> &dyn ReadAt {
        match &self.origin {
            Origin::File(stream) => stream.file(),
            #[cfg(feature = "http")]
            Origin::Remote(remote) => remote,
        }
    }

    fn in_order(&mut self) -> &mut dyn Read {
        match &mut self.origin {
            Origin::File(stream) => stream,
            #[cfg(feature = "http")]
            Origin::Remote(remote) => remote,
        }
    }

    fn count_progress(&self, result: io::Result<usize>) -> io::Result<usize> {
        result.inspect(|&len| self.progress.add_bytes(len as u64))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.in_order().read(buffer);
        self.count_progress(result)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        let result = self.in_order().read_vectored(buffers);
        self.count_progress(result)
    }
}

impl ReadAt for Input {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.count_progress(self.at_offsets().read_at(buffer, offset)).map_err(|error| {
            // The kind stays, so that an interrupted read is tried again.
            io::Error::new(error.kind(), Error::new(self.name.as_path(), Error::Read(error)))
        })
    }

    fn size(&self) -> io::Result<u64> {
        if self.is_pipe() {
            return Err(
                Error::new(self.name.as_path(), Error::Refused("can't seek in a pipe")).into()
            );
        }
        self.size.map_or_else(|| self.at_offsets().size(), Ok)
    }

    fn prefers_order(&self) -> bool {
        self.at_offsets().prefers_order()
    }
}
