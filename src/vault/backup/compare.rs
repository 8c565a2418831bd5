//! What differs between two versions.

use std::cmp::Ordering;

use crate::vault::version::{Body, Counts, Item, Version, order};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Changed,
    Removed,
}

/// An item and the version that it is in.
#[derive(Clone, Copy)]
struct Side<'a> {
    version: &'a Version,
    item: &'a Item,
}

/// Counts the files of `new`, and calls `on_change` with the name of each that differs from `old`.
pub(super) fn count_changes(
    old: Option<&Version>,
    new: &Version,
    mut on_change: impl FnMut(Change, &[u8]),
) -> Counts {
    let mut counts = new.count_files();
    for (old, new) in pairs(old, new) {
        match (old.filter(Side::is_file), new.filter(Side::is_file)) {
            (None, Some(new)) => {
                counts.added += 1;
                on_change(Change::Added, new.name());
            }
            (Some(old), None) => {
                counts.removed += 1;
                on_change(Change::Removed, old.name());
            }
            (Some(old), Some(new)) if !restores_alike(old, new) => {
                counts.changed += 1;
                on_change(Change::Changed, new.name());
            }
            _ => {}
        }
    }
    counts
}

/// Whether nothing differs, not even a folder's time or where a file is stored.
pub(super) fn is_same(old: &Version, new: &Version) -> bool {
    pairs(Some(old), new).all(|pair| match pair {
        (Some(old), Some(new)) => restores_alike(old, new) && is_stored_alike(old, new),
        _ => false,
    })
}

/// The name of a file that `old` has, and that `new` lacks or has an older copy of.
pub(super) fn find_newer_file<'a>(old: &'a Version, new: &'a Version) -> Option<&'a [u8]> {
    for (old, new) in pairs(Some(old), new) {
        if let Some(old) = old.filter(Side::is_file)
            && new.is_none_or(|new| new.item.stat.modified < old.item.stat.modified)
        {
            return Some(old.name());
        }
    }
    None
}

/// Every path of either version, in order, with its item in each.
fn pairs<'a>(
    old: Option<&'a Version>,
    new: &'a Version,
) -> impl Iterator<Item = (Option<Side<'a>>, Option<Side<'a>>)> {
    let sides = |version: &'a Version| version.items.iter().map(move |item| Side { version, item });
    let mut old = old.into_iter().flat_map(sides).peekable();
    let mut new = sides(new).peekable();
    std::iter::from_fn(move || {
        let ordering = match (old.peek(), new.peek()) {
            (Some(old), Some(new)) => order(old.path(), new.path()),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return None,
        };
        Some(match ordering {
            Ordering::Less => (old.next(), None),
            Ordering::Equal => (old.next(), new.next()),
            Ordering::Greater => (None, new.next()),
        })
    })
}

fn restores_alike(old: Side, new: Side) -> bool {
    let attributes = |side: Side| {
        let stat = side.item.stat;
        (stat.mode, stat.user, stat.group, stat.modified, stat.size)
    };
    if attributes(old) != attributes(new) {
        return false;
    }
    match (old.item.body, new.item.body) {
        (Body::Folder, Body::Folder) => true,
        (Body::Symlink(a), Body::Symlink(b)) => old.version.text(a) == new.version.text(b),
        (Body::File(_), Body::File(_)) => old.item.digest() == new.item.digest(),
        _ => false,
    }
}

fn is_stored_alike(old: Side, new: Side) -> bool {
    let place = |side: Side| {
        let contents = side.item.contents()?;
        Some((side.version.pack(contents).id, contents.offset))
    };
    old.name() == new.name()
        && old.item.link == new.item.link
        && old.item.is_stale == new.item.is_stale
        && place(old) == place(new)
}

impl<'a> Side<'a> {
    fn name(&self) -> &'a [u8] {
        self.version.name(self.item)
    }

    fn path(&self) -> &'a [u8] {
        self.version.path(self.item)
    }

    /// Links count as files.
    fn is_file(&self) -> bool {
        !self.item.is_folder()
    }
}
