//! Reading one file for an archive: without its large holes, and noticing if it changes meanwhile.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use crate::entries::{data_runs, os};
use crate::output::Watch;

/// Not every tar can unpack a sparse file, so one is stored that way only if that saves this much.
const MIN_SAVING: u64 = 1 << 20;

/// How much is read at a time when a file is read again.
const REREAD_LEN: usize = 64 << 10;

/// A regular file whose bytes are being packed.
#[derive(Debug)]
pub(super) struct OpenFile {
    pub path: PathBuf,
    file: File,
    /// As it was when it was opened, which is what its header says.
    size: u64,
    watch: Option<Watch>,
    /// The runs that are stored, if that isn't all of it.
    sparse_runs: Option<Vec<Range<u64>>>,
    /// What is left of the current run, and which of `sparse_runs` comes next.
    unread: Range<u64>,
    next_run: usize,
    /// Of the bytes that have been read.
    checksum: crc32fast::Hasher,
}

/// What has become of a file whose stored bytes are sound.
pub(super) enum Ending {
    Unchanged,
    Grown,
}

impl OpenFile {
    pub(super) fn new(path: PathBuf, file: File, metadata: &Metadata) -> io::Result<Self> {
        let size = metadata.len();
        let watch = Watch::new(&file, metadata);
        let mut sparse_runs = None;
        if watch.is_some() && os::unallocated_len(metadata) >= MIN_SAVING {
            let runs = data_runs(&file, size)?;
            (&file).rewind()?;
            // A disk that compresses has files with few blocks and no holes.
            if size - total_len(&runs) >= MIN_SAVING {
                sparse_runs = Some(runs);
            }
        }
        let unread = if sparse_runs.is_some() { 0..0 } else { 0..size };
        let checksum = crc32fast::Hasher::new();
        Ok(Self { path, file, size, watch, sparse_runs, unread, next_run: 0, checksum })
    }

    pub(super) fn sparse_runs(&self) -> Option<&[Range<u64>]> {
        self.sparse_runs.as_deref()
    }

    /// How many of the bytes that its header promises have yet to be read.
    pub(super) fn unread_len(&self) -> u64 {
        let later_runs = &self.sparse_runs().unwrap_or_default()[self.next_run..];
        self.unread.end - self.unread.start + total_len(later_runs)
    }

    /// Reads some of the bytes to store, into a buffer that isn't empty. 0 is their end.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            let runs = self.sparse_runs().unwrap_or_default();
            let Some(run) = runs.get(self.next_run).cloned() else { return Ok(0) };
            self.file.seek(SeekFrom::Start(run.start))?;
            self.unread = run;
            self.next_run += 1;
        }
        let wanted = (self.unread.end - self.unread.start).min(buffer.len() as u64) as usize;
        let len = self.file.read(&mut buffer[..wanted])?;
        if len == 0 {
            return Err(crate::Error::Changed.into());
        }
        self.checksum.update(&buffer[..len]);
        self.unread.start += len as u64;
        Ok(len)
    }

    /// Checks, once it has been read, that the file still holds the bytes that were stored.
    pub(super) fn check(&mut self) -> io::Result<Ending> {
        let Some(watch) = &self.watch else {
            // The kernel makes this file up as it is read, so only reading shows its size.
            return match self.file.read(&mut [0])? {
                0 => Ok(Ending::Unchanged),
                _ => Err(crate::Error::Changed.into()),
            };
        };
        if !watch.needs_comparing(&self.file, self.size)? {
            return Ok(Ending::Unchanged);
        }
        let ending = if watch.has_grown(&self.file) { Ending::Grown } else { Ending::Unchanged };
        let stored = std::mem::take(&mut self.checksum).finalize();
        if self.read_again()? != stored {
            return Err(crate::Error::Changed.into());
        }
        Ok(ending)
    }

    /// The checksum of what the file now has in place of the stored bytes.
    fn read_again(&mut self) -> io::Result<u32> {
        self.file.rewind()?;
        self.unread = if self.sparse_runs.is_some() { 0..0 } else { 0..self.size };
        self.next_run = 0;
        let mut buffer = vec![0; REREAD_LEN];
        while self.read(&mut buffer)? > 0 {}
        Ok(self.checksum.clone().finalize())
    }
}

fn total_len(runs: &[Range<u64>]) -> u64 {
    runs.iter().map(|run| run.end - run.start).sum()
}
