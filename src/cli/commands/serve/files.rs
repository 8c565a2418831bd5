//! A tree as the server takes it. The user hears of each failure, and the client gets the same words.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::ReadAt;
use crate::cli::report::{Name, Problem, Status};
use crate::cli::trees::{OpenTree, Shape};
use crate::http::{self, Details, Entry, Failure, Plaintext};
use crate::tree::{self, Kind};

impl http::Tree for OpenTree {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let names = self.tree.list(folder).map_err(|error| report(self, folder, error))?;
        let entry = |(name, kind)| match kind {
            Kind::File | Kind::HardLink => Some(Entry::file(name)),
            Kind::Folder => Some(Entry::folder(name)),
            Kind::Symlink | Kind::Special => None,
        };
        Ok(names.into_iter().filter_map(entry).collect())
    }

    fn details(&self, folder: &Path, listed: &Entry) -> Details {
        let Ok((entry, has_size)) = self.tree.quick_entry(&folder.join(&listed.name)) else {
            return Details::default();
        };
        // A folder that is known only by the names in it has no time.
        let time = entry.time().filter(|_| entry.modified > 0);
        Details::new((has_size && !listed.is_folder).then_some(entry.size), time)
    }

    fn open(&self, path: &Path) -> io::Result<Plaintext> {
        let file = self.tree.file(path).map_err(|error| report(self, path, error))?;
        let served = ServedFile { file: file.clone(), tree: self.clone(), path: path.into() };
        let mut plaintext =
            Plaintext::from_file_with(&file.salt, file.segment_size, served.clone())?;
        plaintext.play_command = Some(served.play_command());
        plaintext.warnings = Arc::new(move || served.warnings());
        let tree = self.clone();
        Ok(plaintext.reuse_while(move || file.is_current() && tree.is_current()))
    }
}

#[derive(Clone)]
struct ServedFile {
    file: tree::File,
    tree: OpenTree,
    path: PathBuf,
}

impl ServedFile {
    fn play_command(&self) -> String {
        let Self { tree, path, .. } = self;
        if !self.is_member() {
            return format!("xtink play {}", tree.name_of(path).for_shell());
        }
        let at = tree.tree.version().map(|(_, version)| format!(" --at {}", version.id));
        let (whole, member) = (tree.location.name().for_shell(), Name::new(path).for_shell());
        format!("xtink play {whole}{} --member {member}", at.unwrap_or_default())
    }

    /// Whether it is in an archive or a vault, rather than an encrypted file of its own.
    fn is_member(&self) -> bool {
        self.tree.shape == Shape::Archive || self.tree.tree.version().is_some()
    }

    /// What `--salvage` has got past. The user has been told where that is in the encrypted file, but
    /// not which members it costs.
    fn warnings(&self) -> Vec<String> {
        let losses: Vec<_> = self.file.losses().iter().map(ToString::to_string).collect();
        for loss in losses.iter().filter(|_| self.is_member()) {
            self.tree.opener.warnings.warn(&self.tree.name_of(&self.path), loss);
        }
        losses
    }
}

impl ReadAt for ServedFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.file.read_at(buffer, offset).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ => tell(
                &self.tree,
                self.tree.opener.explain(&self.tree.name_of(&self.path), "read", error),
            ),
        })
    }

    fn size(&self) -> io::Result<u64> {
        self.file.size()
    }
}

/// Tells the user about a failure, unless it is only that a client has asked for what isn't there.
pub(super) fn report(open: &OpenTree, path: &Path, error: io::Error) -> io::Error {
    match (error.kind(), open.shape == Shape::File) {
        (ErrorKind::NotFound | ErrorKind::NotADirectory, false) => ErrorKind::NotFound.into(),
        (ErrorKind::IsADirectory, false) => error,
        _ => tell(open, open.opener.explain(&open.name_of(path), "open", error)),
    }
}

/// Shows a problem, and returns it in the form that the server puts on a page.
pub(super) fn tell(open: &OpenTree, problem: Problem) -> io::Error {
    let is_damage = problem.exit_status() == Status::BadFile;
    let failure = Failure { cause: problem.to_string(), hint: problem.advice().map(Into::into) };
    open.opener.warnings.report(problem);
    io::Error::new(if is_damage { ErrorKind::InvalidData } else { ErrorKind::Other }, failure)
}
