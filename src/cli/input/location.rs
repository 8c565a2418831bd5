//! Inputs before they are opened.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::cli::os;
use crate::cli::report::Name;
use crate::cli::report::url::{is_url, without_secrets};
use crate::entries::WalkedFile;
use crate::store::is_in_store;

/// An input as the command line names it, or as a walk has found it.
#[derive(Clone, Debug)]
pub enum Location {
    Stdin,
    Path(PathBuf),
    /// A file or a symlink in a tree. Unlike a named one, it is never followed if it is a link.
    Found(WalkedFile),
    /// On a web server, or in an object store.
    Url(String),
}

impl Location {
    pub fn of(argument: &Path) -> Self {
        match argument.to_str() {
            Some("-") => Self::Stdin,
            Some(text) if is_url(text) || is_in_store(argument) => Self::Url(text.into()),
            _ => Self::Path(argument.into()),
        }
    }

    /// For a path that follows from an argument, and so is never stdin or on a web server.
    pub fn of_found(path: PathBuf) -> Self {
        if is_in_store(&path) { Self::of(&path) } else { Self::Path(path) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) | Self::Found(WalkedFile { path, .. }) => Some(path),
            Self::Stdin | Self::Url(_) => None,
        }
    }

    /// The object or the prefix that it names, if it is in a store.
    pub fn path_in_store(&self) -> Option<&Path> {
        match self {
            Self::Url(url) if is_in_store(url.as_ref()) => Some(url.as_ref()),
            _ => None,
        }
    }

    /// Whether it has a name under which it can be replaced.
    pub fn can_be_replaced(&self) -> bool {
        self.path().or(self.path_in_store()).is_some()
    }

    /// Whether this is stdin, by any name.
    pub fn is_stdin(&self) -> bool {
        matches!(self, Self::Stdin) || self.descriptor() == Some(0)
    }

    /// The descriptor that a name like `/dev/fd/3` stands for.
    pub fn descriptor(&self) -> Option<i32> {
        match self {
            Self::Path(path) => os::descriptor(path),
            _ => None,
        }
    }

    /// Whether it is a folder now. A failure to look counts as no, and opening it then says why.
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Path(path) if path.is_dir())
    }

    pub fn name(&self) -> Name {
        match self {
            Self::Stdin => Name::stdin(),
            Self::Path(path) | Self::Found(WalkedFile { path, .. }) => Name::new(path),
            Self::Url(url) => Name::new(url),
        }
    }

    /// The name for the `file` key of JSON output.
    pub fn json_name(&self) -> String {
        match self {
            Self::Stdin => "-".into(),
            _ => self.name().for_json(),
        }
    }

    /// The last part of the path or the URL.
    pub fn file_name(&self) -> Option<OsString> {
        if let Some(path) = self.path_in_store() {
            return path.file_name().map(Into::into);
        }
        let Self::Url(url) = self else { return self.path()?.file_name().map(Into::into) };
        let url = without_secrets(url);
        let (_scheme, host_and_path) = url.split_once("://")?;
        let (_, last) = host_and_path.rsplit_once('/')?;
        // Once decoded it may hold slashes, and must not lead out of the folder.
        let last = percent_encoding::percent_decode_str(last).decode_utf8_lossy();
        Path::new(&*last).file_name().map(Into::into)
    }

    /// The file name without `.xtk`, if it has that suffix.
    pub fn plain_name(&self) -> Option<OsString> {
        crate::tree::plain_name(&self.file_name()?).map(Into::into)
    }

    /// The file name, without `.xtk` if it has that suffix.
    pub fn shown_name(&self) -> OsString {
        self.plain_name().or_else(|| self.file_name()).unwrap_or_default()
    }
}
