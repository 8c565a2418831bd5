//! A folder, or several files and folders, as a stream of tar.

mod framer;
mod omission;
mod tree;

use std::fs::{self, File};
use std::io::{self, Cursor, IoSliceMut, Read};
use std::path::Path;

pub(crate) use self::framer::Framer;
pub use self::omission::{Fate, Omission};
use self::tree::{Item, OpenFile, Tree};
use crate::{Excludes, output};

/// Reads as the tar of a folder, with an index at its end.
///
/// The members are named from the folder's own name on, and come in the order of their names, so
/// the same tree always gives the same bytes. Symlinks are stored, not followed.
///
/// A file that can't be read, or that changes while it is read, fails this read and all later ones.
/// It is then the last of the [omissions](Self::into_omissions).
#[derive(Debug)]
pub struct Packer {
    tree: Tree,
    keeps_going: bool,
    omissions: Vec<Omission>,
    framer: Framer,
    has_failed: bool,
    // What is to be read next, in this order.
    headers: Cursor<Vec<u8>>,
    file: Option<OpenFile>,
    /// In place of the rest of a file that has failed.
    zeros: u64,
}

impl Packer {
    /// # Errors
    ///
    /// If `folder` isn't a folder that can be listed.
    pub fn new(folder: impl AsRef<Path>) -> io::Result<Self> {
        fs::read_dir(&folder)?;
        Self::of(&[folder.as_ref()]).map_err(|omission| omission.cause)
    }

    /// Packs several files and folders, each under its own name. It fails if one can't be found, or
    /// has the name of another.
    pub(crate) fn of(inputs: &[&Path]) -> Result<Self, Omission> {
        Ok(Self {
            tree: Tree::new(inputs)?,
            keeps_going: false,
            omissions: Vec::new(),
            framer: Framer::default(),
            has_failed: false,
            headers: Cursor::default(),
            file: None,
            zeros: 0,
        })
    }

    /// Leaves out the paths that match.
    #[must_use]
    pub fn excludes(mut self, excludes: Excludes) -> Self {
        self.tree.excludes = excludes;
        self
    }

    /// Sets whether to go on past a file that can't be read or that changes. Look at the
    /// [omissions](Self::into_omissions) afterwards.
    #[must_use]
    pub fn keep_going(self, keeps_going: bool) -> Self {
        Self { keeps_going, ..self }
    }

    /// Leaves out this file under any name. The archive's own output belongs here.
    ///
    /// # Errors
    ///
    /// If the system can't say which file it is.
    pub fn leave_out(&mut self, file: &File) -> io::Result<()> {
        output::Stamp::of_file(file).map(|stamp| self.tree.outputs.push(stamp))
    }

    /// The files that were skipped, are missing or are doubtful.
    pub fn into_omissions(self) -> Vec<Omission> {
        self.omissions
    }

    /// Reads from whatever is next, into a buffer that isn't empty. 0 is the end.
    fn read_some(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.headers.read(buffer)?;
            if len > 0 {
                return Ok(len);
            }
            if let Some(mut file) = self.file.take() {
                // A file goes straight into the caller's buffer, where it is then encrypted.
                let read = if file.left > 0 { file.read(buffer) } else { file.check().map(|()| 0) };
                match read {
                    Ok(0) => {}
                    Ok(len) => {
                        self.file = Some(file);
                        return Ok(len);
                    }
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                        self.file = Some(file);
                    }
                    Err(cause) => {
                        // Its header has promised these bytes.
                        self.zeros += file.left;
                        self.omit(Omission { path: file.path, fate: Fate::Doubtful, cause })?;
                    }
                }
            } else if self.zeros > 0 {
                let len = self.zeros.min(buffer.len() as u64);
                buffer[..len as usize].fill(0);
                self.zeros -= len;
                return Ok(len as usize);
            } else if !self.prepare_next()? {
                return Ok(0);
            }
        }
    }

    /// Takes one step on, and returns whether there was one to take.
    fn prepare_next(&mut self) -> io::Result<bool> {
        self.headers.set_position(0);
        self.headers.get_mut().clear();
        match self.tree.next() {
            Some(Ok(Item { member, file })) => {
                self.framer.begin(member, self.headers.get_mut())?;
                self.file = file;
            }
            Some(Err(omission)) => self.omit(omission)?,
            None => return Ok(self.framer.end(self.headers.get_mut())),
        }
        Ok(true)
    }

    fn omit(&mut self, omission: Omission) -> io::Result<()> {
        let is_fatal = omission.fate != Fate::Skipped && !self.keeps_going;
        let error = is_fatal.then(|| io::Error::other(omission.to_string()));
        self.omissions.push(omission);
        error.map_or(Ok(()), Err)
    }
}

impl Read for Packer {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_vectored(&mut [IoSliceMut::new(buffer)])
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        if self.has_failed {
            return Err(io::Error::other("packing has already failed"));
        }
        let mut total = 0;
        for buffer in buffers {
            let mut rest = &mut buffer[..];
            while !rest.is_empty() {
                match self.read_some(rest).inspect_err(|_| self.has_failed = true)? {
                    0 => return Ok(total),
                    len => (total, rest) = (total + len, &mut rest[len..]),
                }
            }
        }
        Ok(total)
    }
}
