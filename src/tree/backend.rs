//! What a kind of tree has to provide.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::file::File;
use super::traversal::Traversal;
use crate::Result;
use crate::entries::{Entry, EntryReader, Kind, Selection};

/// A kind of tree. It needs only the first three methods.
///
/// Every path is relative and is made of plain names. What isn't there is
/// [`io::ErrorKind::NotFound`].
pub(super) trait Backend: Send + Sync {
    /// The names in a folder, in any order. Going down from folder to folder must come to an end.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>>;

    /// Describes what is at a path. A hard link has the size of its file, which is at its target.
    fn stat(&self, path: &Path) -> io::Result<Entry>;

    /// Opens a file or a hard link. A folder is [`io::ErrorKind::IsADirectory`].
    fn open(&self, path: &Path) -> io::Result<File>;

    /// Opens a file that is going to be read from its start to its end.
    fn open_in_order(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        let file = self.open(path)?;
        Ok(Box::new(BufReader::with_capacity(file.size.min(1 << 20) as usize + 1, file)))
    }

    /// Starts a pass over the chosen entries and their data.
    fn reader(&self, selection: Selection) -> Result<Box<dyn EntryReader + '_>> {
        Ok(Box::new(Traversal::new(self, selection)?))
    }

    /// How many names a file has, counting the hard links whose target it is.
    fn link_count(&self, _file: &Path) -> u32 {
        1
    }
}
