//! Cutting a file into a header and parts, with no key. [`join`](super::join) puts them together.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::output::NewSet;
use crate::records::KeylessWalk;
use crate::{Error, Header, Outputs, Result, read_at};

/// The name of the header. It sorts after the parts, as the last member of a [`NewSet`] must.
pub(crate) const HEADER: &str = "header";

/// The header and the parts of one file, on their way into a folder. An error names the output that
/// had it, and one that names nothing is the input's.
pub(crate) struct Splitter<'a> {
    header: &'a Header,
    records_per_part: u64,
    folder: &'a Path,
    set: NewSet<'a>,
}

impl<'a> Splitter<'a> {
    /// Checks that the parts may be written. Each gets as many records as fit in `max_size`, and at
    /// least one.
    pub(crate) fn new(
        header: &'a Header,
        max_size: u64,
        folder: &'a Path,
        outputs: &'a Outputs,
    ) -> Result<Self> {
        let failed = |error| Error::at(folder, Error::Write(error));
        let set = NewSet::new(outputs, folder, is_member).map_err(failed)?;
        for old in set.earlier().map_err(failed)? {
            let old = folder.join(old);
            outputs.check(&old).map_err(|error| Error::at(&old, Error::Write(error)))?;
        }
        let records_per_part = (max_size / header.layout().record_size()).max(1);
        Ok(Self { header, records_per_part, folder, set })
    }

    /// The size of every part but the last.
    pub(crate) fn part_size(&self) -> u64 {
        self.records_per_part * self.header.layout().record_size()
    }

    /// Writes all of the file, or nothing if it is cut or out of order. Returns the parts' paths.
    pub(crate) fn split(mut self, mut records: impl Read) -> Result<Vec<PathBuf>> {
        let part_size = self.part_size();
        let mut walk = KeylessWalk::new(self.header);
        let mut parts = Vec::new();
        loop {
            let first_record = parts.len() as u64 * self.records_per_part;
            let name = format!("{first_record:010}.part");
            let len = self.write(&name, walk.watch(&mut records).take(part_size))?;
            parts.push(self.folder.join(name));
            walk.check_order()?;
            if len < part_size {
                break;
            }
        }
        walk.check_end()?;
        self.write(HEADER, self.header.as_bytes())?;
        self.set.commit().map_err(|error| Error::at(self.folder, Error::Write(error)))?;
        Ok(parts)
    }

    /// Returns the member's length.
    fn write(&mut self, name: &str, contents: impl Read) -> Result<u64> {
        let failed = |error| Error::at(self.folder.join(name), Error::Write(error));
        let mut file = self.set.start_member(name.as_ref()).map_err(failed)?;
        let len = match read_at::copy(contents, &mut file) {
            Err(Error::Write(error)) => return Err(failed(error)),
            copied => copied?,
        };
        self.set.finish_member(file).map_err(failed)?;
        Ok(len)
    }
}

/// Whether a [`Splitter`] gives files such a name.
fn is_member(name: &OsStr) -> bool {
    let number = name.to_str().and_then(|name| name.strip_suffix(".part"));
    name == HEADER || number.is_some_and(|n| n.len() >= 10 && n.parse::<u64>().is_ok())
}
