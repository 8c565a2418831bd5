//! One input, which can be read as often as is needed.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use xtink::{Header, ReadAt};

use super::failing_disk::FailingDisk;
use super::{Mode, Stray};
use crate::input::Location;
use crate::name::Name;
use crate::problem::Problem;

pub type Source<'a> = Arc<dyn ReadAt + Send + Sync + 'a>;

pub struct Part {
    pub location: Location,
    pub size: u64,
    /// A copy of an input that can be read only once.
    spool: Option<Arc<File>>,
    has_failed: AtomicBool,
}

impl Part {
    pub fn new(location: Location) -> Result<Self, Problem> {
        let mut input = location.open_encrypted()?;
        let (size, spool) = match (input.size, &location) {
            (Some(size), Location::Path(_)) => (size, None),
            // It is ciphertext, so a temporary file gives nothing away.
            _ => tempfile::tempfile()
                .and_then(|mut file| Ok((io::copy(&mut input, &mut file)?, Some(Arc::new(file)))))
                .map_err(|error| {
                    let act = format!("copy it into {}", Name::new(env::temp_dir()));
                    Problem::io(&input.name, &act, error)
                        .hint("it is read twice, so save it to a file, or set TMPDIR")
                })?,
        };
        Ok(Self { location, size, spool, has_failed: AtomicBool::new(false) })
    }

    pub fn open(&self, mode: Mode) -> Result<Source<'_>, Problem> {
        if let Some(file) = &self.spool {
            return Ok(Arc::clone(file) as Source);
        }
        let source = self.location.open()?;
        Ok(match mode {
            Mode::Strict => Arc::new(source),
            Mode::Forgiving => Arc::new(FailingDisk { source, has_failed: &self.has_failed }),
        })
    }

    pub fn stream(&self) -> Result<Box<dyn Read>, Problem> {
        let Some(mut file) = self.spool.clone() else { return Ok(Box::new(self.location.open()?)) };
        file.rewind().map_err(|error| Problem::io(&self.location.name(), "read", error))?;
        Ok(Box::new(file))
    }

    /// Whether it has the name of a file that macOS or Windows adds to a folder by itself.
    fn is_desktop_litter(&self) -> bool {
        let name = self.location.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b"._")
            || [".DS_Store", "Thumbs.db", "desktop.ini"].iter().any(|litter| name == *litter)
    }

    /// Describes the bytes that aren't from our file, if they are worth a word.
    pub fn stray(&self, bytes: u64, ours: &Header) -> Option<Stray> {
        let header = self.stream().ok().and_then(|stream| Header::read(stream).ok());
        (header.is_some() || !self.is_desktop_litter()).then(|| Stray {
            name: self.location.name(),
            bytes,
            is_other_file: header.is_some_and(|header| !header.is_for_same_file(ours)),
            has_failed_to_read: self.has_failed.load(Ordering::Relaxed),
        })
    }
}
