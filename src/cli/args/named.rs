//! What a command reads and writes, in the same terms for all of them.

use std::env;
use std::path::{Path, PathBuf};

use super::{KeyOptions, OutputOptions};
use crate::cli::input::Location;
use crate::cli::os;
use crate::cli::output::Destination;
use crate::cli::report::json::Shape;

/// The files that a command's arguments name, and the options that decide what it may do to them.
#[derive(Default)]
pub struct Named {
    pub inputs: Vec<Location>,
    /// Whether every input is read from its start to its end.
    pub reads_all: bool,
    /// Whether the input is a program for `--from-command`, and not a file.
    pub runs_command: bool,
    /// The file that `--header` names.
    pub header: Option<Location>,
    /// The key, recipients and passphrase files.
    pub secrets: Vec<Location>,
    pub default_key_file: Option<PathBuf>,
    /// Other things that the run may read, and so must not write over.
    pub also_read: Vec<Location>,

    /// The file or folder that the command is told to write.
    pub target: Option<PathBuf>,
    /// The vault that it makes or changes.
    pub vault: Option<PathBuf>,
    /// Whether data goes to stdout.
    pub writes_stdout: bool,
    /// Whether it may change a vault's files, because it keeps what they hold.
    pub may_write_in_vaults: bool,
    /// Whether the target may be in an object store, because all that it gets is encrypted.
    pub may_write_to_store: bool,
    pub force: bool,
    pub removes_inputs: bool,
    pub is_dry_run: bool,
    pub json: Option<Shape>,
}

impl Named {
    pub(super) fn input(&mut self, file: &Path) {
        self.inputs.push(Location::of(file));
    }

    /// For a command that takes any number of files. With none, it reads stdin.
    ///
    /// Only these arguments have their wildcards expanded, so that a pattern for `--exclude` stays one.
    pub(super) fn inputs(&mut self, files: &[PathBuf]) {
        if files.is_empty() {
            self.inputs.push(Location::Stdin);
        }
        for file in files.iter().cloned().flat_map(os::expand_wildcards) {
            self.input(&file);
        }
    }

    /// With no `-o`, the output of stdin goes to stdout, and so does any if it `defaults_to_stdout`.
    pub(super) fn output(&mut self, out: &OutputOptions, defaults_to_stdout: bool) {
        let reads_stdin = self.inputs.iter().any(|input| matches!(input, Location::Stdin));
        self.writes_stdout = match out.output() {
            None => defaults_to_stdout || reads_stdin,
            output => Destination::named(output).is_stdout(),
        };
        self.target = out.output().map(PathBuf::from);
        self.force = out.force;
        self.removes_inputs = out.rm;
        self.is_dry_run = out.dry_run;
        self.json(out.json, Shape::Outcome);
    }

    /// The key file that the environment names applies only if no option names any key.
    pub(super) fn keys(&mut self, options: &KeyOptions, has_recipients: bool) {
        self.secret_files(options.key_files());
        self.secret_files(&options.passphrase_file);
        if !options.names_any()
            && !has_recipients
            && let Some(path) = env::var_os("XTINK_KEY_FILE")
            && !path.is_empty()
        {
            self.secrets.push(Location::of(path.as_ref()));
            self.default_key_file = Some(path.into());
        }
    }

    pub(super) fn secret_files<'a>(&mut self, files: impl IntoIterator<Item = &'a PathBuf>) {
        self.secrets.extend(files.into_iter().map(|file| Location::of(file)));
    }

    pub(super) fn json(&mut self, is_wanted: bool, shape: Shape) {
        if is_wanted {
            self.json = Some(shape);
        }
    }
}
