//! Reading and hashing one file of the source, and noticing if it changes meanwhile.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::scan::stat;
use super::{Event, OnEvent};
use crate::entries::{WalkedFile, mode_without_acl};
use crate::vault::codecs::Hasher;
use crate::vault::version::{Digest, Stat};

/// How much of a large file is read at a time. It stays in a core's cache until it is encrypted.
pub(super) const CHUNK: u64 = 256 << 10;

pub(super) struct SourceFile<'a> {
    file: File,
    /// As it was when it was opened.
    opened: Stat,
    /// The same, with the mode that is to be recorded.
    pub stat: Stat,
    left: u64,
    hasher: Hasher,
    on_event: OnEvent<'a>,
}

impl<'a> SourceFile<'a> {
    /// Opens a file below `source`, in whose place the scan recorded `scanned`.
    pub(super) fn open(
        source: &Path,
        path: PathBuf,
        scanned: Stat,
        hasher: &Hasher,
        on_event: OnEvent<'a>,
    ) -> io::Result<Self> {
        let mut walked = WalkedFile { path, depth: 1 };
        let mut file = walked.open()?;
        let mut metadata = file.metadata()?;
        // The scan may have been hours ago. If this is another file, a folder above it may have
        // become a symlink, which only the slower way of opening it shows.
        if stat(&metadata).inode != scanned.inode {
            walked.depth =
                walked.path.strip_prefix(source).map_or(1, |inside| inside.iter().count());
            file = walked.open()?;
            metadata = file.metadata()?;
        }
        if !metadata.is_file() {
            return Err(crate::Error::Changed.into());
        }
        let opened = stat(&metadata);
        // A new ACL or mode would have moved the change time.
        let mut stat = Stat { mode: scanned.mode, ..opened };
        if stat != scanned {
            stat.mode = mode_without_acl(&walked.path, &metadata)?.unwrap_or(opened.mode);
        }
        Ok(Self { file, opened, stat, left: stat.size, hasher: hasher.clone(), on_event })
    }

    /// For a second reading, whose bytes the progress has had already.
    pub(super) fn without_progress(self) -> Self {
        Self { on_event: &|_| {}, ..self }
    }

    /// Puts up to `most` more bytes in place of those in `buffer`, and returns whether there were any.
    pub(super) fn read_some(&mut self, buffer: &mut Vec<u8>, most: u64) -> io::Result<bool> {
        let len = self.left.min(most);
        buffer.resize(len as usize, 0);
        self.file.read_exact(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => crate::Error::Changed.into(),
            _ => error,
        })?;
        self.hasher.update(buffer);
        self.left -= len;
        (self.on_event)(Event::BytesRead(len));
        Ok(len > 0)
    }

    /// The digest, if all of it has been read and it is still as it was.
    pub(super) fn finish(&self) -> io::Result<Digest> {
        if self.left > 0 || stat(&self.file.metadata()?) != self.opened {
            return Err(crate::Error::Changed.into());
        }
        Ok(self.hasher.finish())
    }

    pub(super) fn read_whole(
        mut self,
        buffer: &mut Vec<u8>,
        most: u64,
    ) -> io::Result<(Stat, Digest)> {
        self.read_some(buffer, most)?;
        Ok((self.stat, self.finish()?))
    }

    pub(super) fn digest(&mut self) -> io::Result<Digest> {
        let mut buffer = Vec::new();
        while self.read_some(&mut buffer, CHUNK)? {}
        self.finish()
    }
}
