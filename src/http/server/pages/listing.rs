//! A folder's entries in the order of its page, which previous and next follow too.

use std::io;
use std::path::Path;

use crate::http::server::media::{self, Kind};
use crate::http::server::names::{encode, sort_naturally};
use crate::http::server::query::{Order, PAGE_QUERY, SortKey};
use crate::http::server::tree::{Details, Entry, Tree};

pub(super) struct Item {
    pub entry: Entry,
    /// What its name says that it is. `None` for a folder.
    pub kind: Option<Kind>,
    /// Finding them may mean opening the file, so it is left until they are needed.
    pub details: Option<Details>,
}

impl Item {
    /// The link to a file's page, for an attribute.
    pub(super) fn page_link(&self, order: Order) -> String {
        format!("{}{PAGE_QUERY}{}", encode(&self.entry.name), order.suffix("&amp;"))
    }
}

/// Folders come first in every order.
pub(super) fn sorted(tree: &dyn Tree, folder: &Path, order: Order) -> io::Result<Vec<Item>> {
    let item = |entry: Entry| Item {
        kind: (!entry.is_folder).then(|| media::kind(entry.name.as_ref())),
        details: (order.key != SortKey::Name).then(|| tree.details(folder, &entry)),
        entry,
    };
    let mut items: Vec<_> = tree.list(folder)?.into_iter().map(item).collect();
    sort_naturally(&mut items, |item| item.entry.name.as_ref());
    // Reversing before as well as after leaves ties in the order of their names.
    if order.is_descending && order.key != SortKey::Name {
        items.reverse();
    }
    match order.key {
        SortKey::Name => {}
        SortKey::Date => items.sort_by_key(|item| item.details?.modified),
        SortKey::Size => items.sort_by_key(|item| item.details?.size),
    }
    if order.is_descending {
        items.reverse();
    }
    items.sort_by_key(|item| !item.entry.is_folder);
    Ok(items)
}
