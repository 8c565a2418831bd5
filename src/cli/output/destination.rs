//! Outputs before they are opened.

use std::path::{Path, PathBuf};

use crate::cli::os;
use crate::cli::report::Name;

#[derive(Clone, Debug)]
pub enum Destination {
    /// stdout, because nothing else was named. Here a terminal gets only text.
    DefaultStdout,
    /// stdout, because `-o -` asked for it.
    Stdout,
    Path(PathBuf),
    /// A path in a mirror. Unlike a named one, it is never a FIFO or a device to write into.
    InTree(PathBuf),
}

impl Destination {
    /// What an option names.
    pub fn named(option: Option<&Path>) -> Self {
        match option {
            None => Self::DefaultStdout,
            Some(path) if path.as_os_str() == "-" => Self::Stdout,
            Some(path) => Self::Path(path.into()),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) | Self::InTree(path) => Some(path),
            Self::DefaultStdout | Self::Stdout => None,
        }
    }

    /// Whether this is stdout, by any name.
    pub fn is_stdout(&self) -> bool {
        self.descriptor() == Some(1)
    }

    /// Whether it exists already and is written as it is, as stdout, a FIFO or a device is.
    pub fn is_direct(&self) -> bool {
        if self.descriptor().is_some() {
            return true;
        }
        let Self::Path(path) = self else { return false };
        path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
    }

    /// The descriptor that this stands for.
    pub fn descriptor(&self) -> Option<i32> {
        match self {
            Self::DefaultStdout | Self::Stdout => Some(1),
            Self::Path(path) => os::descriptor(path),
            Self::InTree(_) => None,
        }
    }

    pub fn name(&self) -> Name {
        self.path().map_or_else(Name::stdout, Name::new)
    }
}
