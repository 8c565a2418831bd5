//! Where data goes, and the rules that keep an output from destroying anything.

mod destination;
mod staged;
mod writer;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

pub use destination::Destination;
pub use staged::{Access, folder_of};
pub use writer::Output;

use self::staged::Staged;
use crate::name::Name;
use crate::os::{self, FileId};
use crate::problem::Problem;

/// Creates outputs.
pub struct Outputs {
    /// Whether an existing file may be replaced.
    pub force: bool,
    /// Whether to flush to disk before success.
    pub sync: bool,
    /// The inputs, keys and passphrase files of this run.
    inputs: HashSet<FileId>,
    /// What this run has written, which two inputs of one name must not both claim.
    written: HashSet<FileId>,
}

impl Outputs {
    pub fn new(sync: bool) -> Self {
        Self { force: false, sync, inputs: HashSet::new(), written: HashSet::new() }
    }

    /// Notes a file that no output may be, by any name.
    pub fn protect(&mut self, id: Option<FileId>) {
        self.inputs.extend(id);
    }

    /// Opens an output. A new file has no name until [`commit`](Self::commit).
    pub fn create(&self, destination: &Destination, access: Access) -> Result<Output, Problem> {
        let name = destination.name();
        let direct = |file: io::Result<File>| {
            let file = file.map_err(|error| Problem::io(&name, "open", error))?;
            self.check_distinct(&name, os::id_of_file(&file))?;
            Ok(Output::new(file, name.clone(), None, self.sync))
        };
        let Destination::Path(path) = destination else { return direct(os::stdout()) };

        self.check_distinct(&name, os::id_of_path(path))?;
        if let Some(number) = os::descriptor(path) {
            return direct(os::open_descriptor(number, path));
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => return Err(Problem::failed(&name, "is a folder")),
            Ok(metadata) if !metadata.is_file() => {
                return direct(File::options().write(true).open(path));
            }
            _ => {}
        }
        if os::id_of_path(path).is_some_and(|id| self.written.contains(&id)) {
            return Err(Problem::failed(
                &name,
                "is the output of an earlier file of the same name",
            ));
        }
        // A link that leads nowhere exists too.
        match fs::symlink_metadata(path) {
            Ok(_) if !self.force => Err(already_exists(&name)),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(Problem::io(&name, "create", error))
            }
            _ => self.stage(path, access, self.force),
        }
    }

    /// Starts a new file with none of the checks, for a caller that means to replace an input.
    pub fn stage(&self, path: &Path, access: Access, replace: bool) -> Result<Output, Problem> {
        let name = Name::new(path);
        let created = Staged::create(path, access, replace);
        let (file, staged) = created.map_err(|error| Problem::io(&name, "create", error))?;
        Ok(Output::new(file, name, Some(staged), self.sync))
    }

    /// Flushes a finished output and gives it its name.
    pub fn commit(&mut self, output: Output) -> Result<(), Problem> {
        self.written.extend(output.commit()?);
        Ok(())
    }

    /// Refuses a stdout that is one of the inputs, for a command that prints a report there.
    pub fn check_stdout(&self) -> Result<(), Problem> {
        self.create(&Destination::Stdout, Access::Usual).map(drop)
    }

    fn check_distinct(&self, name: &Name, id: Option<FileId>) -> Result<(), Problem> {
        if id.is_some_and(|id| self.inputs.contains(&id)) {
            let cause = "is the same file as an input, a key or a passphrase file";
            return Err(Problem::failed(name, cause).hint("write to another file with -o"));
        }
        Ok(())
    }
}

fn already_exists(name: &Name) -> Problem {
    Problem::failed(name, "already exists")
        .hint("use --force to replace it, or -o for another name")
}

/// Prints to stdout. Unlike `print`, it reports every failure, and without a panic.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Problem> {
    let name = Destination::Stdout.name();
    let file = os::stdout().map_err(|error| Problem::io(&name, "open", error))?;
    Output::new(file, name, None, false).put(text.as_ref())
}
