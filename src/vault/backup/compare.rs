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
type Side<'a> = (&'a Version, &'a Item);

/// Counts the files and calls `each` on those that differ. It also returns whether anything at all
/// differs, which includes a folder's time, and where a file is stored.
pub(super) fn compare(
    old: Option<&Version>,
    new: &Version,
    mut each: impl FnMut(Change, &[u8]),
) -> (Counts, bool) {
    let (mut counts, mut differs) = (Counts::default(), false);
    for (old, new) in pairs(old, new) {
        differs |=
            !old.zip(new).is_some_and(|(old, new)| looks_same(old, new) && is_kept_same(old, new));
        let [old, new] = [old, new].map(|side| side.filter(|(_, item)| !item.is_folder()));
        if let Some((_, item)) = new {
            counts.files += 1;
            counts.bytes = counts.bytes.saturating_add(item.stat.size);
            counts.stale += u64::from(item.is_stale);
        }
        let (change, count, (version, item)) = match (old, new) {
            (None, Some(new)) => (Change::Added, &mut counts.added, new),
            (Some(old), None) => (Change::Removed, &mut counts.removed, old),
            (Some(old), Some(new)) if !looks_same(old, new) => {
                (Change::Changed, &mut counts.changed, new)
            }
            _ => continue,
        };
        *count += 1;
        each(change, version.name(item));
    }
    (counts, differs)
}

/// The name of a file that `old` has, and that `new` lacks or has an older copy of.
pub(super) fn is_ahead<'a>(old: &'a Version, new: &'a Version) -> Option<&'a [u8]> {
    pairs(Some(old), new).find_map(|(before, now)| {
        let (_, before) = before.filter(|(_, item)| !item.is_folder())?;
        now.is_none_or(|(_, now)| now.stat.modified < before.stat.modified)
            .then(|| old.name(before))
    })
}

/// Every path of either version, in order, with its item in each.
fn pairs<'a>(
    old: Option<&'a Version>,
    new: &'a Version,
) -> impl Iterator<Item = (Option<Side<'a>>, Option<Side<'a>>)> {
    let sides = |version: &'a Version| version.items.iter().map(move |item| (version, item));
    let (mut old, mut new) = (old.into_iter().flat_map(sides).peekable(), sides(new).peekable());
    std::iter::from_fn(move || {
        let first = match (old.peek(), new.peek()) {
            (Some(a), Some(b)) => order(a.0.path(a.1), b.0.path(b.1)),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return None,
        };
        Some((old.next_if(|_| first.is_le()), new.next_if(|_| first.is_ge())))
    })
}

/// Whether restoring either would give the same.
fn looks_same((old, a): Side, (new, b): Side) -> bool {
    let shown =
        |it: &Item| (it.stat.mode, it.stat.user, it.stat.group, it.stat.modified, it.stat.size);
    shown(a) == shown(b)
        && match (&a.body, &b.body) {
            (Body::Folder, Body::Folder) => true,
            (Body::Symlink(a), Body::Symlink(b)) => old.text(*a) == new.text(*b),
            (Body::File(a), Body::File(b)) => a.map(|it| it.digest) == b.map(|it| it.digest),
            _ => false,
        }
}

fn is_kept_same(old: Side, new: Side) -> bool {
    let kept = |(version, item): Side| {
        let place = item.contents().map(|it| (version.packs[it.pack as usize].id, it.offset));
        (item.link, item.is_stale, place)
    };
    old.0.name(old.1) == new.0.name(new.1) && kept(old) == kept(new)
}
