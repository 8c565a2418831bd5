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
use xtink::Keyring;
use zeroize::Zeroizing;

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
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            return direct(File::options().write(true).open(path));
        }
        // This finds a link that leads nowhere, too.
        match fs::symlink_metadata(path) {
            Ok(_) => self.check_replaceable(path)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(Problem::io(&name, "create", error)),
        }
        self.stage(path, access, self.force)
    }

    /// Checks that something that exists may be replaced.
    pub fn check_replaceable(&self, path: &Path) -> Result<(), Problem> {
        let name = Name::new(path);
        self.check_distinct(&name, os::id_of_path(path))?;
        if path.is_dir() {
            Err(Problem::failed(&name, "is a folder"))
        } else if os::id_of_path(path).is_some_and(|id| self.written.contains(&id)) {
            Err(Problem::failed(&name, "is the output of an earlier file of the same name"))
        } else if holds_keys(path) {
            let cause = "already exists and holds a key, which is never replaced";
            let hint = "choose another name, or remove it yourself if no file needs it";
            Err(Problem::failed(&name, cause).hint(hint))
        } else if self.force {
            Ok(())
        } else {
            Err(already_exists(&name))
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

fn holds_keys(path: &Path) -> bool {
    let may_hold = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= 1 << 20);
    let contents = may_hold.then(|| fs::read(path).map(Zeroizing::new));
    matches!(contents, Some(Ok(contents)) if Keyring::new().add_key_file(&contents).is_ok())
}

fn already_exists(name: &Name) -> Problem {
    Problem::failed(name, "already exists")
        .hint("use --force to replace it, or name another output")
}

/// Prints to stdout. Unlike `print`, it reports every failure, and without a panic.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Problem> {
    let name = Destination::Stdout.name();
    let file = os::stdout().map_err(|error| Problem::io(&name, "open", error))?;
    Output::new(file, name, None, false).put(text.as_ref())
}
