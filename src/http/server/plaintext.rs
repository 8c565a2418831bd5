//! What the server sends: any bytes that can be read at an offset.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use super::failure::Failure;
use super::names::hex;
use crate::{Decryptor, Error, ReadAt, Result, SegmentSize};

/// An open file for a [`Server`](super::Server): a [`SeekableReader`](crate::SeekableReader), a
/// member of an archive, or anything else that can be read at an offset. Clones share the source.
#[derive(Clone)]
pub struct Plaintext {
    source: Arc<dyn ReadAt + Send + Sync>,
    pub(super) size: u64,
    pub(super) version: String,
    pub(super) segment_size: SegmentSize,
    on_error: Arc<dyn Fn(Error) + Send + Sync>,
    pub(super) is_current: Arc<dyn Fn() -> bool + Send + Sync>,
    /// What is known so far to be wrong with bytes that can be read all the same.
    pub(crate) warnings: Arc<dyn Fn() -> Vec<String> + Send + Sync>,
    /// The command that gives this file to a player.
    pub(crate) play_command: Option<String>,
}

impl Plaintext {
    /// Any bytes. `version` must differ whenever the contents at a URL do, and be the same whenever
    /// the same contents are opened again. Clients see it.
    ///
    /// # Errors
    ///
    /// Those of the source's [`size`](ReadAt::size), since every reply states the length.
    pub fn new(source: impl ReadAt + Send + Sync + 'static, version: &[u8]) -> Result<Self> {
        Ok(Self {
            size: source.size().map_err(Error::reading)?,
            source: Arc::new(source),
            version: hex(version),
            segment_size: SegmentSize::default(),
            on_error: Arc::new(drop),
            is_current: Arc::new(|| true),
            warnings: Arc::new(Vec::new),
            play_command: None,
        })
    }

    /// All or part of the plaintext of the file that `decryptor` opens. It is read a whole segment
    /// at a time, so that none is decrypted twice.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new).
    pub fn decrypted(
        source: impl ReadAt + Send + Sync + 'static,
        decryptor: &Decryptor,
    ) -> Result<Self> {
        let header = decryptor.header();
        Self::from_file_with(&header.preamble().salt, header.segment_size(), source)
    }

    /// Like [`decrypted`](Self::decrypted), for a file with this salt and segment size.
    pub(crate) fn from_file_with(
        salt: &[u8; 32],
        segment_size: SegmentSize,
        source: impl ReadAt + Send + Sync + 'static,
    ) -> Result<Self> {
        // A file's salt is its own, and its plaintext never changes.
        Ok(Self { segment_size, ..Self::new(source, &salt[..16])? })
    }

    /// Sets whom to tell whenever a reply is cut off because the source failed.
    #[must_use]
    pub fn on_error(self, on_error: impl Fn(Error) + Send + Sync + 'static) -> Self {
        Self { on_error: Arc::new(on_error), ..self }
    }

    /// Sets a check that is made before each request. Once it fails, the file is opened again.
    #[must_use]
    pub fn reuse_while(self, is_current: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_current: Arc::new(is_current), ..self }
    }

    pub(super) fn etag(&self) -> String {
        format!("\"{}-{:x}\"", self.version, self.size)
    }

    /// Reads into `bytes` at an offset before the end, and cuts them to what was read. An error
    /// has been passed to `on_error` by the time that it is returned.
    pub(super) fn read(&self, mut bytes: Vec<u8>, offset: u64) -> io::Result<Vec<u8>> {
        let error = loop {
            match self.source.read_at(&mut bytes, offset) {
                Ok(0) => break io::Error::other("the file shrank while it was being read"),
                Ok(len) => {
                    bytes.truncate(len);
                    return Ok(bytes);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => break error,
            }
        };
        let for_client = io::Error::new(error.kind(), Failure::of(&error));
        (self.on_error)(Error::reading(error));
        Err(for_client)
    }

    /// Fills an empty `bytes` with as much of a range as the file has. After an error they hold what
    /// came before it.
    pub(super) fn read_range(&self, bytes: &mut Vec<u8>, range: Range<u64>) -> io::Result<()> {
        let (mut offset, end) = (range.start, range.end.min(self.size));
        while offset < end {
            let len = (end - offset).min(self.segment_size.get().max(1 << 16));
            bytes.extend(self.read(vec![0; len as usize], offset)?);
            offset = range.start + bytes.len() as u64;
        }
        Ok(())
    }
}

impl fmt::Debug for Plaintext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plaintext").field("size", &self.size).finish_non_exhaustive()
    }
}
