//! A folder as a web page, and as a playlist. Names reach either only through an escape.

use std::ffi::OsStr;
use std::fmt::{self, Display, Write};
use std::io;
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::media::{self, Kind};
use super::names::{encode, encode_path, sort_naturally};
use super::tree::{Details, Entry, Tree};

/// The name that every folder has for its playlist, unless a file of its own has taken it.
pub(super) const PLAYLIST: &str = "playlist.m3u";

/// The media in and below `folder`. A browser hands a playlist to a player as a file, where a
/// relative URL would lead nowhere, so each starts with `top`, the URL of the tree.
pub(super) fn playlist(tree: &dyn Tree, folder: &Path, top: &str) -> io::Result<String> {
    let item = |path: &Path| {
        let title: String = printable(path.file_stem().unwrap_or_default()).collect();
        format!("#EXTINF:-1,{title}\n{top}{}\n", encode_path(path))
    };
    let items: String = tree.media(folder)?.iter().map(|path| item(path)).collect();
    Ok(format!("#EXTM3U\n{items}"))
}

/// The page of `folder`, in a tree that is called `title`.
pub(super) fn page(tree: &dyn Tree, folder: &Path, title: &OsStr) -> io::Result<String> {
    let mut entries = tree.list(folder)?;
    sort_naturally(&mut entries, |entry| entry.name.as_ref());
    entries.sort_by_key(|entry| !entry.is_folder);
    let trail = [title].into_iter().chain(folder).collect();
    Ok(Page { tree, folder, trail, entries }.to_string())
}

struct Page<'a> {
    tree: &'a dyn Tree,
    folder: &'a Path,
    /// The names of the folders from the top one down to this.
    trail: Vec<&'a OsStr>,
    entries: Vec<Entry>,
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, above) = self.trail.split_last().expect("the title is always there");
        writeln!(f, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(
            f,
            "<title>{}</title>\n<style>\n{}</style>",
            Html(name),
            include_str!("page.css")
        )?;

        write!(f, "<h1>")?;
        for (depth, name) in above.iter().enumerate() {
            let link = "../".repeat(above.len() - depth);
            write!(f, "<a href=\"{link}\"><bdi>{}</bdi></a> <span>/</span> ", Html(name))?;
        }
        writeln!(f, "<bdi>{}</bdi></h1>", Html(name))?;

        let count = self.entries.len();
        write!(f, "<p>{count} {}", if count == 1 { "item" } else { "items" })?;
        if self.entries.iter().any(|entry| class(entry) != "other") {
            write!(f, " · <a href=\"{PLAYLIST}\">playlist</a>")?;
        }
        writeln!(f, "</p>\n<ul>")?;
        if !above.is_empty() {
            writeln!(f, "<li class=\"up\"><a href=\"../\"><bdi>Up</bdi></a></li>")?;
        }
        let zone = TimeZone::system();
        self.entries.iter().try_for_each(|entry| self.row(f, entry, &zone))?;
        writeln!(f, "</ul>\n</html>")
    }
}

impl Page<'_> {
    fn row(&self, f: &mut fmt::Formatter<'_>, entry: &Entry, zone: &TimeZone) -> fmt::Result {
        let Details { size, modified } = self.tree.details(self.folder, entry);
        let modified = modified.and_then(|time| Timestamp::try_from(time).ok());
        let date = modified.map(|time| zone.to_datetime(time).strftime("%F %R").to_string());
        writeln!(
            f,
            "<li class=\"{}\"><a href=\"{}{}\"><bdi>{}</bdi><small>{}</small><small>{}</small></a></li>",
            class(entry),
            encode(&entry.name),
            if entry.is_folder { "/" } else { "" },
            Html(&entry.name),
            size.map(rounded).unwrap_or_default(),
            date.unwrap_or_default(),
        )
    }
}

/// The class that gives an entry its icon.
fn class(entry: &Entry) -> &'static str {
    match media::kind(entry.name.as_ref()) {
        _ if entry.is_folder => "folder",
        Kind::Playable => "playable",
        Kind::Picture => "picture",
        Kind::Other => "other",
    }
}

fn rounded(bytes: u64) -> String {
    match bytes.checked_ilog2().unwrap_or(0) / 10 {
        0 => format!("{bytes} B"),
        power => {
            let prefix = char::from(b"KMGTPE"[power as usize - 1]);
            format!("{:.1} {prefix}iB", bytes as f64 / (1u64 << (10 * power)) as f64)
        }
    }
}

/// A name's characters, with a mark in place of any that could end a line.
fn printable(name: &OsStr) -> impl Iterator<Item = char> {
    let characters: Vec<_> = name.to_string_lossy().chars().collect();
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    characters.into_iter().map(move |c| if is_unprintable(c) { '\u{fffd}' } else { c })
}

/// A name as the text of an element.
struct Html<'a>(&'a OsStr);

impl Display for Html<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            _ => f.write_char(character),
        })
    }
}
