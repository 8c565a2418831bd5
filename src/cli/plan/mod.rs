//! The arguments, resolved once into a plan that doesn't change, and the files that follow from it.

mod listing;
mod prefix;
mod task;
mod tree;

use std::fs::Metadata;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use crate::Outputs;
use crate::cli::args::{Cli, Named};
use crate::cli::input::{Input, Location, ReadOptions};
use crate::cli::os;
use crate::cli::output::{self, Destination, Output};
use crate::cli::report::json::Shape;
use crate::cli::report::{Console, Name, Problem};
use crate::mirror::if_present;
use crate::output::Stamp;
use crate::store::is_in_store;
pub use listing::Listing;
pub use task::{Folder, InputKind, Job, OldSettings, OutputState, Rename, Skip, Target, Task};
pub use tree::{OnVault, check_not_in_vault, check_not_symlink};

/// What was at an input's path when the run began. `None` if nothing was, or if it has no path.
type Found = Result<Option<Metadata>, Problem>;

/// What every job of a run shares. Any thread may use it.
pub struct Plan {
    /// The inputs that the command line names.
    pub inputs: Vec<Location>,
    /// One for each input. They are looked at only once, so that all decisions rest on one answer.
    found: Vec<Found>,
    /// Whether any input is a folder.
    pub has_folder: bool,
    /// Whether any input is stdin, a URL, a named pipe or a device.
    has_stream: bool,
    pub outputs: Outputs,
    pub console: Console,
    /// How to read an input, with no progress bar.
    pub reading: ReadOptions,
    /// 0 leaves the choice to the library.
    pub threads: usize,
    /// The kind of object that `--json` prints for each input.
    pub json: Option<Shape>,
    pub is_dry_run: bool,
    pub removes_inputs: bool,
    /// Whether the input names a program for `--from-command`, and not a file.
    pub runs_command: bool,
    /// The key file that the environment names, if it applies.
    pub default_key_file: Option<PathBuf>,
    /// The key, recipients and passphrase files.
    secrets: Vec<Location>,
    /// The file or folder that the command is told to write.
    target: Option<PathBuf>,
    may_write_to_store: bool,
    /// The vault that it makes or changes.
    vault: Option<PathBuf>,
    /// Why the options can't go together, if they can't.
    conflict: Option<Problem>,
}

impl Plan {
    /// Also notes each file that the run reads as one that no output may replace.
    pub fn new(cli: &Cli) -> Self {
        let named = cli.command.named();
        let mut outputs = Outputs::new().force(named.force).sync(!cli.global.no_sync);
        if named.may_write_in_vaults {
            outputs = outputs.allow_vaults();
        }

        let mut found = Vec::new();
        let mut has_folder = false;
        let mut has_stream = false;
        for input in &named.inputs {
            let Some(path) = input.path() else {
                protect(input, &outputs);
                has_stream = true;
                found.push(Ok(None));
                continue;
            };
            let metadata = look_at(path);
            if let Ok(Some(metadata)) = &metadata {
                outputs.protect_stamp(&Stamp::of_metadata(path, metadata), Some(path));
                has_folder |= metadata.is_dir();
                has_stream |= !metadata.is_dir() && !metadata.is_file();
            }
            found.push(metadata);
        }
        for location in named.secrets.iter().chain(&named.header).chain(&named.also_read) {
            protect(location, &outputs);
        }

        Self {
            conflict: conflict(&named),
            inputs: named.inputs,
            found,
            has_folder,
            has_stream,
            outputs,
            console: Console::new(cli.global.quiet),
            reading: ReadOptions {
                connections: cli.global.connections,
                reads_all: named.reads_all,
                ..ReadOptions::default()
            },
            threads: cli.global.threads.unwrap_or(0),
            json: named.json,
            is_dry_run: named.is_dry_run,
            removes_inputs: named.removes_inputs,
            runs_command: named.runs_command,
            default_key_file: named.default_key_file,
            secrets: named.secrets,
            target: named.target,
            vault: named.vault,
            may_write_to_store: named.may_write_to_store,
        }
    }

    /// Refuses a plan that can't work, before anything is read or asked for.
    pub fn check(&self) -> Result<(), Problem> {
        if self.json.is_some() {
            output::check_stdout(&self.outputs)?;
        }
        if let Some(target) = &self.target
            && !(self.may_write_to_store && is_in_store(target))
        {
            Outputs::check_is_local(target)
                .map_err(|error| Problem::io(&Name::new(target), "create", error))?;
        }
        if let Some(conflict) = &self.conflict {
            return Err(conflict.clone());
        }
        if let Some(vault) = &self.vault
            && Location::of(vault).path().is_some()
            && !self.is_dry_run
        {
            output::check_folder(vault, &self.console)?;
        }
        if self.removes_inputs {
            self.check_removal()?;
        }
        Ok(())
    }

    /// Refuses `--rm` wherever xtink couldn't be sure that an output is safely on disk.
    fn check_removal(&self) -> Result<(), Problem> {
        if !self.outputs.syncs() {
            return Err(Problem::usage("--rm waits for the flush that --no-sync leaves out"));
        }
        if self.target.is_some() && Destination::named(self.target.as_deref()).is_stdout() {
            return Err(Problem::usage(
                "--rm can't be used with stdout, whose reader may yet fail",
            ));
        }
        if self.inputs.iter().any(|input| input.path().is_none() || input.descriptor().is_some()) {
            return Err(Problem::usage("--rm removes files, not stdin or a URL"));
        }
        Ok(())
    }

    /// With `--rm`, the state that an input must still be in when its output has been committed.
    pub fn removal(&self, input: &Input, is_output_new: bool) -> Result<Option<Stamp>, Problem> {
        if !self.removes_inputs {
            return Ok(None);
        }
        if is_output_new
            && let Some(stream) = input.stream()
            && let Some(metadata) = &input.metadata
        {
            return Ok(Some(Stamp::of_open(stream.file(), metadata)));
        }
        let cause = "--rm needs a regular file as the input, and another as the output";
        Err(Problem::usage(format_args!("{}: {cause}", input.name)))
    }

    /// Notes an input that the command line doesn't name, such as a file in a folder of parts.
    pub fn protect(&self, location: &Location) {
        protect(location, &self.outputs);
    }

    /// How to read an input so that it counts on a new bar, which shows once it is started.
    pub fn reading_with_progress(&self) -> ReadOptions {
        ReadOptions { progress: self.console.progress(), ..self.reading.clone() }
    }

    /// age and gpg write to stdout by default, so their users redirect it and find nothing there.
    pub fn advise_if_stdout_was_meant(&self, output: &Output) {
        let is_beside_input = output.is_new_file() && self.target.is_none();
        if !is_beside_input || !self.console.stderr_is_terminal() || self.json.is_some() {
            return;
        }
        let stdout = os::stdout().and_then(|file| Stamp::of_file(&file));
        if stdout.is_ok_and(|stdout| stdout.is_file_or_pipe()) {
            let name = &output.name;
            self.console.advise(format_args!("wrote {name}; to write to stdout, use `-o -`"));
        }
    }

    /// Whether a person may be about to be asked for a passphrase, and should first hear of the files
    /// that will fail. A script gets its reports in the order of the inputs.
    pub fn reports_failures_first(&self) -> bool {
        io::stderr().is_terminal() && self.json.is_none()
    }

    /// Why a named input can't be opened, if that was plain when the run began.
    pub fn absence_of(&self, number: usize) -> Option<Problem> {
        let input = &self.inputs[number];
        match &self.found[number] {
            Err(problem) => Some(problem.clone()),
            // On Windows a device has no metadata either.
            Ok(None) if cfg!(unix) => {
                let error = input.path()?.metadata().err()?;
                Some(Problem::io(&input.name(), "open", error))
            }
            Ok(_) => None,
        }
    }

    pub fn check_inputs_exist(&self) -> Result<(), Problem> {
        (0..self.inputs.len()).find_map(|number| self.absence_of(number)).map_or(Ok(()), Err)
    }

    /// Whether a secret is read from stdin, so that nothing else can be.
    pub fn stdin_holds_a_secret(&self) -> bool {
        self.secrets.iter().any(Location::is_stdin)
    }

    /// Whether a file is one of this run's key, recipients or passphrase files.
    pub fn is_secret(&self, file: &Stamp) -> bool {
        self.secrets.iter().filter_map(stamp).any(|secret| secret.is_same_file(file))
    }

    fn inputs_with_metadata(&self) -> impl Iterator<Item = (&Location, &Found)> {
        self.inputs.iter().zip(&self.found)
    }
}

fn look_at(path: &Path) -> Found {
    match if_present(path.metadata()) {
        Ok(metadata) => Ok(metadata),
        // There a device has no metadata, though it can be opened. If it can't, that is reported.
        Err(_) if cfg!(windows) => Ok(None),
        Err(error) => Err(Problem::io(&Name::new(path), "open", error)),
    }
}

/// Why two things that the options ask for would both need stdout, or both stdin.
fn conflict(named: &Named) -> Option<Problem> {
    if named.json.is_some() && named.writes_stdout {
        let problem = Problem::usage("--json and the data can't both go to stdout");
        return Some(problem.hint("name an output with -o").for_stdout());
    }
    let files = named.inputs.iter().chain(&named.secrets).chain(&named.header);
    if files.filter(|location| location.is_stdin()).count() > 1 {
        let problem = Problem::usage("stdin is wanted for two things, and can be read only once");
        let hint = "when the data is on stdin, pass a secret as a file or as <(...)";
        return Some(problem.hint(hint));
    }
    None
}

fn protect(location: &Location, outputs: &Outputs) {
    let Some(stamp) = stamp(location) else { return };
    match location {
        Location::Stdin => outputs.protect_stamp(&stamp, os::descriptor_path(0).as_deref()),
        _ => outputs.protect_stamp(&stamp, location.path()),
    }
}

fn stamp(location: &Location) -> Option<Stamp> {
    match location {
        Location::Stdin => Stamp::of_file(&os::stdin().ok()?).ok(),
        _ => Stamp::of_path(location.path()?).ok(),
    }
}
