//! What the server needs from the command: opening more trees, and telling the user what fails.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::Error;
use crate::cli::report::{Name, Problem};
use crate::cli::trees::{AsArchive, OpenTree, Shape};
use crate::serve::{Origin, Source};
use crate::vault::VersionId;

impl From<OpenTree> for Source {
    fn from(open: OpenTree) -> Self {
        Self { tree: open.tree.clone(), warnings: open.warnings.clone(), origin: Arc::new(open) }
    }
}

impl Origin for OpenTree {
    fn is_current(&self) -> bool {
        self.tree.is_current()
    }

    fn reopen(&self) -> Result<Source, Error> {
        match self.opener.tree(&self.location, AsArchive::Always) {
            Ok(open) => Ok(open.into()),
            Err(problem) => Err(tell(self, problem)),
        }
    }

    fn open_archive(&self, path: &Path) -> io::Result<Option<Source>> {
        Ok(self.archive_at(path)?.map(Source::from))
    }

    fn report(&self, path: &Path, act: &str, error: io::Error) -> Error {
        let name =
            if path.as_os_str().is_empty() { self.location.name() } else { self.name_of(path) };
        tell(self, self.opener.explain(&name, act, error))
    }

    /// The user has been told where the damage is in the encrypted file. That leaves only which
    /// members it costs.
    fn report_loss(&self, path: &Path, loss: &str) {
        if has_members(self) {
            self.opener.warnings.warn(&self.name_of(path), loss);
        }
    }

    fn play_command(&self, path: &Path, version: Option<VersionId>) -> String {
        if !has_members(self) {
            return format!("xtink play {}", self.name_of(path).for_shell());
        }
        let whole = self.location.name().for_shell();
        let member = Name::new(path).for_shell();
        match version {
            Some(version) => format!("xtink play {whole} --at {} --member {member}", version.id),
            None => format!("xtink play {whole} --member {member}"),
        }
    }
}

/// Whether a tree is an archive or a vault, whose files aren't each an encrypted file of their own.
pub fn has_members(open: &OpenTree) -> bool {
    open.shape == Shape::Archive || open.tree.version().is_some()
}

/// Shows a problem, and returns it in the form that the server puts on a page.
fn tell(open: &OpenTree, problem: Problem) -> Error {
    open.opener.warnings.report(problem.clone());
    problem.with_name_in_cause().into_error()
}
