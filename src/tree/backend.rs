//! What a kind of tree has to provide, and what it gets for that.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::File;
use crate::entries::{Entry, EntryReader, Error, Findings, Kind, Next, Result, Selection, os};
use crate::vault::{Vault, VersionId};
use crate::{Header, Plaintext};

/// A kind of tree. It needs only the first three methods.
///
/// Every path is relative and is made of plain names. What isn't there is
/// [`io::ErrorKind::NotFound`].
pub(crate) trait Backend: Send + Sync {
    /// The names in a folder, in any order. Going down from folder to folder must come to an end.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>>;

    /// Describes what is at a path. A hard link has the size of its file, which is at its target.
    fn stat(&self, path: &Path) -> io::Result<Entry>;

    /// Like [`stat`](Self::stat), for a listing of thousands. It also says whether the size is known,
    /// since it won't unlock a file or read it through to find that out.
    fn quick_stat(&self, path: &Path) -> io::Result<(Entry, bool)> {
        Ok((self.stat(path)?, true))
    }

    /// Opens a file or a hard link. A folder is [`io::ErrorKind::IsADirectory`].
    fn open(&self, path: &Path) -> io::Result<File>;

    /// Opens a file that is going to be read from its start to its end.
    fn open_in_order(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        let file = self.open(path)?;
        Ok(Box::new(BufReader::with_capacity(file.size.min(1 << 20) as usize + 1, file)))
    }

    /// Does what would otherwise delay the first of the calls above, and says what it found.
    fn prepare(&self) -> Result<Findings> {
        Ok(Findings::default())
    }

    /// Before a restore into `folder`, makes sure that it can't spoil what the tree is read from.
    fn guard_against(&self, _folder: &Path, _outputs: &crate::Outputs) -> Result<()> {
        Ok(())
    }

    /// Starts a pass over the chosen entries and their data.
    fn reader(&self, selection: Selection) -> Result<Box<dyn EntryReader + '_>> {
        let unvisited = children(self, Path::new("")).map_err(Error::reading)?;
        Ok(Box::new(Traversal { tree: self, selection, unvisited, current: None }))
    }

    /// A pass that needs no data.
    fn visit(
        &self,
        selection: Selection,
        each: &mut dyn FnMut(Next) -> Result<()>,
    ) -> Result<Findings> {
        let mut reader = self.reader(selection)?;
        while let Some(next) = reader.next()? {
            each(next)?;
        }
        Ok(reader.finish())
    }

    /// Whether making its entries took a passphrase or a key file that opened it. Otherwise anyone
    /// may have chosen their owners and modes, as anyone can encrypt to a public key.
    fn is_vouched_for_by_secret(&self) -> bool {
        false
    }

    /// How many things the lists so far have left out, as being no part of the tree.
    fn skipped(&self) -> u64 {
        0
    }

    /// After a pass, has the user told if parity has mended any of it.
    fn tell_of_mending(&self) {}

    /// The vault that this is a version of, and which version it is.
    fn version(&self) -> Option<(&Arc<Vault>, VersionId)> {
        None
    }

    /// The encrypted file that holds this path alone, if there is one.
    fn stored_as(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether the same path may give something else later.
    fn may_change(&self) -> bool {
        false
    }

    /// How many names a file has, counting the hard links whose target it is.
    fn link_count(&self, _file: &Path) -> u32 {
        1
    }

    /// Opens the encrypted file that holds this path alone, as [`stored_as`](Self::stored_as) names it.
    fn plaintext(&self, _path: &Path) -> io::Result<Plaintext<'static>> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// The files that are yet to be unlocked, with their headers, so that a caller can ask for what
    /// they need beforehand.
    fn locked_files(&self) -> Box<dyn Iterator<Item = (PathBuf, Header)> + '_> {
        Box::new(std::iter::empty())
    }
}

/// An [`EntryReader`] for any tree. It goes depth first, in the order of the names.
struct Traversal<'a, B: ?Sized> {
    tree: &'a B,
    selection: Selection,
    /// The next comes last. The flag is set if the one before it has the same name.
    unvisited: Vec<(PathBuf, Kind, bool)>,
    current: Option<CurrentFile>,
}

struct CurrentFile {
    path: PathBuf,
    size: u64,
    /// It is opened when its data is first wanted.
    data: Option<Box<dyn BufRead>>,
    offset: u64,
    /// The length of the latest run, which is still in the buffer.
    lent: usize,
}

fn children(
    tree: &(impl Backend + ?Sized),
    folder: &Path,
) -> io::Result<Vec<(PathBuf, Kind, bool)>> {
    let mut names = tree.list(folder)?;
    // Of two with one name, a folder is visited first, and so is the one that is kept.
    names.sort_unstable_by(|a, b| {
        b.0.cmp(&a.0).then((a.1 == Kind::Folder).cmp(&(b.1 == Kind::Folder)))
    });
    let is_repeat = |i: usize| names.get(i + 1).is_some_and(|earlier| earlier.0 == names[i].0);
    Ok((0..names.len()).map(|i| (folder.join(&names[i].0), names[i].1, is_repeat(i))).collect())
}

impl<B: Backend + ?Sized> Traversal<'_, B> {
    fn enter(&mut self, path: PathBuf, kind: Kind) -> io::Result<Entry> {
        let entry = self.tree.stat(&path)?;
        if kind == Kind::Folder {
            self.unvisited.extend(children(self.tree, &path)?);
        }
        self.current = Some(CurrentFile { path, size: entry.size, data: None, offset: 0, lent: 0 });
        Ok(entry)
    }
}

impl<B: Backend + ?Sized> EntryReader for Traversal<'_, B> {
    fn next(&mut self) -> Result<Option<Next>> {
        while let Some((path, kind, is_repeat)) = self.unvisited.pop() {
            let named = Entry::named(&path, kind).map_err(Error::reading)?;
            let is_chosen = self.selection.accept(&named);
            if is_chosen && is_repeat {
                return Ok(Some(Next::Lost(
                    named,
                    Error::Refused("another entry has the same name"),
                )));
            } else if is_chosen || self.selection.leads_through(&named) {
                return Ok(Some(match self.enter(path, kind) {
                    Ok(entry) if is_chosen => Next::Intact(entry),
                    Ok(folder) => Next::Above(folder),
                    Err(error) => Next::Lost(named, Error::unreadable(error)),
                }));
            }
        }
        Ok(None)
    }

    fn next_run(&mut self) -> Result<Option<(u64, &[u8])>> {
        let Some(file) = &mut self.current else { return Ok(None) };
        if file.data.is_none() {
            file.data = Some(self.tree.open_in_order(&file.path).map_err(Error::unreadable)?);
        }
        let data = file.data.as_mut().expect("it has been opened");
        data.consume(file.lent);
        file.offset += file.lent as u64;
        let bytes = data.fill_buf().map_err(Error::unreadable)?;
        file.lent = bytes.len();
        let left = file.size - file.offset;
        if bytes.len() as u64 > left || bytes.is_empty() && left > 0 {
            return Err(Error::Unreadable(Error::Changed.into()));
        }
        Ok((left > 0).then_some((file.offset, bytes)))
    }

    fn original_of(&mut self, link: &Entry) -> Result<Entry> {
        self.tree.stat(path_of(&link.target)?).map_err(Error::unreadable)
    }

    fn go_back_to(&mut self, file: &Entry) -> Result<Entry> {
        self.enter(path_of(&file.name)?.into(), Kind::File).map_err(Error::unreadable)
    }

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn finish(&mut self) -> Findings {
        Findings { selection: mem::take(&mut self.selection), ..Findings::default() }
    }
}

fn path_of(name: &[u8]) -> Result<&Path> {
    os::to_path(name).ok_or(Error::Refused(os::IMPOSSIBLE_NAME))
}
