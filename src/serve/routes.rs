//! What a request gets.
//!
//! | under the token | is |
//! |---|---|
//! | `a/film.mp4` | the file |
//! | `a/film.mp4?view` | its page |
//! | `a/film.mp4?subtitles=film.srt` | one of its subtitles, as WebVTT |
//! | `a/film.mp4?download=0` | the file, but cut off at damage that its page hasn't told of |
//! | `a/film.mp4?outcome` | how that download has ended |
//! | `a/` | the folder's page |
//! | `a/playlist.m3u` | the media in and below the folder, unless a file has that name |

use std::ffi::OsStr;
use std::sync::Arc;

use super::media::{self, Kind};
use super::pages::{self, PLAYLIST, Visit};
use super::source::{OpenFile, Source};
use super::urls::encode_path;
use super::{text, webvtt};
use crate::Error;
use crate::name::printable;

/// Far more than any film's words. ASS files of a few MiB have fonts in them.
const MAX_SUBTITLES: u64 = 16 << 20;

pub(super) enum Resource {
    File(Arc<OpenFile>),
    Page(String),
    Playlist(String),
    Subtitles(String),
    /// Why a download failed, which is empty if it didn't. `None` if it has yet to end.
    Outcome(Option<String>),
    /// A folder, which was asked for without its slash.
    FolderWithoutSlash,
}

/// Answers a client that knows the server as `origin`. This may block.
pub(super) fn resolve(visit: &Visit, origin: &str) -> Result<Resource, Error> {
    let Visit { site, place, query, .. } = visit;
    if place.is_folder {
        return pages::folder(visit).map(Resource::Page);
    }
    if place.path.as_os_str().is_empty() {
        return Ok(Resource::FolderWithoutSlash);
    }
    if query.wants_outcome {
        return Ok(Resource::Outcome(site.downloads.take_outcome(place)));
    }
    if let Some(name) = &query.subtitles {
        return subtitles(visit, name).map(Resource::Subtitles);
    }
    // An archive's own URL gives the tar, but its page is that of the folder that it holds.
    if query.wants_page
        && media::kind(&place.path) == Kind::Other
        && site.in_folder(place, &place.path, Source::list).is_ok()
    {
        return Ok(Resource::FolderWithoutSlash);
    }
    match site.open(place) {
        Ok(file) if query.wants_page => pages::file(visit, &file).map(Resource::Page),
        Ok(file) => Ok(Resource::File(file)),
        Err(Error::IsFolder) => Ok(Resource::FolderWithoutSlash),
        Err(Error::NotFound) if place.name() == PLAYLIST => {
            playlist(visit, origin).map(Resource::Playlist)
        }
        Err(failure) => Err(failure),
    }
}

/// A browser hands a playlist to a player as a file, where a relative URL would lead nowhere. So
/// each URL in it is absolute.
fn playlist(Visit { site, place, .. }: &Visit, origin: &str) -> Result<String, Error> {
    let folder = place.parent();
    let top = site.top_url(place, place.version);
    let mut playlist = String::from("#EXTM3U\n");
    for path in site.in_folder(place, folder, Source::media)? {
        let title = printable(path.file_stem().unwrap_or_default());
        let path = encode_path(&folder.join(path));
        playlist += &format!("#EXTINF:-1,{title}\n{origin}{top}{path}\n");
    }
    Ok(playlist)
}

fn subtitles(Visit { site, place, .. }: &Visit, name: &OsStr) -> Result<String, Error> {
    let file = site.open_subtitles(place, name)?;
    if file.size() > MAX_SUBTITLES {
        return Err(Error::Refused("Subtitles may be at most 16 MiB."));
    }
    let mut bytes = Vec::new();
    file.read_range(&mut bytes, 0..file.size())?;
    let converted = text::decode(&bytes).as_deref().and_then(webvtt::convert);
    converted.ok_or(Error::Refused("It has no SRT, ASS or WebVTT subtitles."))
}
