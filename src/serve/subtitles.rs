//! Which subtitles go with which video, by their names.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::names::sort_naturally;
use super::source::Listed;
use crate::name::caseless;

const EXTENSIONS: [&str; 4] = ["srt", "ass", "ssa", "vtt"];

pub(crate) fn is_subtitle(name: &OsStr) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The subtitles among some names, by the stem of the file that they belong to.
pub(crate) struct Subtitles(HashMap<String, Vec<OsString>>);

impl Subtitles {
    /// A subtitle belongs to the longest stem that its name starts with, so `e2.5.en.srt` goes with
    /// `e2.5.mp4`, and not with `e2.mp4` as well.
    pub(crate) fn among(names: impl Iterator<Item = OsString>) -> Self {
        let (mut subtitles, others): (Vec<_>, Vec<_>) = names.partition(|name| is_subtitle(name));
        let mut by_stem: HashMap<_, _> =
            others.iter().map(|name| (stem(name), Vec::new())).collect();
        sort_naturally(&mut subtitles, |name| name.as_ref());
        for subtitle in subtitles {
            let name = caseless(&subtitle);
            let mut stems = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
            let owner = stems.find(|&stem| by_stem.contains_key(stem));
            if let Some(own) = owner.and_then(|stem| by_stem.get_mut(stem)) {
                own.push(subtitle);
            }
        }
        Self(by_stem)
    }

    /// The subtitles among a folder's files.
    pub(crate) fn in_listing(entries: Vec<Listed>) -> Self {
        let files = entries.into_iter().filter(|entry| !entry.is_folder);
        Self::among(files.map(|file| file.name))
    }

    pub(crate) fn of(&self, video: &OsStr) -> &[OsString] {
        self.0.get(&stem(video)).map_or(&[], Vec::as_slice)
    }
}

fn stem(name: &OsStr) -> String {
    caseless(Path::new(name).file_stem().unwrap_or_default())
}
