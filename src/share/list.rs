//! The list of a share's files, which a browser reads as JSON. `Entry` in sealed.js is its type.
//!
//! Whatever `xtink serve` works out for each request is worked out here once: the order of the
//! names, how each file is shown, and the subtitles of each video.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::name::printable;
use crate::serve::media::{self, Kind};
use crate::serve::{Subtitles, is_subtitle, sort_naturally, subtitle_label, text, webvtt};

/// How much of a text is shown, as in view.js.
const TEXT_LIMIT: usize = 1 << 20;

/// A larger file is not taken for subtitles.
const SUBTITLES_LIMIT: usize = 16 << 20;

#[derive(Default)]
pub(super) struct List {
    items: BTreeMap<PathBuf, Item>,
    /// The WebVTT of every subtitle file, back to back.
    pub subtitles: String,
}

#[derive(Default)]
struct Item {
    is_folder: bool,
    offset: u64,
    size: u64,
    /// How a browser can show it, and its media type or encoding.
    view: Option<(&'static str, &'static str)>,
    /// For a subtitle file, where its WebVTT is in [`List::subtitles`].
    cues: Option<Range<usize>>,
}

impl List {
    /// How much of a file's start [`add_file`](Self::add_file) needs.
    pub(super) fn start_len(path: &Path) -> usize {
        if is_subtitle(name_of(path)) { SUBTITLES_LIMIT } else { TEXT_LIMIT }
    }

    /// `None` if nothing has this path.
    pub(super) fn is_folder(&self, path: &Path) -> Option<bool> {
        self.items.get(path).map(|item| item.is_folder)
    }

    pub(super) fn has_files(&self) -> bool {
        self.items.values().any(|item| !item.is_folder)
    }

    pub(super) fn add_folder(&mut self, path: &Path) {
        self.items.insert(path.into(), Item { is_folder: true, ..Item::default() });
    }

    /// Adds a file whose bytes are at `offset` in the share's plaintext, and begin with `start`.
    pub(super) fn add_file(&mut self, path: &Path, offset: u64, size: u64, start: &[u8]) {
        let view = view_of(path, &start[..start.len().min(TEXT_LIMIT)]);
        let mut item = Item { offset, size, view, ..Item::default() };
        if is_subtitle(name_of(path))
            && start.len() as u64 == size
            && let Some(cues) = text::decode(start).and_then(|text| webvtt::convert(&text))
        {
            item.cues = Some(self.subtitles.len()..self.subtitles.len() + cues.len());
            self.subtitles.push_str(&cues);
        }
        self.items.insert(path.into(), item);
    }

    /// The entries in the order in which they are shown. The first is the top: the one file or
    /// folder that is shared, or else a folder with no name that holds them all.
    pub(super) fn to_json(&self) -> String {
        let mut items: Vec<_> = self.items.iter().map(|(path, item)| (&**path, item)).collect();
        sort_naturally(&mut items, |(path, _)| path);
        items.sort_by_key(|(_, item)| !item.is_folder);

        let tops = items.iter().filter(|(path, _)| path.parent() == Some(Path::new("")));
        let nameless = Item { is_folder: true, ..Item::default() };
        if tops.count() > 1 {
            items.insert(0, (Path::new(""), &nameless));
        }
        let indices: HashMap<_, _> = items.iter().map(|(path, _)| *path).zip(0usize..).collect();

        // A folder's size is that of all the files below it.
        let mut sizes = vec![0; items.len()];
        for (path, item) in &items {
            for index in path.ancestors().filter_map(|above| indices.get(above)) {
                sizes[*index] += item.size;
            }
        }

        let subtitles = self.subtitles_by_folder();
        let mut entries = Vec::new();
        for ((path, item), size) in items.into_iter().zip(sizes) {
            let mut entry = json!({
                "name": printable(name_of(path)),
                "parent": path.parent().and_then(|parent| indices.get(parent)),
                "kind": if item.is_folder { "folder" } else { kind_of(path) },
                "offset": item.offset,
                "size": size,
            });
            if let Some((view, media_type)) = item.view {
                entry["view"] = view.into();
                entry["type"] = media_type.into();
            }
            if entry["view"] == "video" {
                entry["subtitles"] = self.tracks(path, &subtitles[folder_of(path)]);
            }
            entries.push(entry.to_string());
        }
        format!("[{}]", entries.join(",\n"))
    }

    fn subtitles_by_folder(&self) -> HashMap<&Path, Subtitles> {
        let mut names = HashMap::<_, Vec<_>>::new();
        for (path, _) in self.items.iter().filter(|(_, item)| !item.is_folder) {
            names.entry(folder_of(path)).or_default().push(name_of(path).to_owned());
        }
        let paired = |(folder, names): (_, Vec<_>)| (folder, Subtitles::among(names.into_iter()));
        names.into_iter().map(paired).collect()
    }

    fn tracks(&self, video: &Path, subtitles: &Subtitles) -> Value {
        let mut tracks = Vec::new();
        for name in subtitles.of(name_of(video)) {
            let Some(cues) = &self.items[&video.with_file_name(name)].cues else { continue };
            let label = printable(subtitle_label(name_of(video), name).as_ref());
            tracks.push(json!({"label": label, "offset": cues.start, "size": cues.len()}));
        }
        tracks.into()
    }
}

fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn kind_of(path: &Path) -> &'static str {
    match media::kind(path) {
        Kind::Video => "video",
        Kind::Sound => "sound",
        Kind::Picture => "picture",
        Kind::Other => "other",
    }
}

/// Its contents decide whether a file is text, since a name such as `README` can't. HTML is text too.
fn view_of(path: &Path, start: &[u8]) -> Option<(&'static str, &'static str)> {
    let media_type = media::media_type(path);
    if media::kind(path) != Kind::Other && media::suits_browsers(path) {
        return Some((kind_of(path), media_type));
    }
    if media_type == "application/pdf" {
        return Some(("pdf", media_type));
    }
    Some(("text", text::encoding(start)?.name()))
}
