//! What differs between two versions.

use std::cmp::Ordering;

use super::version::{Body, Counts, Item, Run, Version, order};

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

/// Counts the files of `new` that are `chosen` by their names, and calls `on_change` with the name
/// of each such file that differs from `old`.
pub fn count_changes(
    old: Option<&Version>,
    new: &Version,
    chosen: impl Fn(&[u8]) -> bool,
    mut on_change: impl FnMut(Change, &[u8]),
) -> Counts {
    let missing = new.missing.iter().filter(|name| chosen(name)).count();
    let mut counts = Counts { missing: missing as u64, ..Counts::default() };
    for (old, new) in pairs(old, new) {
        let old = old.filter(Side::is_file);
        let new = new.filter(Side::is_file);
        let Some(name) = old.or(new).map(|side| side.name()).filter(|name| chosen(name)) else {
            continue;
        };
        if let Some(new) = new {
            counts.add_file(new.item);
        }
        let (change, count) = match (old, new) {
            (Some(old), Some(new)) if restores_alike(old, new) => continue,
            (Some(_), Some(_)) => (Change::Changed, &mut counts.changed),
            (Some(_), None) => (Change::Removed, &mut counts.removed),
            (None, _) => (Change::Added, &mut counts.added),
        };
        *count += 1;
        on_change(change, name);
    }
    counts
}

/// Whether nothing differs, not even a folder's time or where a file is stored.
pub(super) fn is_same(old: &Version, new: &Version) -> bool {
    old.missing == new.missing
        && pairs(Some(old), new).all(|pair| match pair {
            (Some(old), Some(new)) => restores_alike(old, new) && is_stored_alike(old, new),
            _ => false,
        })
}

/// The name of a file that `old` has, and that `new` lacks or has an older copy of. Only the
/// `chosen` names count.
pub(super) fn find_newer_file<'a>(
    old: &'a Version,
    new: &'a Version,
    chosen: impl Fn(&[u8]) -> bool,
) -> Option<&'a [u8]> {
    for (old, new) in pairs(Some(old), new) {
        if let Some(old) = old.filter(Side::is_file)
            && new.is_none_or(|new| new.item.stat.modified < old.item.stat.modified)
            && chosen(old.name())
        {
            return Some(old.name());
        }
    }
    None
}

/// Every name of either version, in order, with its item in each.
fn pairs<'a>(
    old: Option<&'a Version>,
    new: &'a Version,
) -> impl Iterator<Item = (Option<Side<'a>>, Option<Side<'a>>)> {
    let sides = |version: &'a Version| version.items.iter().map(move |item| Side { version, item });
    let mut old = old.into_iter().flat_map(sides).peekable();
    let mut new = sides(new).peekable();
    std::iter::from_fn(move || {
        let ordering = match (old.peek(), new.peek()) {
            (Some(old), Some(new)) => order(old.name(), new.name()),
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
    let metadata = |side: Side| {
        let stat = side.item.stat;
        (stat.mode, stat.user, stat.group, stat.modified, stat.size)
    };
    if metadata(old) != metadata(new)
        || old.version.attributes(old.item) != new.version.attributes(new.item)
    {
        return false;
    }
    match (old.item.body, new.item.body) {
        (Body::Folder, Body::Folder) => true,
        (Body::Symlink(a), Body::Symlink(b)) => old.version.text(a) == new.version.text(b),
        (Body::File(_), Body::File(_)) => old.item.digest() == new.item.digest(),
        _ => false,
    }
}

/// A draft has the same indices for packs as its parent has.
fn is_stored_alike(old: Side, new: Side) -> bool {
    old.item.link == new.item.link && old.item.state == new.item.state && old.place() == new.place()
}

impl<'a> Side<'a> {
    fn name(&self) -> &'a [u8] {
        self.version.name(self.item)
    }

    fn place(&self) -> Option<(&'a [Run], Option<Run>)> {
        let contents = self.item.contents()?;
        Some((self.version.runs(contents), self.version.list(contents)))
    }

    /// Links count as files.
    fn is_file(&self) -> bool {
        !self.item.is_folder()
    }
}
