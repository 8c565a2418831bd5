//! A folder's entries in the order of its page, which previous and next follow too.

use std::path::Path;
use std::{io, thread};

use crate::http::server::media::{self, Kind};
use crate::http::server::names::{encode, sort_naturally};
use crate::http::server::query::{Order, PAGE_QUERY, SortKey};
use crate::http::server::tree::{Details, Entry, Tree};

/// Threads hide the wait for a disk, as well as sharing the work.
const MAX_THREADS: usize = 4;
const MIN_ENTRIES_FOR_A_THREAD: usize = 200;

pub(super) struct Item {
    pub entry: Entry,
    /// What its name says that it is. `None` for a folder.
    pub kind: Option<Kind>,
    pub details: Details,
}

impl Item {
    /// The link to a file's page, for an attribute.
    pub(super) fn page_link(&self, order: Order) -> String {
        format!("{}{PAGE_QUERY}{}", encode(&self.entry.name), order.suffix("&amp;"))
    }
}

/// Folders come first in every order. Finding details may mean opening each file, so they are left
/// empty unless they are wanted or the order needs them.
pub(super) fn sorted(
    tree: &dyn Tree,
    folder: &Path,
    order: Order,
    wants_details: bool,
) -> io::Result<Vec<Item>> {
    let item = |entry: Entry| Item {
        kind: (!entry.is_folder).then(|| media::kind(entry.name.as_ref())),
        details: Details::default(),
        entry,
    };
    let mut items: Vec<_> = tree.list(folder)?.into_iter().map(item).collect();
    if wants_details || order.key != SortKey::Name {
        let share = items.len().div_ceil(MAX_THREADS).max(MIN_ENTRIES_FOR_A_THREAD);
        thread::scope(|scope| {
            for items in items.chunks_mut(share) {
                scope.spawn(|| {
                    items.iter_mut().for_each(|it| it.details = tree.details(folder, &it.entry))
                });
            }
        });
    }
    sort_naturally(&mut items, |item| item.entry.name.as_ref());
    // Reversing before as well as after leaves ties in the order of their names.
    if order.is_descending && order.key != SortKey::Name {
        items.reverse();
    }
    match order.key {
        SortKey::Name => {}
        SortKey::Date => items.sort_by_key(|item| item.details.modified),
        SortKey::Size => items.sort_by_key(|item| item.details.size),
    }
    if order.is_descending {
        items.reverse();
    }
    items.sort_by_key(|item| !item.entry.is_folder);
    Ok(items)
}
