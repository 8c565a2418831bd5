//! A folder's page: a list, or a grid if most of its files are pictures.

use std::path::Path;

use askama::Template;
use jiff::tz::TimeZone;

use super::layout::{Layout, Visit};
use super::listing::{self, Item};
use super::values::{self, Name, Notice};
use crate::Error;
use crate::name::{printable, searchable};
use crate::serve::media::{self, Kind};
use crate::serve::source::Source;
use crate::serve::urls::{Order, Query, SortKey, encode};

/// The name that every folder has for its playlist, unless a file of its own has taken it.
pub(in crate::serve) const PLAYLIST: &str = "playlist.m3u";

/// A folder with no more entries than this is one list, whose rows grow to fit their names.
const SHORT_FOLDER: usize = 500;

/// A longer one is in lists of this many, and a browser lays out only those near the screen. Its rows
/// all have one height, so nothing moves when a list is laid out, and Back returns to the same row.
/// A grid's lists end in full rows too, since any number of columns up to 6 divides this.
const LIST_LEN: usize = 120;

/// How many folders are searched for something to play before the playlist is offered regardless.
const MAX_FOLDERS_SEARCHED: usize = 100;

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage<'a> {
    layout: Layout,
    query: &'a Query,
    notice: Notice,
    has_playlist: bool,
    is_mirror: bool,
    is_grid: bool,
    is_long: bool,
    list_len: usize,
    rows: Vec<Row>,
    /// How many of the rows pass the filter. The others are there, but hidden.
    shown: usize,
}

struct Row {
    name: Name,
    /// The relative URL of the folder, or of the file's bytes.
    url: String,
    /// The URL of the file's page, if that is where the row leads.
    page_url: Option<String>,
    icon: &'static str,
    size: String,
    date: String,
    has_preview: bool,
    is_damaged: bool,
    is_shown: bool,
    /// Whether the list before it is full.
    starts_list: bool,
}

struct SortButton {
    /// The order that pressing it gives.
    order: Order,
    is_current: bool,
}

pub(in crate::serve) fn folder(visit: &Visit) -> Result<String, Error> {
    let Visit { site, place, query, is_browser } = visit;
    site.in_folder(place, &place.path, |source, folder| {
        let items = listing::described(source, folder, query.order)?;
        let files = items.iter().filter(|item| !item.is_folder()).count();
        let pictures = items.iter().filter(|item| has_preview(item)).count();
        let is_long = items.len() > SHORT_FOLDER;
        let mut page = FolderPage {
            layout: Layout::new(visit),
            query,
            notice: Notice::new("Some of this is damaged", source.warnings.clone()),
            has_playlist: may_have_media(source, folder, &items),
            is_mirror: source.tree.stored_as(folder).is_some(),
            is_grid: *is_browser && 2 * pictures > files,
            is_long,
            list_len: if is_long { LIST_LEN } else { SHORT_FOLDER },
            rows: Vec::new(),
            shown: 0,
        };
        page.add_rows(visit, &items);
        Ok(page.to_string())
    })
}

impl FolderPage<'_> {
    fn add_rows(&mut self, Visit { site, place, query, is_browser }: &Visit, items: &[Item]) {
        let filter = searchable(&query.filter);
        let zone = TimeZone::system();
        for item in items {
            let has_word = |word| searchable(&printable(&item.name)).contains(word);
            let is_shown = filter.split_whitespace().all(has_word);
            let mut row = Row {
                name: Name::new(&item.name),
                url: encode(&item.name),
                page_url: None,
                icon: icon(item),
                size: item.size.map(values::size).unwrap_or_default(),
                date: item.modified.map(|time| values::date(time, &zone)).unwrap_or_default(),
                has_preview: self.is_grid && has_preview(item),
                is_damaged: !site.damage(&place.file(&item.name)).is_empty(),
                is_shown,
                starts_list: is_shown && self.shown > 0 && self.shown.is_multiple_of(self.list_len),
            };
            if item.is_folder() {
                row.url.push('/');
            } else if *is_browser {
                row.page_url = Some(item.page_url(query.order));
            }
            self.rows.push(row);
            self.shown += usize::from(is_shown);
        }
    }

    /// The first press gives A, the newest or the largest first, and the second reverses that.
    fn sort_buttons(&self) -> [SortButton; 3] {
        let current = self.query.order;
        SortKey::ALL.map(|key| {
            let is_current = key == current.key;
            let is_descending =
                if is_current { !current.is_descending } else { key != SortKey::Name };
            SortButton { order: Order { key, is_descending }, is_current }
        })
    }
}

fn has_preview(item: &Item) -> bool {
    item.kind == Some(Kind::Picture) && media::suits_browsers(item.name.as_ref())
}

fn icon(item: &Item) -> &'static str {
    let extension = Path::new(&item.name).extension().unwrap_or_default();
    match item.kind {
        None => "folder",
        Some(Kind::Video) => "video",
        Some(Kind::Sound) => "sound",
        Some(Kind::Picture) => "picture",
        Some(Kind::Other) if extension.eq_ignore_ascii_case("tar") => "archive",
        Some(Kind::Other) => "other",
    }
}

/// Whether a folder that holds `items` has media in or below it, or is too large to search.
fn may_have_media(source: &Source, folder: &Path, items: &[Item]) -> bool {
    let mut unvisited = Vec::new();
    for item in items {
        match item.kind {
            None => unvisited.push(folder.join(&item.name)),
            Some(Kind::Other) => {}
            Some(_) => return true,
        }
    }
    for _ in 0..MAX_FOLDERS_SEARCHED {
        let Some(folder) = unvisited.pop() else { return false };
        for entry in source.list(&folder).unwrap_or_default() {
            if entry.is_folder {
                unvisited.push(folder.join(entry.name));
            } else if media::kind(entry.name.as_ref()) != Kind::Other {
                return true;
            }
        }
    }
    true
}
