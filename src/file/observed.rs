//! Counting the bytes that are read from a source, and naming it in its errors.

use std::io::{self, IoSliceMut, Read};
use std::path::PathBuf;
use std::sync::Arc;

use crate::{Error, ReadAt};

pub(crate) struct Observed<S> {
    pub source: S,
    /// Reads at offsets name it, since their caller may be at work on a member or on an output.
    pub name: PathBuf,
    /// Hears the length of each read.
    pub on_read: Arc<dyn Fn(u64) + Send + Sync>,
}

impl<S: Read> Read for Observed<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&len| (self.on_read)(len as u64))
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.source.read_vectored(buffers).inspect(|&len| (self.on_read)(len as u64))
    }
}

impl<S: ReadAt> ReadAt for Observed<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.source.read_at(buffer, offset).map_err(|error| {
            // The kind stays, so that an interrupted read is tried again.
            io::Error::new(error.kind(), Error::at(&self.name, Error::reading(error)))
        })?;
        (self.on_read)(len as u64);
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        self.source.size()
    }

    fn prefers_order(&self) -> bool {
        self.source.prefers_order()
    }
}
