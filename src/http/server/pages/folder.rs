//! A folder's page: a list, or a grid if most of its files are pictures.

use std::io;
use std::path::Path;

use jiff::tz::TimeZone;

use super::html;
use super::layout::{Page, Visit, notice};
use super::listing::{self, Item};
use crate::http::server::media::{self, Kind};
use crate::http::server::names::{encode, folded, printable};
use crate::http::server::query::{Order, SortKey};
use crate::http::server::tree::Tree;

/// The name that every folder has for its playlist, unless a file of its own has taken it.
pub(in crate::http::server) const PLAYLIST: &str = "playlist.m3u";

/// A folder with no more entries than this is one list, whose rows grow to fit their names.
const SHORT_FOLDER: usize = 500;

/// A longer one is in lists of this many, and a browser lays out only those near the screen. Its rows
/// all have one height, so nothing moves when a list is laid out, and Back returns to the same row.
/// A grid's lists end in full rows too, since any number of columns up to 6 divides this.
const LIST_LEN: usize = 120;

/// How many folders are searched for something to play before the playlist is offered regardless.
const MAX_FOLDERS_SEARCHED: usize = 100;

pub(in crate::http::server) fn folder(visit: &Visit) -> io::Result<String> {
    let Visit { site, place, query, is_browser } = visit;
    let collection = site.collection(place)?;
    let tree = collection.tree();
    let items = listing::sorted(tree, &place.path, query.order, true)?;
    let files = items.iter().filter(|item| item.kind.is_some());
    let is_grid =
        *is_browser && files.clone().filter(|item| has_preview(item)).count() * 2 > files.count();

    let is_long = items.len() > SHORT_FOLDER;
    let list_len = if is_long { LIST_LEN } else { SHORT_FOLDER };

    let (filter, zone) = (folded(&query.filter), TimeZone::system());
    let (mut rows, mut shown) = (String::new(), 0);
    for (index, item) in items.iter().enumerate() {
        let matches = |word| folded(&printable(&item.entry.name)).contains(word);
        let is_shown = filter.split_whitespace().all(matches);
        if is_shown && shown > 0 && shown % list_len == 0 {
            rows += "</ul><ul>\n";
        }
        shown += usize::from(is_shown);
        rows += &Row { visit, item, index, is_shown, is_grid }.render(&zone);
    }

    let main = if items.is_empty() {
        let why = collection.why_empty(&place.path).unwrap_or("This folder is empty.");
        format!("<p class=\"empty\">{}</p>", html::message(why))
    } else {
        format!(
            include_str!("folder.html"),
            filter = html::escape(&query.filter),
            order = query.order.value(),
            sort_buttons = SortKey::ALL.map(|key| sort_button(key, query.order)).concat(),
            layout = if is_grid { "grid" } else { "list" },
            long = if is_long { " long" } else { "" },
            list_len = list_len,
            rows = rows,
            no_match_hidden = if shown == 0 { "" } else { " hidden" },
        )
    };
    let page = Page {
        class: "folder",
        subheading: format!(
            "<span id=\"matches\">{}</span>{} item{}",
            if shown < items.len() { format!("{shown} of ") } else { String::new() },
            items.len(),
            if items.len() == 1 { "" } else { "s" }
        ),
        actions: match may_have_media(tree, &place.path, &items) {
            true => format!("<a class=\"playlist button\" href=\"{PLAYLIST}\">Playlist</a>"),
            false => String::new(),
        },
        notices: notice("Some of this is damaged", &collection.warnings(&place.path)),
        main,
        ..Page::default()
    };
    Ok(page.render(visit))
}

struct Row<'a> {
    visit: &'a Visit,
    item: &'a Item,
    /// Its position in the folder, by which a file's page leads back to it.
    index: usize,
    is_shown: bool,
    is_grid: bool,
}

impl Row<'_> {
    fn render(&self, zone: &TimeZone) -> String {
        let Self { visit, item, index, .. } = *self;
        let (name, url) = (&item.entry.name, encode(&item.entry.name));
        let (link, plain_link) = match item.kind {
            None => (format!("{url}/"), String::new()),
            Some(_) if visit.is_browser => {
                (item.page_link(visit.query.order), format!("<a hidden href=\"{url}\"></a>"))
            }
            Some(_) => (url.clone(), String::new()),
        };
        // The picture has no `src` until the script finds it near the screen, since `loading="lazy"`
        // is ignored when scripts are off. The style sheet then shows it as a background instead.
        let preview = match self.is_grid && has_preview(item) {
            true => format!("<img alt=\"\" style=\"--picture:url({url})\">"),
            false => String::new(),
        };
        let is_damaged = !visit.site.damage(&visit.place.file(name)).is_empty();
        format!(
            include_str!("row.html"),
            index = index,
            icon = icon(item),
            hidden = if self.is_shown { "" } else { " hidden" },
            link = link,
            preview = preview,
            name = html::name(name),
            damage = if is_damaged { "<strong>Damaged</strong>" } else { "" },
            size = item.details.size.map(html::size).unwrap_or_default(),
            date = item.details.modified.map(|time| html::date(time, zone)).unwrap_or_default(),
            plain_link = plain_link,
        )
    }
}

fn has_preview(item: &Item) -> bool {
    item.kind == Some(Kind::Picture) && media::suits_browsers(item.entry.name.as_ref())
}

fn icon(item: &Item) -> &'static str {
    let extension = Path::new(&item.entry.name).extension().unwrap_or_default();
    match item.kind {
        None => "folder",
        Some(Kind::Video) => "video",
        Some(Kind::Sound) => "sound",
        Some(Kind::Picture) => "picture",
        Some(Kind::Other) if extension.eq_ignore_ascii_case("tar") => "archive",
        Some(Kind::Other) => "other",
    }
}

/// The first press gives A, the newest or the largest first, and the second reverses that.
fn sort_button(key: SortKey, current: Order) -> String {
    let is_current = key == current.key;
    let is_descending = if is_current { !current.is_descending } else { key != SortKey::Name };
    let (direction, words) = match (is_current, current.is_descending) {
        (false, _) => ("", ""),
        (true, false) => (" ↑", ", now ascending"),
        (true, true) => (" ↓", ", now descending"),
    };
    format!(
        "<button name=\"sort\" value=\"{}\" aria-current=\"{is_current}\" \
         aria-label=\"Sort by {name}{words}\">{name}{direction}</button>",
        Order { key, is_descending }.value(),
        name = key.name(),
    )
}

fn may_have_media(tree: &dyn Tree, folder: &Path, items: &[Item]) -> bool {
    let mut entries: Vec<_> = items.iter().map(|item| item.entry.clone()).collect();
    let (mut folder, mut unvisited) = (folder.to_owned(), Vec::new());
    for _ in 0..MAX_FOLDERS_SEARCHED {
        for entry in entries {
            if entry.is_folder {
                unvisited.push(folder.join(entry.name));
            } else if media::kind(entry.name.as_ref()) != Kind::Other {
                return true;
            }
        }
        let Some(next) = unvisited.pop() else { return false };
        entries = tree.list(&next).unwrap_or_default();
        folder = next;
    }
    true
}
