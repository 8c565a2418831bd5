//! From the arguments to what is played, in order.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::cli::commands::serve::{beside, has_members, source};
use crate::cli::input::Location;
use crate::cli::report::{Console, Name, Problem};
use crate::cli::trees::{AsArchive, OpenTree, Shape, TreeOpener};
use crate::entries::composed;
use crate::serve::{Source, Subtitles, is_subtitle, sort_naturally};

/// A file for the server.
pub struct Media {
    /// Where its plaintext would be, if all were decrypted and unpacked in place.
    pub path: PathBuf,
    pub source: Source,
    /// Its path in that source's tree.
    pub file: PathBuf,
}

impl Media {
    fn in_tree(source: &Source, top: &Path, file: PathBuf) -> Self {
        Self { path: top.join(&file), source: source.clone(), file }
    }

    fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }
}

pub struct Track {
    pub media: Media,
    pub subtitles: Vec<Media>,
}

/// Collects the tracks from each argument in turn.
pub struct Gatherer<'a> {
    opener: &'a Arc<TreeOpener>,
    members: &'a [OsString],
    console: &'a Console,
    tracks: Vec<Track>,
    /// The subtitles that the command line names, as `*.xtk` does.
    named_subtitles: Vec<Media>,
    /// The subtitles in each folder that has been looked in.
    beside: HashMap<PathBuf, Subtitles>,
    /// Whether an earlier argument was an archive or a vault. The next may be meant as its member.
    has_seen_members: bool,
}

impl<'a> Gatherer<'a> {
    pub fn new(opener: &'a Arc<TreeOpener>, members: &'a [OsString], console: &'a Console) -> Self {
        Self {
            opener,
            members,
            console,
            tracks: Vec::new(),
            named_subtitles: Vec::new(),
            beside: HashMap::new(),
            has_seen_members: false,
        }
    }

    pub fn add(&mut self, location: &Location) -> Result<(), Problem> {
        let name = location.name();
        let top = location.path().map_or_else(|| location.json_name().into(), Path::to_owned);
        let open = self.opener.tree(location, AsArchive::IfItHoldsOne).map_err(|problem| {
            if self.has_seen_members {
                problem.or_hint("to pick a file in an archive or a vault, use --member")
            } else {
                problem
            }
        })?;
        self.has_seen_members |= has_members(&open);
        if !has_members(&open) && !self.members.is_empty() {
            return Err(Problem::failed(&name, "not an archive, so --member doesn't apply to it"));
        }
        if open.shape == Shape::File {
            self.add_file(open, &top);
            return Ok(());
        }
        let list = self.opener.advice.list(&open.location);
        let no_member = |member: &OsStr| {
            Problem::failed(&name, format_args!("has no file or folder {}", Name::new(member)))
                .hint(format_args!("`{list}` shows its members"))
        };
        let source = source(open);
        let mut files = Vec::new();
        if self.members.is_empty() {
            files = select(&source, Path::new("")).ok_or_else(|| no_member("".as_ref()))?;
        }
        for member in self.members {
            files.extend(select(&source, member.as_ref()).ok_or_else(|| no_member(member))?);
        }
        if files.is_empty() {
            let problem = Problem::failed(&name, "has no video, sound or pictures");
            return Err(problem.hint("they are known by their names, such as film.mp4.xtk"));
        }
        for file in files {
            let subtitles = self.subtitles_beside(&source, &top, &file);
            self.tracks.push(Track { media: Media::in_tree(&source, &top, file), subtitles });
        }
        Ok(())
    }

    /// Puts the tracks in order, and finds a video for each named subtitle that isn't beside one.
    pub fn finish(self) -> Vec<Track> {
        let Self { mut tracks, mut named_subtitles, console, .. } = self;
        // With nothing else to play, the subtitles themselves go to the player.
        if tracks.is_empty() {
            for media in named_subtitles.drain(..) {
                tracks.push(Track { media, subtitles: Vec::new() });
            }
        }
        sort_naturally(&mut tracks, |track| &track.media.path);

        let found = tracks.iter().flat_map(|track| &track.subtitles);
        let found: HashSet<_> = found.map(|subtitle| &subtitle.path).collect();
        named_subtitles.retain(|subtitle| !found.contains(&subtitle.path));
        let all = tracks.iter().map(|track| &track.media).chain(&named_subtitles);
        let owners = Subtitles::among(all.map(|media| media.name().to_owned()));
        let is_only_track = tracks.len() == 1;
        for subtitle in named_subtitles {
            let owns =
                |video: &Media| owners.of(video.name()).iter().any(|own| own == subtitle.name());
            match tracks.iter_mut().find(|track| is_only_track || owns(&track.media)) {
                Some(track) => track.subtitles.push(subtitle),
                None => console.notice(format_args!(
                    "{}: is left out, since no video has its name",
                    Name::new(subtitle.name())
                )),
            }
        }
        tracks
    }

    /// Adds the tree of the one encrypted file that is at `stored`.
    fn add_file(&mut self, open: OpenTree, stored: &Path) {
        let file = PathBuf::from(open.title());
        let top = stored.parent().unwrap_or(Path::new(""));
        let media = Media::in_tree(&source(open.clone()), top, file);
        if is_subtitle(media.name()) {
            return self.named_subtitles.push(media);
        }
        let subtitles = match beside(&open, self.console) {
            Some(single) if single.shape == Shape::File => {
                let name = single.title().into();
                vec![Media::in_tree(&source(single), top, name)]
            }
            Some(folder) => self.subtitles_beside(&source(folder), top, &media.file),
            None => Vec::new(),
        };
        self.tracks.push(Track { media, subtitles });
    }

    fn subtitles_beside(&mut self, source: &Source, top: &Path, video: &Path) -> Vec<Media> {
        let folder = video.parent().unwrap_or(Path::new(""));
        let subtitles = self
            .beside
            .entry(top.join(folder))
            .or_insert_with(|| Subtitles::in_listing(source.list(folder).unwrap_or_default()));
        let own = subtitles.of(video.file_name().unwrap_or_default());
        own.iter().map(|name| Media::in_tree(source, top, folder.join(name))).collect()
    }
}

/// The files that a member's name means: itself, or the media in it. `None` if it isn't there.
fn select(source: &Source, member: &Path) -> Option<Vec<PathBuf>> {
    let mut path = PathBuf::new();
    let mut is_folder = true;
    for step in member.components() {
        if matches!(step, Component::RootDir | Component::CurDir) {
            continue;
        }
        // The tree may spell its accents otherwise. An exact match comes first.
        let step = step.as_os_str();
        let wanted = composed(step.as_encoded_bytes());
        let entries = source.list(&path).ok()?.into_iter();
        let alike = entries.filter(|entry| composed(entry.name.as_encoded_bytes()) == wanted);
        let entry = alike.max_by_key(|entry| entry.name == step)?;
        path.push(entry.name);
        is_folder = entry.is_folder;
    }
    if !is_folder {
        return Some(vec![path]);
    }
    let media = source.media(&path).ok()?;
    Some(media.iter().map(|file| path.join(file)).collect())
}
