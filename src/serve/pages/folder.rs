//! A folder's page: a list, or a grid of pictures.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::iter::successors;
use std::path::Path;

use askama::Template;
use jiff::tz::TimeZone;

use super::layout::{Layout, Visit};
use super::listing::{self, Item};
use super::values::{self, Name, Notice};
use crate::Error;
use crate::serve::media::{self, Kind};
use crate::serve::query::{FolderQuery, Order, SortKey, Style};
use crate::serve::source::Source;
use crate::serve::urls::encode;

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
    query: &'a FolderQuery,
    notice: Notice,
    has_playlist: bool,
    is_mirror: bool,
    style: Style,
    /// The URL of this page in the other style, if that is offered.
    switch_url: Option<String>,
    is_long: bool,
    list_len: usize,
    rows: Vec<Row<'a>>,
    /// How many of the rows pass the filter. The others are there, but hidden.
    shown: usize,
}

struct Row<'a> {
    name: Name,
    /// Its name as it is in a URL.
    url: String,
    /// What the row's link has after that.
    suffix: &'a str,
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
    let Visit { site, place, is_browser, .. } = visit;
    let query = &visit.query.folder;
    let mut suffixes = Suffixes { file: String::new(), folder: "/".into() };
    if *is_browser {
        suffixes.file += &query.for_file();
        suffixes.folder += &query.of_child().for_folder();
    }
    site.in_folder(place, &place.path, |source, folder| {
        let mut items = listing::described(source, folder, query.order)?;
        let is_long = items.len() > SHORT_FOLDER;
        let mut page = FolderPage {
            layout: Layout::new(visit),
            query,
            notice: Notice::new("Some of this is damaged", source.warnings.clone()),
            has_playlist: may_have_media(source, folder, &items),
            is_mirror: source.tree.stored_as(folder).is_some(),
            style: Style::List,
            switch_url: None,
            is_long,
            list_len: if is_long { LIST_LEN } else { SHORT_FOLDER },
            rows: Vec::new(),
            shown: 0,
        };
        if *is_browser && items.iter().any(Item::has_preview) {
            page.style = arrange(&mut items, query.style);
            let switched = FolderQuery { style: Some(page.style.other()), ..query.clone() };
            page.switch_url = Some(switched.for_folder());
        }
        page.add_rows(visit, &items, &suffixes);
        Ok(page.to_string())
    })
}

/// What follows a name in the link to it.
struct Suffixes {
    file: String,
    folder: String,
}

impl<'a> FolderPage<'a> {
    fn add_rows(&mut self, visit: &Visit, items: &[Item], suffixes: &'a Suffixes) {
        let zone = TimeZone::system();
        for item in items {
            let is_shown = self.query.shows(&item.name);
            self.rows.push(Row {
                name: Name::new(&item.name),
                url: encode(&item.name),
                suffix: if item.is_folder() { &suffixes.folder } else { &suffixes.file },
                icon: icon(item),
                size: item.size.map(values::size).unwrap_or_default(),
                date: item.modified.map(|time| values::date(time, &zone)).unwrap_or_default(),
                has_preview: self.style == Style::Grid && item.has_preview(),
                is_damaged: !visit.site.damage(&visit.place.file(&item.name)).is_empty(),
                is_shown,
                starts_list: is_shown && self.shown > 0 && self.shown.is_multiple_of(self.list_len),
            });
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

/// The style that was asked for, or else a grid if most of the entries are pictures. A file that only
/// goes with a picture, as `a.CR2` and `a.jpg.json` do with `a.jpg`, isn't counted, and in a grid it
/// is moved to the end.
fn arrange(items: &mut [Item], asked_for: Option<Style>) -> Style {
    let pictures: Vec<_> = items.iter().filter(|item| item.has_preview()).collect();
    let stems = pictures.iter().filter_map(|picture| Path::new(&picture.name).file_stem());
    let stems: HashSet<_> = stems.map(OsStr::to_owned).collect();
    let is_sidecar = |item: &Item| {
        matches!(item.kind, Some(Kind::Picture | Kind::Other))
            && !item.has_preview()
            && stems_of(&item.name).any(|stem| stems.contains(stem))
    };
    let counted = items.iter().filter(|item| !is_sidecar(item)).count();
    let best = if 2 * pictures.len() > counted { Style::Grid } else { Style::List };
    let style = asked_for.unwrap_or(best);
    if style == Style::Grid {
        items.sort_by_cached_key(is_sidecar);
    }
    style
}

/// A name, and what is left as each of its extensions is taken off.
fn stems_of(name: &OsStr) -> impl Iterator<Item = &OsStr> {
    successors(Some(name), |&name| Path::new(name).file_stem().filter(|&stem| stem != name))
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
