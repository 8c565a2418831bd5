//! A tree as the server takes it. The user hears of each failure, since a client is told little.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::cli::trees::{OpenTree, Shape};
use crate::http::{self, Details, Entry, Plaintext};
use crate::tree::Kind;

impl http::Tree for OpenTree {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let names =
            self.tree.backend().list(folder).map_err(|error| report(self, folder, error))?;
        let entry = |(name, kind)| match kind {
            Kind::File | Kind::HardLink => Some(Entry::file(name)),
            Kind::Folder => Some(Entry::folder(name)),
            Kind::Symlink | Kind::Special => None,
        };
        Ok(names.into_iter().filter_map(entry).collect())
    }

    fn details(&self, folder: &Path, listed: &Entry) -> Details {
        let Ok(entry) = self.tree.entry(folder.join(&listed.name)) else {
            return Details::default();
        };
        // A folder that is known only by the names in it has no time.
        let time = entry.time().filter(|_| entry.modified > 0);
        Details::new((!listed.is_folder).then_some(entry.size), time)
    }

    fn open(&self, path: &Path) -> io::Result<Plaintext> {
        let file = self.tree.backend().open(path).map_err(|error| report(self, path, error))?;
        let (name, opener) = (self.name_of(path), self.opener.clone());
        let plaintext = Plaintext::from_file_with(&file.salt, file.segment_size, file.clone())?;
        Ok(plaintext.reuse_while(move || file.is_current()).on_error(move |error| {
            opener.warnings.report(opener.explain(&name, "read", error.into()));
        }))
    }
}

/// Tells the user about a failure, unless it is only that a client has asked for what isn't there.
fn report(open: &OpenTree, path: &Path, error: io::Error) -> io::Error {
    match (error.kind(), open.shape == Shape::File) {
        (ErrorKind::NotFound | ErrorKind::NotADirectory, false) => ErrorKind::NotFound.into(),
        (ErrorKind::IsADirectory, false) => error,
        _ => open.opener.warnings.report(open.opener.explain(&open.name_of(path), "open", error)),
    }
}
