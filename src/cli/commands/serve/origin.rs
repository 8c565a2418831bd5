//! What the server needs from the command: opening more trees, and telling the user what fails.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::remote::RemoteState;
use crate::Error;
use crate::cli::input::Location;
use crate::cli::report::{Console, Name, Problem, Status};
use crate::cli::trees::{AsArchive, OpenTree, Shape};
use crate::remote::is_refused;
use crate::serve::{Origin, Source, subtitles_url};
use crate::vault::VersionId;

/// A tree for the server.
pub fn source(open: OpenTree) -> Source {
    let remote = match open.location {
        // A mirror or a vault in a store opens each of its files as it is needed.
        Location::Url(_) if open.shape != Shape::Folder => Some(RemoteState::new()),
        _ => None,
    };
    Source {
        tree: open.tree.clone(),
        warnings: open.warnings.clone(),
        origin: Arc::new(ServedTree { open, remote }),
    }
}

/// The tree that may have a single file's subtitles: the folder that it is in, or on a web server,
/// the one file whose name can be guessed.
pub fn beside(open: &OpenTree, console: &Console) -> Option<OpenTree> {
    let url = match &open.location {
        Location::Url(url) if open.location.path_in_store().is_none() => url,
        _ => return open.containing_folder(),
    };
    let url = subtitles_url(url)?;
    // Most films have none.
    if is_refused(&url) {
        return None;
    }
    match open.opener.tree(&Location::Url(url), AsArchive::Never) {
        Ok(subtitles) => Some(subtitles),
        Err(problem) => {
            console.notice(format_args!("{problem}; going on without these subtitles"));
            None
        }
    }
}

/// Whether a tree is an archive or a vault, whose files aren't each an encrypted file of their own.
pub fn has_members(open: &OpenTree) -> bool {
    open.shape == Shape::Archive || open.tree.version().is_some()
}

struct ServedTree {
    open: OpenTree,
    remote: Option<RemoteState>,
}

impl ServedTree {
    /// Shows a problem, and returns it in the form that the server puts on a page.
    fn tell(&self, problem: Problem) -> Error {
        self.open.opener.warnings.report(problem.clone());
        problem.with_name_in_cause().into_error()
    }
}

impl Origin for ServedTree {
    fn is_current(&self) -> bool {
        self.open.tree.is_current() && !self.remote.as_ref().is_some_and(RemoteState::is_stale)
    }

    fn is_remote(&self) -> bool {
        matches!(self.open.location, Location::Url(_))
    }

    fn look_for_change(&self) {
        if let Some(remote) = &self.remote {
            remote.look_if_due(&self.open);
        }
    }

    fn reopen(&self) -> Result<Option<Source>, Error> {
        let OpenTree { opener, location, shape, .. } = &self.open;
        let as_archive = if *shape == Shape::File { AsArchive::Never } else { AsArchive::Always };
        match (opener.tree(location, as_archive), &self.remote) {
            (Ok(open), _) => Ok(Some(source(open))),
            (Err(_), Some(remote)) => {
                remote.keep();
                Ok(None)
            }
            (Err(problem), None) => Err(self.tell(problem)),
        }
    }

    fn open_archive(&self, path: &Path) -> io::Result<Option<Source>> {
        Ok(self.open.archive_at(path)?.map(source))
    }

    fn report(&self, path: &Path, act: &str, error: io::Error) -> Error {
        let open = &self.open;
        let name =
            if path.as_os_str().is_empty() { open.location.name() } else { open.name_of(path) };
        let mut problem = open.opener.explain(&name, act, error);
        if open.tree.version().is_some() && problem.exit_status() == Status::BadFile {
            problem = problem.hint(open.opener.advice.for_damaged_vault(&open.location));
        }
        if let Some(remote) = &self.remote {
            remote.note_failure(open, problem.exit_status());
        }
        self.tell(problem)
    }

    /// The user has been told where the damage is in the encrypted file. That leaves only which
    /// members it costs.
    fn report_loss(&self, path: &Path, loss: &str) {
        if has_members(&self.open) {
            self.open.opener.warnings.warn(&self.open.name_of(path), loss);
        }
    }

    fn play_command(&self, path: &Path, version: Option<VersionId>) -> String {
        let advice = &self.open.opener.advice;
        if !has_members(&self.open) {
            let stored = self.open.tree.stored_as(path).map(Location::Path);
            return advice.play(stored.as_ref().unwrap_or(&self.open.location));
        }
        let mut command = advice.play(&self.open.location);
        if let Some(version) = version {
            command += &format!(" --at {}", version.id);
        }
        command + &format!(" --member {}", Name::new(path).for_shell())
    }
}
