//! Walking one folder for `--recursive`, in an order that is the same every time.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::DirEntry;

use super::task::{Folder, InputKind, Job, Rename, Skip, Target, Task};
use crate::Excludes;
use crate::cli::input::{Location, SUFFIX};
use crate::cli::output::Destination;
use crate::cli::report::{Name, Problem};
use crate::entries::{Kind, Unreadable, Walk, WalkedFile, mode_without_acl, os};
use crate::mirror::{if_present, real_path};
use crate::output::{Fault, enclosing_vault, is_vault};
use crate::tree::{input_of, is_apple_double};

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

/// Refuses a folder that a command for mirrors is to change, if it is a vault or is in one.
pub fn check_not_in_vault(folder: &Path) -> Result<(), Problem> {
    match enclosing_vault(folder) {
        Some(_) => Err(in_vault(folder)),
        None => Ok(()),
    }
}

fn in_vault(folder: &Path) -> Problem {
    Problem::failed(&Name::new(folder), Fault::InVault)
}

/// A folder that is walked, and where its outputs go.
pub struct Source<'a> {
    pub top: &'a Path,
    /// The folder that stands for `top` among the outputs. `None` if they go beside their inputs.
    pub mirror: Option<PathBuf>,
    /// The path within `mirror` that leads back to `top`, if one does.
    top_in_mirror: Option<PathBuf>,
}

impl<'a> Source<'a> {
    pub(super) fn new(top: &'a Path, mirror: Option<PathBuf>) -> io::Result<Self> {
        let mut top_in_mirror = None;
        if let Some(mirror) = &mirror {
            top_in_mirror = path_between(mirror, top)?;
        }
        // A mirror that is the folder itself has each output beside its input.
        if top_in_mirror.as_deref() == Some(Path::new("")) {
            return Ok(Self { top, mirror: None, top_in_mirror: None });
        }
        Ok(Self { top, mirror, top_in_mirror })
    }

    /// Where something in the source goes in the mirror, before any suffix is added or removed.
    fn mirrored(&self, path: &Path) -> Option<PathBuf> {
        let inside = path.strip_prefix(self.top).ok()?;
        Some(self.mirror.as_ref()?.components().chain(inside.components()).collect())
    }

    /// With `photos -o .`, the mirror of `photos/photos/a` is `photos/a`.
    fn is_mirrored_among_inputs(&self, path: &Path) -> bool {
        let inside = path.strip_prefix(self.top).unwrap_or(path);
        self.top_in_mirror.as_ref().is_some_and(|top| inside.starts_with(top))
    }
}

/// What a run has to do for each thing in a folder.
pub(super) struct FolderTasks<'a> {
    source: Source<'a>,
    entries: Walk,
    /// `None` for a command that writes no new files.
    rename: Option<Rename>,
    /// The folder that `-o` names, which is never walked.
    output: Option<&'a Path>,
    on_vault: OnVault,
    /// Whether the command reads encrypted files, and has met neither one nor a failure yet.
    lacks_files: bool,
}

impl<'a> FolderTasks<'a> {
    pub(super) fn new(
        source: Source<'a>,
        excludes: &Excludes,
        target: Option<Target<'a>>,
        on_vault: OnVault,
    ) -> Self {
        let rename = target.map(|target| target.rename);
        Self {
            entries: Walk::new(source.top).excluding(excludes),
            source,
            rename,
            output: target.and_then(|target| target.output),
            on_vault,
            lacks_files: rename != Some(Rename::AddSuffix),
        }
    }

    /// `None` for what is left out and not counted.
    fn task(&mut self, found: &DirEntry) -> io::Result<Option<Task>> {
        if Walk::is_temporary(found) {
            Ok(Some(Task::Skipped(Skip::Temporary)))
        } else if found.file_type().is_dir() || found.depth() == 0 {
            self.folder_task(found)
        } else {
            self.file_task(found).map(Some)
        }
    }

    fn folder_task(&mut self, found: &DirEntry) -> io::Result<Option<Task>> {
        let input = found.path();
        let is_top = found.depth() == 0;
        if !is_top && self.is_output_folder(input)? {
            self.entries.skip_contents();
            return Ok(None);
        }
        if let Some(task) = self.vault_task(input, is_top) {
            self.entries.skip_contents();
            return Ok(Some(task));
        }
        let Some(path) = self.source.mirrored(input) else { return Ok(None) };
        if Some(&*path) != self.output
            && let Err(problem) = check_not_symlink(&path)
        {
            self.entries.skip_contents();
            return Ok(Some(Task::Failed(Location::Path(input.into()), problem)));
        }
        let metadata = input.metadata()?;
        let narrowed_mode = mode_without_acl(input, &metadata)?;
        Ok(Some(Task::Folder(Folder {
            input: input.into(),
            path,
            // Its owner must be able to fill it. Nobody else gets more than they had.
            mode: narrowed_mode.unwrap_or(os::mode(&metadata)) & 0o777 | 0o700,
            loses_acl: narrowed_mode.is_some(),
            modified: metadata.modified().ok(),
        })))
    }

    fn file_task(&self, found: &DirEntry) -> io::Result<Task> {
        let kind = match self.classify(found) {
            Ok(kind) => kind,
            Err(reason) => return Ok(Task::Skipped(reason)),
        };
        let path = found.path();
        let input = Location::Found(WalkedFile { path: path.into(), depth: found.depth() });
        let mut job = Job::listed(input, kind, Some(&path.symlink_metadata()?));
        if let Some(rename) = self.rename {
            job.set_destination(self.destination(rename, &job, path));
        }
        Ok(Task::File(job))
    }

    /// What something other than a folder is to this command, or why it is skipped.
    fn classify(&self, found: &DirEntry) -> Result<InputKind, Skip> {
        let encrypts = self.rename == Some(Rename::AddSuffix);
        let stands_for = input_of(found.file_name()).map(|(_, kind)| kind);
        match Kind::of(found.file_type()) {
            Kind::Symlink if encrypts => Ok(InputKind::Symlink),
            Kind::Symlink => Err(Skip::Link),
            Kind::File if encrypts => match (stands_for, &self.source.mirror) {
                // Beside their inputs, these are the outputs of an earlier run.
                (Some(_), None) => Err(Skip::Encrypted),
                _ => Ok(InputKind::File),
            },
            Kind::File => match stands_for {
                None => Err(Skip::NotEncrypted),
                Some(_) if is_apple_double(found.path()) => Err(Skip::AppleDouble),
                Some(Kind::Symlink) => Ok(InputKind::StoredLink),
                Some(_) => Ok(InputKind::File),
            },
            _ => Err(Skip::Special),
        }
    }

    /// The task for a folder that isn't to be entered, because it or its mirror is a vault.
    fn vault_task(&self, folder: &Path, is_top: bool) -> Option<Task> {
        let location = Location::Path(folder.into());
        if self.on_vault == OnVault::TakeWhole && is_vault(folder) {
            return Some(Task::File(Job::listed(location, InputKind::Folder, None)));
        }
        if self.on_vault == OnVault::Refuse {
            let works_in_place = is_top && self.source.mirror.is_none();
            if is_vault(folder) || works_in_place && enclosing_vault(folder).is_some() {
                let cause = "is a vault or is in one, and this is for mirrors";
                let hint =
                    "`xtink extract VAULT` restores one, and `xtink rekey VAULT` changes its keys";
                let problem = Problem::failed(&location.name(), cause).hint(hint);
                return Some(Task::Failed(location, problem));
            }
        }
        // `repair` may put a vault's file back from another copy.
        let mirrored = self.source.mirrored(folder)?;
        if self.rename != Some(Rename::Same) && is_vault(&mirrored) {
            return Some(Task::Failed(location, in_vault(&mirrored)));
        }
        None
    }

    fn destination(&self, rename: Rename, job: &Job, path: &Path) -> Result<Destination, Problem> {
        let name = rename.apply(&job.input, job.kind).expect("other names are skipped");
        let mut output = self.source.mirrored(path).unwrap_or_else(|| path.into());
        output.set_file_name(name);
        if self.source.is_mirrored_among_inputs(path) {
            let problem = Problem::failed(&Name::new(output), "would be written among the inputs");
            return Err(problem.hint("name an output folder that doesn't hold the input folder"));
        }
        Ok(Destination::InTree(output))
    }

    fn is_output_folder(&self, folder: &Path) -> io::Result<bool> {
        let Some(output) = self.output else { return Ok(false) };
        Ok(path_between(output, folder)?.as_deref() == Some(Path::new("")))
    }
}

impl Iterator for FolderTasks<'_> {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        while let Some(found) = self.entries.next() {
            let task = match found {
                Err(error) => Task::unreadable(error),
                Ok(found) => match self.task(&found) {
                    Ok(Some(task)) => task,
                    Ok(None) => continue,
                    Err(cause) => {
                        self.entries.skip_contents();
                        Task::unreadable(Unreadable { path: found.into_path(), cause })
                    }
                },
            };
            if matches!(task, Task::File(_) | Task::Failed(..)) {
                self.lacks_files = false;
            }
            return Some(task);
        }
        // An empty mount point must not pass for a mirror that is sound.
        if !std::mem::take(&mut self.lacks_files) {
            return None;
        }
        let top = Location::Path(self.source.top.into());
        let problem = Problem::failed(&top.name(), format_args!("has no {SUFFIX} file"));
        Some(Task::Failed(top, problem))
    }
}

/// Refuses a symlink that stands where a folder of outputs should.
pub fn check_not_symlink(folder: &Path) -> Result<(), Problem> {
    let name = Name::new(folder);
    match if_present(fs::symlink_metadata(folder)) {
        Ok(Some(metadata)) if metadata.is_symlink() => {
            let cause = "is a symbolic link, which nothing is written through";
            let hint = "it could lead to an earlier file, or to another's; put a folder in its \
                        place, or name the link itself with -o";
            Err(Problem::failed(&name, cause).hint(hint))
        }
        Ok(_) => Ok(()),
        Err(error) => Err(Problem::io(&name, "create", error)),
    }
}

/// The path from one folder down to another, through any links. It is empty if they are the same.
fn path_between(above: &Path, below: &Path) -> io::Result<Option<PathBuf>> {
    let Some(above) = real_path(above)? else { return Ok(None) };
    let Some(below) = real_path(below)? else { return Ok(None) };
    Ok(below.strip_prefix(above).ok().map(Path::to_owned))
}
