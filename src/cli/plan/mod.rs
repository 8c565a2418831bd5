//! The arguments, resolved once into a plan that doesn't change, and the files that follow from it.

mod listing;
mod named;
mod task;
mod tree;

use std::fs::File;
use std::io;
use std::path::PathBuf;

use self::named::Named;
use crate::Outputs;
use crate::cli::args::{Cli, Command, OutputOptions};
use crate::cli::input::{Input, Location, ReadOptions};
use crate::cli::os;
use crate::cli::output::{self, Destination, Output};
use crate::cli::report::json::Shape;
use crate::cli::report::{Console, Name, Problem};
use crate::output::Stamp;
pub use listing::Listing;
pub use task::{Folder, Job, Old, Orphan, OutputState, Rename, Skip, Target, Task};
pub use tree::{OnVault, check_not_in_vault};

/// What every job of a run shares. Any thread may use it.
pub struct Plan {
    /// The inputs that the command line names.
    pub inputs: Vec<Location>,
    /// Whether any of them is a folder.
    pub has_folder: bool,
    /// Whether any of them is stdin, a URL, a named pipe or a device.
    has_stream: bool,
    pub outputs: Outputs,
    pub console: Console,
    /// How to read an input, with no progress bar.
    pub reading: ReadOptions,
    /// 0 leaves the choice to the library.
    pub threads: usize,
    /// The kind of object that `--json` prints for each input.
    pub json: Option<Shape>,
    /// `--dry-run` and `--rm`, of the commands that write a file for each input.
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
    /// Why the options can't go together, if they can't.
    conflict: Option<Problem>,
}

impl Plan {
    /// Also notes each file that the run reads as one that no output may replace.
    pub fn new(cli: &Cli) -> Self {
        let named = Named::by(&cli.command);
        let mut outputs = Outputs::new().force(named.force).sync(!cli.global.no_sync);
        if matches!(cli.command, Command::Protect(_) | Command::Repair(_)) {
            // They change only a file's parity, or put back the bytes that it had.
            outputs = outputs.allow_vaults();
        }
        let (mut has_folder, mut has_stream) = (false, false);
        for input in &named.inputs {
            let kind = protect(input, &outputs).map(|stamp| stamp.kind());
            has_folder |= input.path().and(kind).is_some_and(|kind| kind.is_dir());
            has_stream |=
                input.path().is_none() || kind.is_some_and(|k| !k.is_file() && !k.is_dir());
        }
        for location in named.secrets.iter().chain(&named.also_read) {
            protect(location, &outputs);
        }

        let stdin_users = named.inputs.iter().chain(&named.secrets).chain(&named.header);
        let conflict = if named.json.is_some() && named.writes_stdout {
            let problem = Problem::usage("--json and the data can't both go to stdout");
            Some(problem.hint("name an output with -o").for_stdout())
        } else if stdin_users.filter(|location| location.is_stdin()).count() > 1 {
            let problem =
                Problem::usage("stdin is wanted for two things, and can be read only once");
            Some(problem.hint("when the data is on stdin, pass a secret as a file or as <(...)"))
        } else {
            None
        };
        let out = match &cli.command {
            Command::Encrypt(args) => Some(&args.out),
            Command::Decrypt(args) => Some(&args.out),
            _ => None,
        };
        let reads_all = match &cli.command {
            Command::Decrypt(args) => {
                let is_range = args.offset.is_some() || args.length.is_some();
                !is_range && args.segments.is_none() && args.header.is_none()
            }
            Command::Extract(args) => args.members.is_empty(),
            Command::Verify(_) => true,
            _ => false,
        };
        let is_dry_run = match &cli.command {
            Command::Backup(args) => args.dry_run,
            Command::Extract(args) => args.dry_run,
            Command::Prune(args) => args.dry_run,
            _ => out.is_some_and(|out| out.dry_run),
        };
        let connections = cli.global.connections;
        Self {
            is_dry_run,
            removes_inputs: out.is_some_and(|out| out.rm),
            runs_command: matches!(&cli.command, Command::Encrypt(args) if args.from_command),
            outputs,
            console: Console::new(cli.global.quiet),
            reading: ReadOptions { connections, reads_all, ..ReadOptions::default() },
            threads: cli.global.threads.unwrap_or(0),
            json: named.json,
            target: named::target(&cli.command).map(PathBuf::from),
            conflict,
            inputs: named.inputs,
            has_folder,
            has_stream,
            default_key_file: named.default_key_file,
            secrets: named.secrets,
        }
    }

    /// Refuses a plan that can't work, before anything is read or asked for.
    pub fn check(&self) -> Result<(), Problem> {
        if self.json.is_some() {
            output::check_stdout(&self.outputs)?;
        }
        if let Some(target) = &self.target {
            Outputs::check_is_local(target)
                .map_err(|error| Problem::io(&Name::new(target), "create", error))?;
        }
        self.conflict.clone().map_or(Ok(()), Err)
    }

    /// Refuses `--rm` wherever xtink couldn't be sure that an output is safely on disk.
    pub fn check_removal(&self, out: &OutputOptions) -> Result<(), Problem> {
        let is_stdout = out.output().is_some_and(|to| Destination::named(Some(to)).is_stdout());
        let is_file = |input: &Location| input.path().is_some() && input.descriptor().is_none();
        Err(Problem::usage(match () {
            () if !out.rm => return Ok(()),
            () if !self.outputs.syncs() => "--rm waits for the flush that --no-sync leaves out",
            () if is_stdout => "--rm can't be used with stdout, whose reader may yet fail",
            () if !self.inputs.iter().all(is_file) => "--rm removes files, not stdin or a URL",
            () => return Ok(()),
        }))
    }

    /// With `--rm`, the state that an input must still be in when its output has been committed.
    pub fn removal(
        &self,
        out: &OutputOptions,
        input: &Input,
        output: &Output,
    ) -> Result<Option<Stamp>, Problem> {
        match input.stream().zip(input.metadata.as_ref()) {
            _ if !out.rm => Ok(None),
            Some((stream, metadata)) if output.is_new_file() => {
                Ok(Some(Stamp::of_open(stream.file(), metadata)))
            }
            _ => Err(Problem::usage(format_args!(
                "{}: --rm needs a regular file as the input, and another as the output",
                input.name
            ))),
        }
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
    pub fn advise_if_stdout_was_meant(&self, out: &OutputOptions, output: &Output) {
        let is_beside = output.is_new_file() && out.output().is_none();
        let is_redirected =
            || stamp_of(os::stdout()).is_some_and(|stdout| stdout.is_file_or_pipe());
        if is_beside && self.console.is_watched() && !out.json && is_redirected() {
            self.console
                .advise(format_args!("wrote {}; to write to stdout, use `-o -`", output.name));
        }
    }

    /// Whether a secret is read from stdin, so that nothing else can be.
    pub fn stdin_holds_a_secret(&self) -> bool {
        self.secrets.iter().any(Location::is_stdin)
    }

    /// Whether a file is one of this run's key, recipients or passphrase files.
    pub fn is_secret(&self, file: &Stamp) -> bool {
        self.secrets.iter().filter_map(stamp).any(|secret| secret.is_same_file(file))
    }
}

fn protect(location: &Location, outputs: &Outputs) -> Option<Stamp> {
    let stdin = os::descriptor_path(0).filter(|_| matches!(location, Location::Stdin));
    stamp(location).inspect(|it| outputs.protect_stamp(it, location.path().or(stdin.as_deref())))
}

fn stamp(location: &Location) -> Option<Stamp> {
    match location {
        Location::Stdin => stamp_of(os::stdin()),
        _ => Stamp::of_path(location.path()?).ok(),
    }
}

fn stamp_of(file: io::Result<File>) -> Option<Stamp> {
    file.and_then(|file| Stamp::of_file(&file)).ok()
}
