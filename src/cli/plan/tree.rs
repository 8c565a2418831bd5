//! Walking one folder for `--recursive`, in an order that is the same every time.

use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::task::{Folder, Job, Rename, Skip, Task};
use crate::cli::input::{Location, SUFFIX};
use crate::cli::os;
use crate::cli::output::Destination;
use crate::cli::report::{Name, Problem};
use crate::entries::{self, Unreadable, WalkedFile};
use crate::{Excludes, vault};

/// What a walk does with a vault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnVault {
    /// It takes the vault's files like any others.
    Enter,
    /// The vault is one job.
    TakeWhole,
    /// The command is for mirrors, and would spoil it.
    Refuse,
}

/// Refuses a folder that a command for mirrors is to write into, if it is a vault or is in one.
pub fn check_not_in_vault(folder: &Path) -> Result<(), Problem> {
    let refusal = |_| {
        Problem::failed(
            &Name::new(folder),
            "is a vault or is in one, and only `xtink backup` writes there",
        )
    };
    vault::enclosing_vault(folder).map(refusal).map_or(Ok(()), Err)
}

/// What a run has to do for each thing in a folder.
pub(super) struct FolderTasks<'a> {
    entries: entries::Walk,
    /// `None` for a command that writes no new files.
    rename: Option<Rename>,
    /// The folder that stands for `top` among the outputs, unless they go beside their inputs.
    mirror: Option<PathBuf>,
    /// The folder that `-o` names, which is never walked.
    output: Option<&'a Path>,
    /// The path within `mirror` that leads back to `top`, if one does.
    top_in_mirror: Option<PathBuf>,
    /// Whether the command reads encrypted files, and has met neither one nor a failure yet.
    lacks_files: bool,
    on_vault: OnVault,
}

impl<'a> FolderTasks<'a> {
    pub(super) fn new(
        top: &Path,
        excludes: &Excludes,
        rename: Option<Rename>,
        mirror: Option<PathBuf>,
        output: Option<&'a Path>,
        on_vault: OnVault,
    ) -> Self {
        let top_in_mirror = mirror.as_ref().and_then(|mirror| path_between(mirror, top));
        let is_beside = top_in_mirror.as_ref().is_some_and(|way| way.as_os_str().is_empty());
        Self {
            entries: entries::Walk::new(top).excluding(excludes),
            rename,
            mirror: mirror.filter(|_| !is_beside),
            output,
            top_in_mirror: top_in_mirror.filter(|_| !is_beside),
            on_vault,
            lacks_files: rename != Some(Rename::AddSuffix),
        }
    }

    pub(super) fn into_mirror(self) -> Option<PathBuf> {
        self.mirror
    }

    /// `None` for what is left out and not counted.
    fn task(&mut self, found: DirEntry) -> Result<Option<Task>, Unreadable> {
        let (path, kind) = (found.path(), found.file_type());
        let is_folder = kind.is_dir() || found.depth() == 0;
        let unreadable = |cause| Unreadable { path: path.into(), cause };
        if entries::Walk::is_temporary(&found) {
            return Ok(Some(Task::Skipped(Skip::Temporary)));
        } else if is_folder && found.depth() > 0 && self.is_output(path) {
            self.entries.skip_contents();
            return Ok(None);
        }
        if is_folder {
            if let Some(task) = self.vault(path, found.depth() == 0) {
                self.entries.skip_contents();
                return Ok(Some(task));
            }
            let Some(path) = self.mirrored(path) else { return Ok(None) };
            if Some(&*path) != self.output && path.is_symlink() {
                self.entries.skip_contents();
                let cause = "is a symbolic link, which nothing is written through";
                let problem = Problem::failed(&Name::new(path), cause).hint(
                    "it could lead to an earlier file, or to another's; put a folder in its \
                     place, or name the link itself with -o",
                );
                return Ok(Some(Task::Failed(Location::Path(found.into_path()), problem)));
            }
            let metadata = found.path().metadata().map_err(unreadable)?;
            let (mode, modified) = (os::mirrored_mode(&metadata), metadata.modified().ok());
            return Ok(Some(Task::Folder(Folder { path, mode, modified })));
        }
        if !kind.is_file() {
            let why = if kind.is_symlink() { Skip::Link } else { Skip::Special };
            return Ok(Some(Task::Skipped(why)));
        }

        let input = Location::Found(WalkedFile { path: path.into(), depth: found.depth() });
        Ok(Some(match (self.rename == Some(Rename::AddSuffix), input.plain_name().is_some()) {
            // Beside their inputs, these are the outputs of an earlier run.
            (true, true) if self.mirror.is_none() => Task::Skipped(Skip::Encrypted),
            (false, false) => Task::Skipped(Skip::NotEncrypted),
            (false, true) if input.is_apple_double() => Task::Skipped(Skip::AppleDouble),
            _ => {
                let destination = self.rename.map(|rename| self.destination(rename, &input, path));
                let metadata = path.symlink_metadata().map_err(unreadable)?;
                Task::File(Job::listed(input, Some(metadata), destination))
            }
        }))
    }

    /// The task for a folder that isn't to be entered, because it or its mirror is a vault.
    fn vault(&self, folder: &Path, is_top: bool) -> Option<Task> {
        let location = Location::Path(folder.into());
        let is_inside =
            || is_top && self.mirror.is_none() && vault::enclosing_vault(folder).is_some();
        let problem = match self.on_vault {
            OnVault::TakeWhole if vault::is_vault(folder) => {
                return Some(Task::File(Job::listed(location, None, None)));
            }
            OnVault::Refuse if vault::is_vault(folder) || is_inside() => Problem::failed(
                &location.name(),
                "is a vault or is in one, and this is for mirrors",
            )
            .hint("`xtink extract VAULT` restores one, and `xtink rekey VAULT` changes its keys"),
            _ if self.rename == Some(Rename::Same) => return None,
            _ => check_not_in_vault(&self.mirrored(folder).filter(|it| vault::is_vault(it))?)
                .err()?,
        };
        Some(Task::Failed(location, problem))
    }

    fn destination(
        &self,
        rename: Rename,
        input: &Location,
        path: &Path,
    ) -> Result<Destination, Problem> {
        let name = rename.apply(input).expect("a file that is not skipped has such a name");
        let output = self.mirrored(path).unwrap_or_else(|| path.into()).with_file_name(name);
        if self.is_mirrored_among_inputs(path) {
            let problem = Problem::failed(&Name::new(output), "would be written among the inputs");
            return Err(problem.hint("name an output folder that doesn't hold the input folder"));
        }
        Ok(Destination::InTree(output))
    }

    fn mirrored(&self, path: &Path) -> Option<PathBuf> {
        let (mirror, inside) = (self.mirror.as_ref()?, path.strip_prefix(self.entries.top()).ok()?);
        Some(mirror.components().chain(inside.components()).collect())
    }

    /// With `photos -o .`, the mirror of `photos/photos/a` is `photos/a`.
    fn is_mirrored_among_inputs(&self, path: &Path) -> bool {
        let inside = path.strip_prefix(self.entries.top()).unwrap_or(path);
        self.top_in_mirror.as_ref().is_some_and(|way| inside.starts_with(way))
    }

    fn is_output(&self, folder: &Path) -> bool {
        let is_same = |output| path_between(output, folder).is_some_and(|way| way == Path::new(""));
        self.output.is_some_and(is_same)
    }
}

impl Iterator for FolderTasks<'_> {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        while let Some(found) = self.entries.next() {
            let task = found.and_then(|found| self.task(found));
            if let Some(task) = task.unwrap_or_else(|error| Some(Task::unread(error))) {
                self.lacks_files &= !matches!(task, Task::File(_) | Task::Failed(..));
                return Some(task);
            }
        }
        // An empty mount point must not pass for a mirror that is sound.
        std::mem::take(&mut self.lacks_files).then(|| {
            let top = Location::Path(self.entries.top().into());
            let problem = Problem::failed(&top.name(), format_args!("has no {SUFFIX} file"));
            Task::Failed(top, problem)
        })
    }
}

/// The path from one folder down to another, through any links. It is empty if they are the same.
fn path_between(above: &Path, below: &Path) -> Option<PathBuf> {
    let above = above.canonicalize().ok()?;
    Some(below.canonicalize().ok()?.strip_prefix(above).ok()?.into())
}
