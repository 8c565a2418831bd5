//! One pass over any tree, by way of its listings.

use std::io::{self, BufRead};
use std::mem;
use std::path::{Path, PathBuf};

use super::backend::Backend;
use crate::entries::{Entry, EntryReader, Findings, Kind, Next, Selection, os};
use crate::{Error, Result};

/// It goes depth first, in the order of the names.
pub(super) struct Traversal<'a, B: ?Sized> {
    tree: &'a B,
    selection: Selection,
    /// The next comes last.
    unvisited: Vec<Child>,
    current: Option<CurrentFile>,
}

struct Child {
    path: PathBuf,
    kind: Kind,
    /// Whether the one that is visited before it has the same name.
    is_repeat: bool,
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

/// What is in a folder, with the last to be visited first.
fn children(tree: &(impl Backend + ?Sized), folder: &Path) -> io::Result<Vec<Child>> {
    let mut names = tree.list(folder)?;
    // Of two with one name, a folder is visited first, and so is the one that is kept.
    names.sort_unstable_by(|(a, a_kind), (b, b_kind)| {
        (a, *a_kind != Kind::Folder).cmp(&(b, *b_kind != Kind::Folder))
    });
    let mut children: Vec<Child> = Vec::with_capacity(names.len());
    for (name, kind) in names {
        let path = folder.join(name);
        let is_repeat = children.last().is_some_and(|earlier| earlier.path == path);
        children.push(Child { path, kind, is_repeat });
    }
    children.reverse();
    Ok(children)
}

impl<'a, B: Backend + ?Sized> Traversal<'a, B> {
    pub(super) fn new(tree: &'a B, selection: Selection) -> Result<Self> {
        let unvisited = children(tree, Path::new("")).map_err(Error::reading)?;
        Ok(Self { tree, selection, unvisited, current: None })
    }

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
        while let Some(Child { path, kind, is_repeat }) = self.unvisited.pop() {
            let named = Entry::named(&path, kind).map_err(Error::reading)?;
            let is_chosen = self.selection.accept(&named);
            if is_chosen && is_repeat {
                let refusal = Error::Refused("another entry has the same name");
                return Ok(Some(Next::Lost(named, refusal)));
            }
            if is_chosen || self.selection.leads_through(&named) {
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
        if left == 0 {
            return Ok(None);
        }
        Ok(Some((file.offset, bytes)))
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
