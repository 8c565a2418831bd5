//! Noticing that an input has changed while it was read.

use std::fs::{File, Metadata};
use std::io;

use super::os;
use crate::Error;

/// The state of a regular file when it was opened.
#[derive(Debug)]
pub struct Watch(Metadata);

impl Watch {
    /// `None` for anything but a regular file. Files in `/proc` and `/sys` claim to be regular, but
    /// their sizes and times say nothing of what they hold.
    pub fn new(file: &File, metadata: &Metadata) -> Option<Self> {
        (metadata.is_file() && !os::is_generated(file, metadata)).then(|| Self(metadata.clone()))
    }

    /// Judges the file once `read` bytes have been taken from it, and returns whether those must
    /// be compared with what it holds now. They must if it has grown, since size and time can't
    /// tell a log that was appended to from a database that was also rewritten.
    pub fn needs_comparing(&self, file: &File, read: u64) -> io::Result<bool> {
        let (before, now) = (&self.0, file.metadata()?);
        let was_written = now.modified().ok() != before.modified().ok();
        if read < before.len() || now.len() < read || now.len() == before.len() && was_written {
            return Err(Error::Changed.into());
        }
        Ok(now.len() > before.len() || os::change_time(&now) != os::change_time(before))
    }

    /// Whether it is longer than it was.
    pub fn has_grown(&self, file: &File) -> bool {
        file.metadata().is_ok_and(|now| now.len() > self.0.len())
    }
}
