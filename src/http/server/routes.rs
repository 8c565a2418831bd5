//! What each URL gives.
//!
//! | under the token | is |
//! |---|---|
//! | `a/film.mp4` | the file |
//! | `a/film.mp4?view` | its page |
//! | `a/film.mp4?subtitles=film.srt` | one of its subtitles, as WebVTT |
//! | `a/` | the folder's page |
//! | `a/playlist.m3u` | the media in and below the folder, unless a file has that name |

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use super::failure::Failure;
use super::media::{self, Kind};
use super::names::{encode_path, printable};
use super::pages::{self, PLAYLIST, Visit};
use super::plaintext::Plaintext;
use super::{text, webvtt};

/// Far more than any film's words. ASS files of a few MiB have fonts in them.
const MAX_SUBTITLES: u64 = 16 << 20;

pub(super) enum Resource {
    File(Plaintext),
    Page(String),
    Playlist(String),
    Subtitles(String),
    /// A folder, which was asked for without its slash.
    Folder,
}

/// Answers a client that knows the server as `host`. This may block.
pub(super) fn resolve(visit: &Visit, host: &str) -> io::Result<Resource> {
    let Visit { site, place, query, .. } = visit;
    if place.is_folder {
        return pages::folder(visit).map(Resource::Page);
    }
    let Some(folder) = place.path.parent() else { return Ok(Resource::Folder) };
    if let Some(name) = &query.subtitles {
        return subtitles(visit, name).map(Resource::Subtitles);
    }
    // An archive is a file to a program, and a folder to a person.
    if query.wants_page && media::kind(&place.path) == Kind::Other && site.can_list(place) {
        return Ok(Resource::Folder);
    }
    let is_playlist = site.is_tree(place) && place.path.ends_with(PLAYLIST);
    match site.open(place, |open| (open.is_current)()) {
        Ok(file) if query.wants_page => pages::file(visit, &file).map(Resource::Page),
        Ok(file) => Ok(Resource::File(file)),
        Err(error) if error.kind() == io::ErrorKind::IsADirectory && site.is_tree(place) => {
            Ok(Resource::Folder)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound && is_playlist => {
            let media = site.collection(place)?.tree().media(folder)?;
            let top = format!("http://{host}{}", site.top(place, place.version.as_deref()));
            Ok(Resource::Playlist(playlist(&media, &top)))
        }
        Err(error) => Err(error),
    }
}

/// A browser hands a playlist to a player as a file, where a relative URL would lead nowhere. So
/// each starts with `top`, the URL of the tree.
fn playlist(media: &[impl AsRef<Path>], top: &str) -> String {
    let item = |path: &Path| {
        let title = printable(path.file_stem().unwrap_or_default());
        format!("#EXTINF:-1,{title}\n{top}{}\n", encode_path(path))
    };
    let items: String = media.iter().map(|path| item(path.as_ref())).collect();
    format!("#EXTM3U\n{items}")
}

fn subtitles(Visit { site, place, .. }: &Visit, name: &OsStr) -> io::Result<String> {
    let refusal = |cause: &str| io::Error::other(Failure { cause: cause.into(), hint: None });
    let file = site.open_subtitles(place, name)?;
    if file.size > MAX_SUBTITLES {
        return Err(refusal("Subtitles may be at most 16 MiB."));
    }
    let mut bytes = Vec::new();
    file.read_range(&mut bytes, 0..file.size)?;
    let converted = text::decode(&bytes).as_deref().and_then(webvtt::convert);
    converted.ok_or_else(|| refusal("It has no SRT, ASS or WebVTT subtitles."))
}
