//! A site: an archive, its list and the HTML that reads them, as files for any static host.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use zeroize::Zeroizing;

use super::html::{Html, SERVICE_WORKER};
use super::list::List;
use crate::archive::Framer;
use crate::entries::{Entry, Kind};
use crate::output::NewSet;
use crate::{Error, FileWriter, Key, Locks, Result};

// The scripts know these names too.
const ARCHIVE: &str = "files.tar.xtk";
pub(crate) const INDEX: &str = "index.html";
const LIST: &str = "list.xtk";
const SUBTITLES: &str = "subtitles.xtk";
const WORKER: &str = "worker.js";

const BUFFER_SIZE: usize = 256 << 10;

pub(crate) fn is_site_file(name: &OsStr) -> bool {
    [ARCHIVE, INDEX, LIST, SUBTITLES, WORKER].iter().any(|known| name == *known)
}

/// Writes a site. Nothing of it appears under its folder's name before [`finish`](Self::finish).
///
/// Its archive keeps each file's name, bytes and time. Owners, modes and attributes are no business
/// of whoever gets it.
pub(crate) struct SiteWriter<'a> {
    set: NewSet<'a>,
    key: Key,
    locks: Locks,
    archive: FileWriter<File>,
    framer: Framer,
    list: List,
    buffer: Vec<u8>,
    on_read: &'a dyn Fn(u64),
}

impl<'a> SiteWriter<'a> {
    /// `on_read` is told the length of each read from a shared file.
    pub(crate) fn new(mut set: NewSet<'a>, on_read: &'a dyn Fn(u64)) -> Result<Self> {
        let key = Key::generate()?;
        let mut locks = Locks::new();
        locks.add_key(key.clone())?;
        let file = set.start_member(ARCHIVE.as_ref()).map_err(Error::Write)?;
        Ok(Self {
            archive: crate::create(file, &locks)?,
            set,
            key,
            locks,
            framer: Framer::default(),
            list: List::default(),
            buffer: vec![0; BUFFER_SIZE],
            on_read,
        })
    }

    /// Whether a file or a folder has this path already.
    pub(super) fn has(&self, path: &Path) -> bool {
        self.list.is_folder(path).is_some()
    }

    /// Adds a folder, and those above it, unless it is there already.
    pub(super) fn add_folder(&mut self, path: &Path, modified: i64) -> Result<()> {
        if path.as_os_str().is_empty() || self.list.is_folder(path) == Some(true) {
            return Ok(());
        }
        self.begin(path, Kind::Folder, 0, modified)?;
        self.list.add_folder(path);
        Ok(())
    }

    /// Adds the first `entry.size` bytes of `contents`. Errors in reading them name `origin`.
    pub(super) fn add_file(
        &mut self,
        path: &Path,
        entry: &Entry,
        contents: impl Read,
        origin: &Path,
    ) -> Result<()> {
        let offset = self.begin(path, Kind::File, entry.size, entry.modified)?;
        let mut contents = contents.take(entry.size);
        let mut start = Vec::new();
        while contents.limit() > 0 {
            let bytes = match contents.read(&mut self.buffer) {
                Ok(0) => return Err(Error::at(origin, Error::Changed)),
                Ok(len) => &self.buffer[..len],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Error::at(origin, Error::reading(error))),
            };
            let wanted = List::start_len(path) - start.len();
            start.extend_from_slice(&bytes[..bytes.len().min(wanted)]);
            self.archive.write_all(bytes).map_err(Error::Write)?;
            (self.on_read)(bytes.len() as u64);
        }
        self.list.add_file(path, offset, entry.size, &start);
        Ok(())
    }

    /// Writes a member's header, and returns where its data goes.
    fn begin(&mut self, path: &Path, kind: Kind, size: u64, modified: i64) -> Result<u64> {
        if self.has(path) {
            return Err(Error::at(path, Error::Refused("two things to share have this name")));
        }
        if let Some(folder) = path.parent() {
            self.add_folder(folder, modified)?;
        }
        let member = Entry::named(path, kind).map_err(Error::reading)?;
        let mode = if kind == Kind::Folder { 0o755 } else { 0o644 };
        let offset = self.framer.begin(Entry { size, modified, mode, ..member })?;
        let mut header = Vec::new();
        self.framer.drain_into(&mut header);
        self.archive.write_all(&header).map_err(Error::Write)?;
        Ok(offset)
    }

    /// Puts the site in its folder, and returns its key.
    pub(crate) fn finish(self) -> Result<Zeroizing<String>> {
        let Self { mut set, key, locks, mut archive, framer, list, .. } = self;
        if !list.has_files() {
            return Err(Error::Refused("there is no file to share"));
        }
        let mut end = Vec::new();
        framer.finish_into(&mut end);
        archive.write_all(&end).map_err(Error::Write)?;
        set.finish_member(archive.finish()?).map_err(Error::Write)?;

        let others = [
            (INDEX, Html { page: None }.to_string().into_bytes()),
            (LIST, crate::encrypt(&locks, list.to_json().as_bytes())?),
            (SUBTITLES, crate::encrypt(&locks, list.subtitles.as_bytes())?),
            (WORKER, SERVICE_WORKER.into()),
        ];
        for (name, contents) in others {
            let mut file = set.start_member(name.as_ref()).map_err(Error::Write)?;
            file.write_all(&contents)
                .and_then(|()| set.finish_member(file))
                .map_err(Error::Write)?;
        }
        set.commit().map_err(Error::Write)?;
        Ok(key.encode())
    }
}
