//! What each command reads and writes, stated once and in the same terms for all of them.

use std::env;
use std::path::{Path, PathBuf};

use crate::cli::args::{Command, Decrypt, Encrypt, Join, KeyOptions, OutputOptions};
use crate::cli::input::Location;
use crate::cli::os;
use crate::cli::output::Destination;
use crate::cli::report::json::Shape;

/// The files that a command's arguments name, and the options that decide what it may do to them.
#[derive(Default)]
pub(super) struct Named {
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
    /// Whether data goes to stdout.
    pub writes_stdout: bool,
    /// Whether it may change a vault's files, because it keeps what they hold.
    pub may_write_in_vaults: bool,
    pub force: bool,
    pub removes_inputs: bool,
    pub is_dry_run: bool,
    pub json: Option<Shape>,
}

impl Named {
    pub(super) fn by(command: &Command) -> Self {
        let mut named = Self::default();
        match command {
            Command::Encrypt(args) => named.encrypt(args),
            Command::Decrypt(args) => named.decrypt(args),
            Command::Edit(args) => {
                let is_new = !args.file_exists();
                named.input(&args.file);
                named.keys(&args.open.secrets, args.has_recipients() && is_new);
                named.secret_files(&args.recipients_files);
                if is_new {
                    named.target = Some(args.file.clone());
                }
            }
            Command::List(args) => {
                named.input(&args.archive);
                named.keys(&args.open.secrets, false);
                named.json(args.json, Shape::Description);
            }
            Command::Extract(args) => {
                named.input(&args.archive);
                named.reads_all = args.members.is_empty();
                named.keys(&args.open.secrets, false);
                named.target = args.output.clone();
                named.force = args.force;
                named.is_dry_run = args.dry_run;
            }
            Command::Mount(args) => {
                named.input(&args.source);
                named.keys(&args.open.secrets, false);
            }
            Command::Backup(args) => {
                named.input(&args.vault);
                named.keys(&args.open.secrets, args.has_recipients());
                named.secret_files(&args.recipients_files);
                named.target = Some(args.vault.clone());
                named.is_dry_run = args.dry_run;
                named.json(args.json, Shape::Outcome);
            }
            Command::Prune(args) => {
                named.input(&args.vault);
                named.keys(&args.open.secrets, false);
                named.is_dry_run = args.dry_run;
                named.json(args.json, Shape::Outcome);
            }
            Command::Play(args) => {
                named.inputs(&args.files);
                named.keys(&args.open.secrets, false);
            }
            Command::Serve(args) => {
                named.inputs(&args.files);
                named.keys(&args.open.secrets, false);
                named.target = args.token_file.clone();
            }
            Command::Keygen(args) => {
                named.secret_files(&args.public_key_of);
                named.target = args.output.clone();
                named.force = args.force;
            }
            Command::Rekey(args) => {
                named.inputs(&args.files);
                named.keys(&args.open.secrets, false);
                named.secret_files(&args.new_keys);
                named.secret_files(&args.new_passphrase_file);
                named.secret_files(&args.new_recipients_files);
                named.json(args.json, Shape::Outcome);
            }
            Command::Verify(args) => {
                named.inputs(&args.files);
                named.reads_all = true;
                named.keys(&args.open.secrets, false);
                named.json(args.json, Shape::Damage);
            }
            Command::Protect(args) => {
                named.inputs(&args.files);
                named.may_write_in_vaults = true;
                named.json(args.json, Shape::Outcome);
            }
            Command::Repair(args) => {
                named.inputs(&args.files);
                named.target = args.output.clone();
                named.writes_stdout = args.output.is_some() && is_stdout(args.output.as_deref());
                named.may_write_in_vaults = true;
                named.force = args.force;
                named.json(args.json, Shape::Outcome);
            }
            Command::Recover(args) => {
                named.join(&args.join);
                named.json(args.json, Shape::Damage);
            }
            Command::Inspect(args) => {
                named.inputs(&args.files);
                named.keys(&args.open.secrets, false);
                named.target = args.save_header.clone();
                named.force = args.force;
                named.json(args.json, Shape::Description);
            }
            Command::Split(args) => {
                named.input(&args.file);
                named.target = Some(args.output.clone());
                named.force = args.force;
            }
            Command::Join(args) => named.join(args),
            Command::Completions(_) => {}
        }
        named
    }

    fn encrypt(&mut self, args: &Encrypt) {
        if args.from_command {
            self.runs_command = true;
            self.inputs.push(Location::Path(args.files[0].clone()));
            // The command is likely to read the files that it names, and its stdin.
            self.also_read = args.files.iter().cloned().map(Location::Path).collect();
            self.also_read.push(Location::Stdin);
        } else {
            self.inputs(&args.files);
        }
        let has_recipients = !args.recipients.is_empty() || !args.recipients_files.is_empty();
        self.keys(&args.secrets, has_recipients);
        self.secret_files(&args.recipients_files);
        self.output(&args.out, args.from_command);
    }

    fn decrypt(&mut self, args: &Decrypt) {
        let is_range = args.offset.is_some() || args.length.is_some() || args.segments.is_some();
        let is_partial = is_range || args.header.is_some();
        self.inputs(&args.files);
        self.reads_all = !is_partial;
        self.header = args.header.as_deref().map(Location::of);
        self.keys(&args.open.secrets, false);
        self.output(&args.out, is_partial);
    }

    fn join(&mut self, args: &Join) {
        self.inputs(&args.inputs);
        self.header = args.header.as_deref().map(Location::of);
        self.keys(&args.open.secrets, false);
        self.target = Some(args.output.clone());
        self.writes_stdout = is_stdout(Some(&args.output));
        self.force = args.force;
    }

    fn input(&mut self, file: &Path) {
        self.inputs.push(Location::of(file));
    }

    /// For a command that takes any number of files. With none, it reads stdin.
    ///
    /// Only these arguments have their wildcards expanded, so that a pattern for `--exclude` stays one.
    fn inputs(&mut self, files: &[PathBuf]) {
        if files.is_empty() {
            self.inputs.push(Location::Stdin);
        }
        for file in files.iter().cloned().flat_map(os::expand_wildcards) {
            self.input(&file);
        }
    }

    /// With no `-o`, the output of stdin goes to stdout, and so does any if it `defaults_to_stdout`.
    fn output(&mut self, out: &OutputOptions, defaults_to_stdout: bool) {
        let reads_stdin = self.inputs.iter().any(|input| matches!(input, Location::Stdin));
        self.writes_stdout = match out.output() {
            None => defaults_to_stdout || reads_stdin,
            output => is_stdout(output),
        };
        self.target = out.output().map(PathBuf::from);
        self.force = out.force;
        self.removes_inputs = out.rm;
        self.is_dry_run = out.dry_run;
        self.json(out.json, Shape::Outcome);
    }

    /// The key file that the environment names applies only if no option names any key.
    fn keys(&mut self, options: &KeyOptions, has_recipients: bool) {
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

    fn secret_files<'a>(&mut self, files: impl IntoIterator<Item = &'a PathBuf>) {
        self.secrets.extend(files.into_iter().map(|file| Location::of(file)));
    }

    fn json(&mut self, is_wanted: bool, shape: Shape) {
        if is_wanted {
            self.json = Some(shape);
        }
    }
}

fn is_stdout(output: Option<&Path>) -> bool {
    Destination::named(output).is_stdout()
}
