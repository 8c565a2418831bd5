//! From the named inputs to a job for each file, in order, each with the name of its output.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use super::Plan;
use super::task::{Job, Rename, Target, Task};
use super::tree::{FolderTasks, OnVault, check_not_in_vault};
use crate::Excludes;
use crate::cli::args::FolderOptions;
use crate::cli::input::{Location, SUFFIX};
use crate::cli::output::Destination;
use crate::cli::report::{Name, Problem, escape_text};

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
        let output_folder =
            target.and_then(|it| it.output).filter(|it| is_recursive || it.is_dir());
        let listing = Self { plan, is_recursive, excludes, target, output_folder, on_vault };
        // `repair` may put a file back from another copy.
        if target.is_some_and(|target| target.rename != Rename::Same) {
            output_folder.map_or(Ok(()), check_not_in_vault)?;
        }
        listing.check_output().map(|()| listing)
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

    pub fn has_many(&self) -> bool {
        self.is_recursive || self.plan.inputs.len() > 1
    }

    /// Whether the files may be worked on in any order. A pipe or a server may mind, and stdout does.
    pub fn is_unordered(&self) -> bool {
        !self.plan.has_stream && !self.target.is_some_and(|target| target.is_stdout())
    }

    /// Everything that there is to do, found as it is asked for. Each output's name is claimed
    /// here, so that of two inputs that want one name the earlier gets it.
    pub fn tasks(&self) -> impl Iterator<Item = Task> + Send + '_ {
        self.unclaimed().map(|mut task| {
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
            let (found, tasks) = mpsc::channel();
            let walk = move || self.tasks().try_for_each(|task| found.send(task).ok());
            match thread::Builder::new().spawn_scoped(scope, walk) {
                Ok(_) => tasks.into_iter().try_for_each(visit),
                Err(_) => self.tasks().try_for_each(visit),
            }
        })
    }

    /// The number of files and of their bytes, by a walk of its own that stops when told to.
    pub fn count(&self, should_stop: impl Fn() -> bool) -> Option<(u64, u64)> {
        self.unclaimed().try_fold((0, 0), |(files, bytes), task| match task {
            _ if should_stop() => None,
            Task::File(job) => Some((files + 1, bytes + job.size.unwrap_or(0))),
            _ => Some((files, bytes)),
        })
    }

    fn unclaimed(&self) -> impl Iterator<Item = Task> + Send + '_ {
        let mut outside_vaults = HashSet::new();
        self.plan.inputs.iter().flat_map(move |input| -> Box<dyn Iterator<Item = Task> + Send> {
            let task = match input.path().filter(|_| self.is_recursive && input.is_folder()) {
                Some(top) => match self.plan.removes_inputs.then(|| check_not_in_vault(top)) {
                    Some(Err(problem)) => Task::Failed(input.clone(), problem),
                    _ => return Box::new(self.walk(top)),
                },
                None => Task::File(self.named_job(input, &mut outside_vaults)),
            };
            Box::new([task].into_iter())
        })
    }

    /// Each folder that is walked, with its mirror unless the outputs go beside their inputs.
    pub fn trees(&self) -> impl Iterator<Item = (&'a Path, Option<PathBuf>)> {
        let folders = self.plan.inputs.iter().filter(|it| self.is_recursive && it.is_folder());
        folders.filter_map(Location::path).map(|top| (top, self.walk(top).into_mirror()))
    }

    /// Points out the patterns that are likely mistyped. For when every walk has ended.
    pub fn mention_unmatched_patterns(&self) {
        for pattern in self.excludes.unmatched().filter(|_| self.plan.has_folder) {
            let pattern = escape_text(pattern);
            self.plan.console.notice(format_args!("--exclude '{pattern}' matched nothing"));
        }
    }

    fn walk(&self, top: &Path) -> FolderTasks<'_> {
        let output = self.target.and_then(|target| target.output);
        // One tree is mirrored in the output folder itself. Of several, each gets a folder there.
        let mirror = output.map(|output| match name_of_folder(top) {
            Some(name) if self.plan.inputs.len() > 1 => output.join(name),
            _ => output.into(),
        });
        let rename = self.target.map(|target| target.rename);
        FolderTasks::new(top, &self.excludes, rename, mirror, output, self.on_vault)
    }

    /// `outside_vaults` has the folders that have been checked, since many files share one.
    fn named_job(&self, input: &Location, outside_vaults: &mut HashSet<PathBuf>) -> Job {
        let metadata = input.path().and_then(|path| fs::metadata(path).ok());
        let destination = self.target.map(|target| {
            let destination = self.destination(target, input, &metadata)?;
            let written = destination.path().filter(|_| target.rename != Rename::Same);
            let removed = input.path().filter(|_| self.plan.removes_inputs);
            for folder in written.into_iter().chain(removed).filter_map(Path::parent) {
                let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
                if !outside_vaults.contains(folder) {
                    check_not_in_vault(folder)?;
                    outside_vaults.insert(folder.into());
                }
            }
            Ok(destination)
        });
        Job::listed(input.clone(), metadata, destination)
    }

    /// Unless `-o` names a file, an output is named for its input, and goes in the folder that `-o`
    /// names or else beside the input.
    fn destination(
        &self,
        target: Target,
        input: &Location,
        metadata: &Option<Metadata>,
    ) -> Result<Destination, Problem> {
        let is_folder = metadata.as_ref().is_some_and(Metadata::is_dir);
        let file_name = || output_name(target.rename, input, is_folder);
        let named = Destination::named(target.output);
        Ok(match (&named, input.path()) {
            _ if matches!(input, Location::Stdin) => named,
            (Destination::Path(folder), _) if self.output_folder.is_some() => {
                Destination::Path(folder.join(file_name()?))
            }
            (Destination::DefaultStdout, Some(path)) => Destination::Path(match path.file_name() {
                Some(_) => path.with_file_name(file_name()?),
                // The archive of `.` or `..` goes in the working folder.
                None => file_name()?.into(),
            }),
            (Destination::DefaultStdout, None) => Destination::Path(file_name()?.into()),
            _ => named,
        })
    }

    fn claim(&self, job: &mut Job) {
        let outputs = &self.plan.outputs;
        let Some(destination) = job.sound_destination() else { return };
        // Without --force nothing that exists is replaced, so only then is this worth its cost.
        if let (Location::Found(found), true) = (&job.input, outputs.forces()) {
            outputs.protect(&found.path);
        }
        let exists = job.size.is_some() || job.input.path().is_none_or(Path::exists);
        if let Some(path) = destination.path().filter(|_| exists && self.has_many())
            && let Err(error) = outputs.claim(path)
            && destination.descriptor().is_none()
        {
            job.refuse_destination(Problem::io(&destination.name(), "create", error));
        }
    }

    fn check_output(&self) -> Result<(), Problem> {
        let Some(target @ Target { output: Some(path), .. }) = self.target else { return Ok(()) };
        let cause = match target.rename {
            _ if !self.has_many() || path.is_dir() && !target.is_stdout() => return Ok(()),
            _ if self.is_recursive && (target.is_stdout() || path.exists()) => {
                "with --recursive, -o must be a folder"
            }
            _ if self.is_recursive => return Ok(()),
            // Plaintexts can follow one another, and encrypted files can't.
            Rename::RemoveSuffix if target.is_stdout() => return Ok(()),
            _ => "with several inputs, -o must be an existing folder",
        };
        Err(Problem::usage(format_args!("{}: {cause}", Name::new(path))))
    }
}

fn output_name(rename: Rename, input: &Location, is_folder: bool) -> Result<OsString, Problem> {
    let name = match (rename, input.path()) {
        (Rename::AddSuffix, Some(path)) if is_folder => name_of_folder(path).map(|mut name| {
            name.push(format!(".tar{SUFFIX}"));
            name
        }),
        (Rename::RemoveSuffix, _) => rename.apply(input),
        _ => rename.apply(input).filter(|_| input.descriptor().is_none()),
    };
    let cause = match rename {
        Rename::RemoveSuffix => format!("the name doesn't end in {SUFFIX}"),
        _ => "has no name to give the output".into(),
    };
    name.ok_or_else(|| {
        let problem = Problem::usage(format_args!("{}: {cause}", input.name()));
        problem.hint("name the output with -o, or use `-o -` for stdout")
    })
}

/// The name of a folder, also when it is given as `.` or `..`.
fn name_of_folder(path: &Path) -> Option<OsString> {
    let real = || path.canonicalize().ok().and_then(|real: PathBuf| Some(real.file_name()?.into()));
    path.file_name().map(Into::into).or_else(real)
}
