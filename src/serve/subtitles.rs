//! Which subtitles go with which video, by their names.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::media::{self, Kind};
use super::names::sort_naturally;
use super::source::Listed;
use crate::name::caseless;
use crate::tree::{SUFFIX, plain_name};

const EXTENSIONS: [&str; 4] = ["srt", "ass", "ssa", "vtt"];

pub(crate) fn is_subtitle(name: &OsStr) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The subtitles among some names, by the stem of the file that they belong to.
pub(crate) struct Subtitles(HashMap<String, Vec<OsString>>);

impl Subtitles {
    /// A subtitle belongs to the longest stem of a video or of sound that its name starts with. So
    /// `e2.5.en.srt` goes with `e2.5.mp4`, and not with `e2.mp4` as well. A file of another kind may
    /// still be given to a player, so it has subtitles too, but takes them from no other.
    pub(crate) fn among(names: impl Iterator<Item = OsString>) -> Self {
        let mut subtitles = Vec::new();
        let mut by_stem = HashMap::new();
        let mut playable_stems = HashSet::new();
        for name in names {
            if is_subtitle(&name) {
                subtitles.push(name);
                continue;
            }
            if matches!(media::kind(name.as_ref()), Kind::Video | Kind::Sound) {
                playable_stems.insert(stem(&name));
            }
            by_stem.insert(stem(&name), Vec::new());
        }
        sort_naturally(&mut subtitles, |name| name.as_ref());
        for subtitle in subtitles {
            for (stem, _) in splits(&subtitle.to_string_lossy()) {
                if let Some(own) = by_stem.get_mut(&stem) {
                    own.push(subtitle.clone());
                }
                if playable_stems.contains(&stem) {
                    break;
                }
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

/// A server's folder can't be listed, so for a video at `NAME.mp4.xtk` this guesses `NAME.srt.xtk`.
/// The query stays, since a signature in it may be good for the whole folder.
pub(crate) fn subtitles_url(video_url: &str) -> Option<String> {
    let (path, query) = video_url.split_at(video_url.find(['?', '#']).unwrap_or(video_url.len()));
    let (folder, stored) = path.rsplit_once('/')?;
    let video = Path::new(plain_name(stored.as_ref())?);
    if media::kind(video) != Kind::Video || folder.ends_with('/') {
        return None;
    }
    Some(format!("{folder}/{}.srt{SUFFIX}{query}", video.file_stem()?.to_str()?))
}

/// What tells a video's subtitles apart: `en.srt` for `film.en.srt`, beside `film.mp4`.
pub(crate) fn subtitle_label(video: &OsStr, subtitle: &OsStr) -> String {
    let name = subtitle.to_string_lossy();
    let own = splits(&name).find(|(start, _)| *start == stem(video));
    own.map_or(&*name, |(_, rest)| rest).into()
}

fn stem(name: &OsStr) -> String {
    caseless(Path::new(name).file_stem().unwrap_or_default())
}

/// Each stem that a subtitle's name starts with, longest first, and what follows its separator.
fn splits(name: &str) -> impl Iterator<Item = (String, &str)> {
    let separators = name.rmatch_indices(['.', '_', '-', ' ']);
    separators.map(|(at, _)| (caseless(name[..at].as_ref()), &name[at + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subtitle_goes_with_the_video_whose_name_it_starts_with() {
        let folder = "k.mp4 k.en.srt k.en.txt f.mkv f_en.srt F-fr.ASS fog.srt f_2.mkv f_2.srt \
                      caf\u{e9}.mp4 cafe\u{301}.de.vtt odd.xyz odd.srt";
        let subtitles = Subtitles::among(folder.split(' ').map(OsString::from));
        for (video, expected) in [
            ("k.mp4", "en.srt"),
            ("f.mkv", "fr.ASS en.srt"),
            ("f_2.mkv", "srt"),
            ("caf\u{e9}.mp4", "de.vtt"),
            ("odd.xyz", "srt"),
        ] {
            let video = OsStr::new(video);
            let own = subtitles.of(video).iter();
            let labels: Vec<_> = own.map(|name| subtitle_label(video, name)).collect();
            assert_eq!(labels.join(" "), expected);
        }
    }
}
