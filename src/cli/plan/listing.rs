//! From the named inputs to a job for each file, in order, each with the name of its output.

use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc;
use std::{iter, thread};

use super::task::{InputKind, Job, Rename, Target, Task};
use super::tree::{FolderTasks, OnVault, Source, check_not_in_vault};
use super::{Found, Plan, prefix};
use crate::Excludes;
use crate::cli::args::FolderOptions;
use crate::cli::input::{Location, SUFFIX};
use crate::cli::output::Destination;
use crate::cli::report::{Name, Problem, escape_text};
use crate::output::folder_of;
use crate::store::{is_in_store, names_folder};

/// The files of a run.
pub struct Listing<'a> {
    plan: &'a Plan,
    is_recursive: bool,
    pub excludes: Excludes,
    /// `None` for a command that writes no new files.
    target: Option<Target<'a>>,
    output_folder: Option<&'a Path>,
    on_vault: OnVault,
}

impl<'a> Listing<'a> {
    /// Checks that the options suit the inputs.
    pub fn new(
        plan: &'a Plan,
        tree: &FolderOptions,
        target: Option<Target<'a>>,
    ) -> Result<Self, Problem> {
        let excludes = Excludes::new(&tree.exclude).map_err(Problem::usage)?;
        if !tree.exclude.is_empty() && !plan.has_folder {
            plan.console.notice("--exclude has no effect without a folder");
        }
        if tree.recursive && matches!(plan.inputs[..], [Location::Stdin]) {
            return Err(Problem::usage("--recursive needs the name of a folder"));
        }
        let on_vault = match target {
            None | Some(Target { rename: Rename::Same, .. }) => OnVault::Enter,
            Some(Target { rename: Rename::AddSuffix, output: Some(_) }) if !plan.removes_inputs => {
                OnVault::Enter
            }
            Some(_) => OnVault::Refuse,
        };
        let is_recursive = tree.recursive && plan.has_folder;
        let output = target.and_then(|target| target.output);
        let output_folder = output.filter(|output| is_recursive || is_output_folder(output));
        // `repair` may put a vault's file back from another copy.
        if let (Some(target), Some(folder)) = (target, output_folder)
            && target.rename != Rename::Same
            && !is_in_store(folder)
        {
            check_not_in_vault(folder)?;
        }
        let listing = Self { plan, is_recursive, excludes, target, output_folder, on_vault };
        listing.check_output()?;
        Ok(listing)
    }

    pub fn on_vault(self, on_vault: OnVault) -> Self {
        Self { on_vault, ..self }
    }

    pub fn is_recursive(&self) -> bool {
        self.is_recursive
    }

    /// The folder that `-o` names, if it names one.
    pub fn output_folder(&self) -> Option<&Path> {
        self.output_folder
    }

    /// The deepest folder that all the outputs are in or below, as their paths spell it.
    pub fn common_output_folder(&self) -> &Path {
        if let Some(folder) = self.output_folder {
            return folder;
        }
        if let Some(file) = self.target.and_then(|target| target.output) {
            return file.parent().unwrap_or(file);
        }
        let mut common: Option<&Path> = None;
        for (input, metadata) in self.plan.inputs_with_metadata() {
            let Some(path) = input.path() else { continue };
            let folder = if is_folder(metadata) { path } else { path.parent().unwrap_or(path) };
            let shared = common.unwrap_or(folder).ancestors().find(|it| folder.starts_with(it));
            common = Some(shared.unwrap_or(Path::new("")));
        }
        common.unwrap_or(Path::new(""))
    }

    pub fn has_many(&self) -> bool {
        self.is_recursive || self.plan.inputs.len() > 1
    }

    /// Whether the files may be worked on in any order. A pipe or a server may mind, and stdout does.
    pub fn is_unordered(&self) -> bool {
        !self.plan.has_stream && !self.target.is_some_and(|target| target.is_stdout())
    }

    /// Whether the run makes symlinks from the `.xtklink` files that it meets.
    pub fn restores_links(&self) -> bool {
        self.target.is_some_and(|target| target.rename == Rename::RemoveSuffix)
    }

    /// Everything that there is to do, found as it is asked for. Each output's name is claimed
    /// here, so that of two inputs that want one name the earlier gets it.
    pub fn tasks(&self) -> impl Iterator<Item = Task> + Send + '_ {
        self.unclaimed_tasks().map(|mut task| {
            if let Task::File(job) = &mut task {
                self.claim(job);
            }
            task
        })
    }

    /// Hands the [`tasks`](Self::tasks) to `visit` in order, until it fails. Meanwhile another
    /// thread walks ahead without a bound, so this is for a caller that keeps them all.
    pub fn visit<E>(&self, visit: impl FnMut(Task) -> Result<(), E>) -> Result<(), E> {
        thread::scope(|scope| {
            let (sender, tasks) = mpsc::channel();
            let walk = move || self.tasks().try_for_each(|task| sender.send(task).ok());
            match thread::Builder::new().spawn_scoped(scope, walk) {
                Ok(_) => tasks.into_iter().try_for_each(visit),
                Err(_) => self.tasks().try_for_each(visit),
            }
        })
    }

    /// The number of files and of their bytes, by a walk of its own that stops when told to.
    pub fn count(&self, should_stop: impl Fn() -> bool) -> Option<(u64, u64)> {
        let mut files = 0;
        let mut bytes = 0;
        for task in self.unclaimed_tasks() {
            if should_stop() {
                return None;
            }
            if let Task::File(job) = task {
                files += 1;
                bytes += job.size().unwrap_or(0);
            }
        }
        Some((files, bytes))
    }

    /// The folders that are walked.
    pub fn folders(&self) -> impl Iterator<Item = &'a Path> {
        let inputs = self.plan.inputs_with_metadata();
        let folders = inputs.filter(|(_, metadata)| self.is_recursive && is_folder(metadata));
        folders.filter_map(|(input, _)| input.path())
    }

    /// Finds out where the outputs of one of the [`folders`](Self::folders) go. A single folder is
    /// mirrored in the output folder itself. Of several, each gets a folder there.
    pub fn source(&self, top: &'a Path) -> Result<Source<'a>, Problem> {
        let mut mirror = self.output_folder.map(Path::to_owned);
        if let Some(mirror) = &mut mirror
            && self.plan.inputs.len() > 1
        {
            mirror.extend(name_of_folder(top));
        }
        Source::new(top, mirror).map_err(|error| Problem::io(&Name::new(top), "read", error))
    }

    /// Points out the patterns that are likely mistyped. Call it when every walk has ended.
    pub fn mention_unmatched_patterns(&self) {
        if !self.plan.has_folder {
            return;
        }
        for pattern in self.excludes.unmatched() {
            let pattern = escape_text(pattern);
            self.plan.console.notice(format_args!("--exclude '{pattern}' matched nothing"));
        }
    }

    fn unclaimed_tasks(&self) -> impl Iterator<Item = Task> + Send + '_ {
        let mut inputs: Vec<_> = self.plan.inputs_with_metadata().collect();
        if self.is_recursive && self.plan.reports_failures_first() {
            inputs.sort_by_key(|(input, found)| {
                input.path().is_none() || matches!(found, Ok(Some(_)))
            });
        }
        inputs.into_iter().flat_map(|(input, metadata)| match self.tasks_of(input, metadata) {
            Ok(tasks) => tasks,
            Err(problem) => Box::new(iter::once(Task::Failed(input.clone(), problem))),
        })
    }

    fn tasks_of(
        &self,
        input: &'a Location,
        metadata: &Found,
    ) -> Result<Box<dyn Iterator<Item = Task> + Send + 'a>, Problem> {
        if let Some(path) = input.path_in_store()
            && self.on_vault == OnVault::TakeWhole
        {
            return Ok(Box::new(prefix::tasks(path).into_iter()));
        }
        let metadata = metadata.as_ref().map_err(Problem::clone)?.as_ref();
        let kind = match (input.path(), metadata) {
            (None, _) => InputKind::Stream,
            (Some(_), None) => InputKind::Missing,
            (Some(_), Some(metadata)) => InputKind::of(metadata),
        };
        if let (Some(top), InputKind::Folder) = (input.path(), kind)
            && self.is_recursive
        {
            if self.plan.removes_inputs {
                check_not_in_vault(top)?;
            }
            let tasks =
                FolderTasks::new(self.source(top)?, &self.excludes, self.target, self.on_vault);
            return Ok(Box::new(tasks));
        }
        let mut job = Job::listed(input.clone(), kind, metadata);
        if let Some(target) = self.target {
            job.set_destination(self.destination(target, &job));
        }
        if self.plan.removes_inputs
            && let Some(path) = input.path()
            && let Err(fault) = self.plan.outputs.check_outside_vaults(folder_of(path))
        {
            return Err(Problem::io(&input.name(), "remove", fault.into()));
        }
        Ok(Box::new(iter::once(Task::File(job))))
    }

    /// Unless `-o` names a file, an output is named for its input, and goes in the folder that `-o`
    /// names or else beside the input.
    fn destination(&self, target: Target, job: &Job) -> Result<Destination, Problem> {
        let names_a_file = target.output.is_some() && self.output_folder.is_none();
        if names_a_file || target.is_stdout() || matches!(job.input, Location::Stdin) {
            return Ok(Destination::named(target.output));
        }
        let name = output_name(target.rename, job)?;
        let path = match (self.output_folder, job.input.path()) {
            (Some(folder), _) => folder.join(name),
            (None, Some(input)) if input.file_name().is_some() => input.with_file_name(name),
            // What comes from a URL, and the archive of `.` or `..`, go in the working folder.
            (None, _) => name.into(),
        };
        Ok(Destination::Path(path))
    }

    fn claim(&self, job: &mut Job) {
        let outputs = &self.plan.outputs;
        let Some(destination) = job.accepted_destination() else { return };
        // Without --force nothing that exists is replaced, so only then is this worth its cost.
        if let Location::Found(found) = &job.input
            && outputs.forces()
            && job.kind != InputKind::Symlink
        {
            outputs.protect(&found.path);
        }
        if let Some(path) = destination.path()
            && self.has_many()
            && job.kind != InputKind::Missing
            && let Err(error) = outputs.claim(path)
            && destination.descriptor().is_none()
        {
            job.set_destination(Err(Problem::io(&destination.name(), "create", error)));
        }
    }

    /// Refuses an `-o` that can't take all the outputs.
    fn check_output(&self) -> Result<(), Problem> {
        let Some(target @ Target { output: Some(path), .. }) = self.target else { return Ok(()) };
        if !self.has_many() || is_output_folder(path) && !target.is_stdout() {
            return Ok(());
        }
        let refuse = |cause| Err(Problem::usage(format_args!("{}: {cause}", Name::new(path))));
        if self.is_recursive {
            if target.is_stdout() || path.exists() {
                return refuse("with --recursive, -o must be a folder");
            }
            return Ok(());
        }
        // Plaintexts can follow one another, and encrypted files can't.
        if target.rename == Rename::RemoveSuffix && target.is_stdout() {
            return Ok(());
        }
        if is_in_store(path) {
            return refuse("with several inputs, -o must end in a slash");
        }
        refuse("with several inputs, -o must be an existing folder")
    }
}

fn is_output_folder(path: &Path) -> bool {
    if is_in_store(path) { names_folder(path) } else { path.is_dir() }
}

fn is_folder(metadata: &Found) -> bool {
    matches!(metadata, Ok(Some(metadata)) if metadata.is_dir())
}

fn output_name(rename: Rename, job: &Job) -> Result<OsString, Problem> {
    let input = &job.input;
    let name = match (rename, input.path()) {
        (Rename::AddSuffix, Some(folder)) if job.kind == InputKind::Folder => archive_name(folder),
        (Rename::AddSuffix | Rename::Same, _) if input.descriptor().is_some() => None,
        _ => rename.apply(input, job.kind),
    };
    name.ok_or_else(|| {
        let cause = match rename {
            Rename::RemoveSuffix => format!("the name doesn't end in {SUFFIX}"),
            _ => "has no name to give the output".into(),
        };
        let problem = Problem::usage(format_args!("{}: {cause}", input.name()));
        problem.hint("name the output with -o, or use `-o -` for stdout")
    })
}

fn archive_name(folder: &Path) -> Option<OsString> {
    let mut name = name_of_folder(folder)?;
    name.push(format!(".tar{SUFFIX}"));
    Some(name)
}

/// The name of a folder, also when it is given as `.` or `..`.
fn name_of_folder(path: &Path) -> Option<OsString> {
    match path.file_name() {
        Some(name) => Some(name.into()),
        None => Some(path.canonicalize().ok()?.file_name()?.into()),
    }
}
