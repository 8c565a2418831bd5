//! A folder, or several files and folders, as a stream of tar.

mod inputs;
mod open_file;
mod stream;

use std::fs::{self, File};
use std::io::{self, IoSliceMut, Read};
use std::path::{Path, PathBuf};

use self::inputs::Inputs;
use self::open_file::{Ending, OpenFile};
pub(crate) use self::stream::Framer;
use self::stream::{Members, TarStream};
use crate::{Excludes, output};

/// Reads as the tar of a folder, with an index at its end.
///
/// The members are named from the folder's own name on, and come in the order of their names, so
/// the same tree always gives the same bytes. Symlinks are stored, not followed. On Linux, ACLs and
/// extended attributes are stored too.
///
/// A file that can't be read, or that changes while it is read, fails this read and all later ones.
/// It is then the last of the [omissions](Self::into_omissions). One that only grows, as a log does,
/// is stored as it was when it was opened.
#[derive(Debug)]
pub struct Packer(TarStream<Files>);

/// A file that isn't in the archive, or isn't in it as it really is.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct Omission {
    /// The file, under the folder's path as it was given.
    pub path: PathBuf,
    /// What became of it.
    pub fate: Fate,
    /// Why.
    pub cause: io::Error,
}

/// What became of a file that couldn't simply be packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It holds no data to keep, being a socket, say, or it is the new end of a growing file. This
    /// is never an error.
    Skipped,
    /// It couldn't be read, and is not in the archive. For a folder, its contents aren't.
    Missing,
    /// It changed or failed while it was read. What the archive has may be a mixture, or end in zeros.
    Doubtful,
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
    pub(crate) fn of(paths: &[&Path]) -> Result<Self, Omission> {
        let files = Files {
            inputs: Inputs::new(paths)?,
            framer: Framer::default(),
            keeps_going: false,
            omissions: Vec::new(),
            current: None,
            zeros: 0,
        };
        Ok(Self(TarStream::new(files)))
    }

    /// Leaves out the paths that match.
    #[must_use]
    pub fn excludes(mut self, excludes: Excludes) -> Self {
        self.0.members.inputs.excludes = excludes;
        self
    }

    /// Sets whether to go on past a file that can't be read or that changes. Look at the
    /// [omissions](Self::into_omissions) afterwards.
    #[must_use]
    pub fn keep_going(mut self, keeps_going: bool) -> Self {
        self.0.members.keeps_going = keeps_going;
        self
    }

    /// Leaves out this file under any name. The archive's own output belongs here.
    ///
    /// # Errors
    ///
    /// If the system can't say which file it is.
    pub fn leave_out(&mut self, file: &File) -> io::Result<()> {
        self.0.members.inputs.outputs.push(output::Stamp::of_file(file)?);
        Ok(())
    }

    /// The files that were skipped, are missing or are doubtful.
    pub fn into_omissions(self) -> Vec<Omission> {
        self.0.members.omissions
    }
}

impl Read for Packer {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        self.0.read_vectored(buffers)
    }
}

/// The members of a [`Packer`], and what has been left out of them.
#[derive(Debug)]
struct Files {
    inputs: Inputs,
    framer: Framer,
    keeps_going: bool,
    omissions: Vec<Omission>,
    current: Option<OpenFile>,
    /// These stand in for the rest of a file that has failed, since its header has promised them.
    zeros: u64,
}

impl Files {
    /// Notes an omission, and fails if that ends the packing.
    fn omit(&mut self, omission: Omission) -> io::Result<()> {
        let mut result = Ok(());
        if omission.fate != Fate::Skipped && !self.keeps_going {
            result = Err(io::Error::other(omission.to_string()));
        }
        self.omissions.push(omission);
        result
    }

    /// Closes the current file, which has been read to its end unless there is a `failure`.
    fn close(&mut self, failure: Option<io::Error>) -> io::Result<()> {
        let Some(mut file) = self.current.take() else { return Ok(()) };
        self.zeros = file.unread_len();
        let ending = match failure {
            Some(error) => Err(error),
            None => file.check(),
        };
        let path = file.path;
        match ending {
            Ok(Ending::Unchanged) => Ok(()),
            Ok(Ending::Grown) => {
                let cause = io::Error::other("the bytes that were added to it while it was read");
                self.omit(Omission { path, fate: Fate::Skipped, cause })
            }
            Err(cause) => self.omit(Omission { path, fate: Fate::Doubtful, cause }),
        }
    }
}

impl Members for Files {
    fn framer(&mut self) -> &mut Framer {
        &mut self.framer
    }

    fn advance(&mut self) -> io::Result<bool> {
        match self.inputs.next() {
            Some(Ok((member, file))) => {
                self.framer.begin_sparse(member, file.as_ref().and_then(OpenFile::sparse_runs))?;
                self.current = file;
            }
            Some(Err(omission)) => self.omit(omission)?,
            None => return Ok(false),
        }
        Ok(true)
    }

    fn read_data(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(file) = &mut self.current {
            match file.read(buffer) {
                Ok(0) => self.close(None)?,
                Ok(len) => return Ok(len),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.close(Some(error))?,
            }
        }
        let len = self.zeros.min(buffer.len() as u64) as usize;
        buffer[..len].fill(0);
        self.zeros -= len as u64;
        Ok(len)
    }
}
