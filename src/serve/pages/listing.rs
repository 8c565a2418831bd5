//! A folder's entries in the order of its page, and where a file stands among them.

use std::cmp::Ordering;
use std::ffi::OsString;
use std::path::Path;
use std::thread;
use std::time::SystemTime;

use super::layout::Visit;
use super::values::{Link, Name};
use crate::Error;
use crate::serve::media::{self, Kind};
use crate::serve::names::sort_naturally;
use crate::serve::query::{Order, SortKey};
use crate::serve::source::{Listed, Source};
use crate::serve::urls::encode;
use crate::tree::Tree;

/// Threads hide the wait for a disk, as well as sharing the work.
const MAX_THREADS: usize = 4;
const MIN_ITEMS_FOR_A_THREAD: usize = 200;

/// How many tracks are listed on each side of the one that is playing.
const NEARBY_TRACKS: usize = 50;

/// An entry of a folder.
pub(super) struct Item {
    pub name: OsString,
    /// What its name says that it is. `None` for a folder.
    pub kind: Option<Kind>,
    pub size: Option<u64>,
    pub modified: Option<SystemTime>,
}

impl Item {
    fn new(Listed { name, is_folder }: Listed) -> Self {
        let kind = if is_folder { None } else { Some(media::kind(name.as_ref())) };
        Self { name, kind, size: None, modified: None }
    }

    pub(super) fn is_folder(&self) -> bool {
        self.kind.is_none()
    }

    /// Whether it is a picture that a browser can show.
    pub(super) fn has_preview(&self) -> bool {
        self.kind == Some(Kind::Picture) && media::suits_browsers(self.name.as_ref())
    }

    /// Fills in the size and the time, as far as they can be had quickly.
    fn describe(&mut self, tree: &Tree, folder: &Path) {
        let Ok((entry, has_size)) = tree.quick_entry(&folder.join(&self.name)) else { return };
        if has_size && !self.is_folder() {
            self.size = Some(entry.size);
        }
        // A folder that is known only by the names in it has no time.
        if entry.modified > 0 {
            self.modified = entry.time();
        }
    }
}

/// A folder's entries, with their sizes and times. Folders come first in every order.
pub(super) fn described(source: &Source, folder: &Path, order: Order) -> Result<Vec<Item>, Error> {
    let mut items = names(source, folder)?;
    let share = items.len().div_ceil(MAX_THREADS).max(MIN_ITEMS_FOR_A_THREAD);
    thread::scope(|scope| {
        for items in items.chunks_mut(share) {
            scope.spawn(|| {
                for item in items {
                    item.describe(&source.tree, folder);
                }
            });
        }
    });
    sort(&mut items, order);
    Ok(items)
}

/// Like [`described`], but since sizes and times may mean opening each file, they are left out
/// unless the order needs them.
fn sorted(source: &Source, folder: &Path, order: Order) -> Result<Vec<Item>, Error> {
    if order.key != SortKey::Name {
        return described(source, folder, order);
    }
    let mut items = names(source, folder)?;
    sort(&mut items, order);
    Ok(items)
}

fn names(source: &Source, folder: &Path) -> Result<Vec<Item>, Error> {
    Ok(source.list(folder)?.into_iter().map(Item::new).collect())
}

/// The later sorts are stable, so ties stay in the order of their names.
fn sort(items: &mut [Item], order: Order) {
    let directed = |by: Ordering| if order.is_descending { by.reverse() } else { by };
    sort_naturally(items, |item| item.name.as_ref());
    match order.key {
        SortKey::Name if order.is_descending => items.reverse(),
        SortKey::Name => {}
        SortKey::Date => items.sort_by(|a, b| directed(a.modified.cmp(&b.modified))),
        SortKey::Size => items.sort_by(|a, b| directed(a.size.cmp(&b.size))),
    }
    items.sort_by_key(|item| !item.is_folder());
}

/// The files before and after one in its folder.
#[derive(Default)]
pub(super) struct Neighbours {
    /// Only the files of its own kind, so that after an episode comes the next and not its subtitles,
    /// and after a JPEG the next and not its RAW.
    items: Vec<Item>,
    /// Its index among those.
    position: Option<usize>,
    /// What follows each one's URL.
    page_query: String,
}

impl Neighbours {
    /// A file that is served alone has none, nor has one whose folder can't be listed.
    pub(super) fn of(Visit { site, place, query, .. }: &Visit) -> Self {
        let own = Item::new(Listed { name: place.name().into(), is_folder: false });
        // Episodes and tracks follow each other by name, however the folder was sorted to find one.
        let order = match own.kind {
            Some(Kind::Video | Kind::Sound) => Order::default(),
            _ => query.folder.order,
        };
        let mut items = site
            .in_folder(place, place.parent(), |source, folder| sorted(source, folder, order))
            .unwrap_or_default();
        items.retain(|item| item.kind == own.kind && item.has_preview() == own.has_preview());
        let position = items.iter().position(|item| item.name == own.name);
        Self { items, position, page_query: query.folder.for_file() }
    }

    /// The 2 and the 5 of "2 of 5". `None` if it has no neighbours.
    pub(super) fn number_and_count(&self) -> Option<(usize, usize)> {
        if self.items.len() < 2 {
            return None;
        }
        Some((self.position? + 1, self.items.len()))
    }

    pub(super) fn previous(&self) -> Option<Link> {
        self.link(self.position?.checked_sub(1)?)
    }

    pub(super) fn next(&self) -> Option<Link> {
        self.link(self.position? + 1)
    }

    /// The nearby tracks of an album, each with whether it is the one that is playing.
    pub(super) fn tracks(&self) -> Vec<(Link, bool)> {
        let Some(position) = self.position else { return Vec::new() };
        let nearby = position.saturating_sub(NEARBY_TRACKS)..=position + NEARBY_TRACKS;
        nearby.filter_map(|index| Some((self.link(index)?, index == position))).collect()
    }

    fn link(&self, index: usize) -> Option<Link> {
        let item = self.items.get(index)?;
        Some(Link { url: encode(&item.name) + &self.page_query, name: Name::new(&item.name) })
    }
}
