//! What each command's arguments name, in the same terms for all of them.

use std::path::{Path, PathBuf};
use std::{env, slice};

use crate::cli::args::{Command, Join, KeyOptions, OutputOptions};
use crate::cli::input::Location;
use crate::cli::output::Destination;
use crate::cli::report::json::Shape;

/// The files that a command reads, and the options that decide what it may write.
#[derive(Default)]
pub(super) struct Named {
    pub inputs: Vec<Location>,
    /// The one that `--header` names.
    pub header: Option<Location>,
    pub secrets: Vec<Location>,
    pub default_key_file: Option<PathBuf>,
    /// Other things that the run reads, and so must not write over.
    pub also_read: Vec<Location>,
    pub force: bool,
    pub json: Option<Shape>,
    /// Whether data goes to stdout.
    pub writes_stdout: bool,
}

impl Named {
    pub(super) fn by(command: &Command) -> Self {
        let none = Self::default();
        match command {
            Command::Encrypt(args) => {
                let mut named = none.inputs(&args.files).out(&args.out);
                if args.from_command {
                    // The command is likely to read the files that it names, and its stdin.
                    named.also_read = args.files.iter().cloned().map(Location::Path).collect();
                    named.also_read.push(Location::Stdin);
                    named.inputs = named.also_read[..1].into();
                    named.writes_stdout = is_stdout(args.out.output());
                }
                let has_recipients =
                    !args.recipients.is_empty() || !args.recipients_files.is_empty();
                named.secrets(&args.secrets, has_recipients).secret_files(&args.recipients_files)
            }
            Command::Decrypt(args) => {
                let mut named = none.inputs(&args.files).out(&args.out).header(&args.header);
                let selects =
                    args.offset.is_some() || args.length.is_some() || args.segments.is_some();
                if selects || args.header.is_some() {
                    named.writes_stdout = is_stdout(args.out.output());
                }
                named.secrets(&args.open.secrets, false)
            }
            Command::Edit(args) => none
                .inputs(slice::from_ref(&args.file))
                .secrets(&args.open.secrets, args.has_recipients() && !args.file_exists())
                .secret_files(&args.recipients_files),
            Command::List(args) => none
                .inputs(slice::from_ref(&args.archive))
                .secrets(&args.open.secrets, false)
                .json(args.json, Shape::Description),
            Command::Extract(args) => Self { force: args.force, ..none }
                .inputs(slice::from_ref(&args.archive))
                .secrets(&args.open.secrets, false),
            Command::Backup(args) => none
                .inputs(slice::from_ref(&args.vault))
                .secrets(&args.open.secrets, args.has_recipients())
                .secret_files(&args.recipients_files)
                .json(args.json, Shape::Outcome),
            Command::Prune(args) => none
                .inputs(slice::from_ref(&args.vault))
                .secrets(&args.open.secrets, false)
                .json(args.json, Shape::Outcome),
            Command::Play(args) => none.inputs(&args.files).secrets(&args.open.secrets, false),
            Command::Serve(args) => none.inputs(&args.files).secrets(&args.open.secrets, false),
            Command::Mount(args) => {
                none.inputs(slice::from_ref(&args.source)).secrets(&args.open.secrets, false)
            }
            Command::Keygen(args) => {
                Self { force: args.force, ..none }.secret_files(&args.public_key_of)
            }
            Command::Rekey(args) => none
                .inputs(&args.files)
                .secrets(&args.open.secrets, false)
                .secret_files(args.new_keys.iter().chain(&args.new_passphrase_file))
                .secret_files(&args.new_recipients_files)
                .json(args.json, Shape::Outcome),
            Command::Verify(args) => none
                .inputs(&args.files)
                .secrets(&args.open.secrets, false)
                .json(args.json, Shape::Damage),
            Command::Protect(args) => none.inputs(&args.files).json(args.json, Shape::Outcome),
            Command::Repair(args) => {
                let writes_stdout = args.output.is_some() && is_stdout(args.output.as_deref());
                Self { force: args.force, writes_stdout, ..none }
                    .inputs(&args.files)
                    .json(args.json, Shape::Outcome)
            }
            Command::Recover(args) => Self::by_join(&args.join).json(args.json, Shape::Damage),
            Command::Inspect(args) => Self { force: args.force, ..none }
                .inputs(&args.files)
                .secrets(&args.open.secrets, false)
                .json(args.json, Shape::Description),
            Command::Split(args) => {
                Self { force: args.force, ..none }.inputs(slice::from_ref(&args.file))
            }
            Command::Join(args) => Self::by_join(args),
            Command::Completions(_) => none,
        }
    }

    fn by_join(args: &Join) -> Self {
        Self { force: args.force, writes_stdout: is_stdout(Some(&args.output)), ..Self::default() }
            .inputs(&args.inputs)
            .header(&args.header)
            .secrets(&args.open.secrets, false)
    }

    /// No FILE argument at all means stdin.
    fn inputs(mut self, files: &[PathBuf]) -> Self {
        self.inputs = files.iter().map(|file| Location::of(file)).collect();
        self.inputs.extend(files.is_empty().then_some(Location::Stdin));
        self
    }

    fn header(mut self, header: &Option<PathBuf>) -> Self {
        self.header = header.as_deref().map(Location::of);
        self.also_read.extend(self.header.clone());
        self
    }

    fn out(self, out: &OutputOptions) -> Self {
        let writes_stdout = match out.output() {
            None => self.inputs.iter().any(|input| matches!(input, Location::Stdin)),
            output => is_stdout(output),
        };
        Self { force: out.force, writes_stdout, ..self }.json(out.json, Shape::Outcome)
    }

    fn secrets(mut self, secrets: &KeyOptions, has_recipients: bool) -> Self {
        let variable = env::var_os("XTINK_KEY_FILE").filter(|path| !path.is_empty());
        let default =
            variable.map(PathBuf::from).filter(|_| !secrets.names_any() && !has_recipients);
        self.default_key_file.clone_from(&default);
        self.secret_files(secrets.key_files().chain(&secrets.passphrase_file).chain(&default))
    }

    fn secret_files<'a>(mut self, files: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.secrets.extend(files.into_iter().map(|file| Location::of(file)));
        self
    }

    fn json(self, is_wanted: bool, shape: Shape) -> Self {
        Self { json: is_wanted.then_some(shape), ..self }
    }
}

/// The file or folder that a command is told to write.
pub(super) fn target(command: &Command) -> Option<&Path> {
    match command {
        Command::Encrypt(args) => args.out.output(),
        Command::Decrypt(args) => args.out.output(),
        Command::Edit(args) if !args.file_exists() => Some(&args.file),
        Command::Extract(args) => args.output.as_deref(),
        Command::Backup(args) => Some(&args.vault),
        Command::Serve(args) => args.token_file.as_deref(),
        Command::Keygen(args) => args.output.as_deref(),
        Command::Repair(args) => args.output.as_deref(),
        Command::Recover(args) => Some(&args.join.output),
        Command::Inspect(args) => args.save_header.as_deref(),
        Command::Split(args) => Some(&args.output),
        Command::Join(args) => Some(&args.output),
        _ => None,
    }
}

fn is_stdout(output: Option<&Path>) -> bool {
    Destination::named(output).is_stdout()
}
