//! From `-o` and an input's name to an output's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::input::Location;
use crate::name::Name;
use crate::os;
use crate::problem::Problem;

#[derive(Clone, Debug)]
pub enum Destination {
    Stdout,
    Path(PathBuf),
}

impl Destination {
    /// What an option names: stdout if it is absent or `-`.
    pub fn named(option: Option<&Path>) -> Self {
        option
            .filter(|path| path.as_os_str() != "-")
            .map_or(Self::Stdout, |path| Self::Path(path.into()))
    }

    /// Checks that `-o` suits the number of inputs.
    pub fn check_count(option: Option<&Path>, inputs: usize) -> Result<(), Problem> {
        match option {
            Some(path)
                if inputs > 1 && !matches!(Self::named(option), Self::Path(p) if p.is_dir()) =>
            {
                let name = Name::new(path);
                Err(Problem::usage(format_args!(
                    "{name}: with several inputs, -o must be an existing folder"
                )))
            }
            _ => Ok(()),
        }
    }

    /// The output for one input. Unless `-o` names a file, it is called `file_name`, and goes in the
    /// folder that `-o` names or else beside the input.
    pub fn for_input(
        option: Option<&Path>,
        input: &Location,
        file_name: impl FnOnce() -> Result<OsString, Problem>,
    ) -> Result<Self, Problem> {
        Ok(match (option, Self::named(option), input) {
            (_, named, Location::Stdin) => named,
            (_, Self::Path(folder), _) if folder.is_dir() => Self::Path(folder.join(file_name()?)),
            (Some(_), named, _) => named,
            (None, _, Location::Path(path)) => Self::Path(path.with_file_name(file_name()?)),
            (None, _, Location::Url(_)) => Self::Path(file_name()?.into()),
        })
    }

    /// Whether this is stdout, by any name.
    pub fn is_stdout(&self) -> bool {
        match self {
            Self::Stdout => true,
            Self::Path(path) => os::descriptor(path) == Some(1),
        }
    }

    pub fn name(&self) -> Name {
        match self {
            Self::Stdout => Name::new("stdout"),
            Self::Path(path) => Name::new(path),
        }
    }
}
