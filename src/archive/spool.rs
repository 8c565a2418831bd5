//! A temporary file for members' data that has come from a pipe, and can't be released yet.
//!
//! It has no name, and is encrypted under a key that only this process ever has.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use crate::entries::{Error, Result};
use crate::{FileWriter, Key, Keyring, Locks, Plaintext};

pub(super) struct Spool {
    writer: FileWriter<File>,
    key: Key,
    len: u64,
}

impl Spool {
    pub(super) fn new(folder: &Path) -> Result<Self> {
        let create = || {
            let key = Key::generate()?;
            let mut locks = Locks::new();
            locks.add_key(key.clone())?;
            let writer = crate::create(tempfile::tempfile_in(folder)?, &locks)?;
            Ok(Self { writer, key, len: 0 })
        };
        create().map_err(failure)
    }

    /// Appends bytes, and returns where they start.
    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<u64> {
        self.writer.write_all(bytes).map_err(failure)?;
        let start = self.len;
        self.len += bytes.len() as u64;
        Ok(start)
    }

    /// All that was appended.
    pub(super) fn into_plaintext(self) -> Result<Plaintext<'static>> {
        let reopen = || {
            let mut file = self.writer.finish()?;
            file.rewind()?;
            let mut keyring = Keyring::new();
            keyring.add_key(self.key);
            Ok(crate::open(file, &mut keyring)?)
        };
        reopen().map_err(failure)
    }
}

fn failure(error: io::Error) -> Error {
    let cause = format!(
        "the members after the damage must wait in a temporary file until the index confirms \
         them, unless the archive is read from a file: {error}"
    );
    Error::Write(io::Error::new(error.kind(), cause))
}
