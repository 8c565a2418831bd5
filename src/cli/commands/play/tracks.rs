//! From the arguments to what is played, in order.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::subtitles::{Subtitles, is_subtitle};
use crate::cli::commands::serve::{Folder, Members, Open, Supplier, served_name};
use crate::cli::input::Location;
use crate::cli::report::{Console, Name, Problem};
use crate::http::{Tree, sort_naturally};

/// A file for the server.
pub struct Media {
    /// Where its plaintext would be, if all were decrypted and unpacked in place.
    pub path: PathBuf,
    pub open: Open,
}

impl Media {
    fn in_tree(tree: &Arc<dyn Tree>, top: &Path, file: PathBuf) -> Self {
        let tree = Arc::clone(tree);
        Self { path: top.join(&file), open: Box::new(move || tree.open(&file)) }
    }

    fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }
}

pub struct Track {
    pub media: Media,
    pub subtitles: Vec<Media>,
}

pub struct Gatherer<'a> {
    supplier: &'static Supplier,
    members: &'a [OsString],
    tracks: Vec<Track>,
    /// The subtitles that the command line names, as `*.xtk` does.
    named_subtitles: Vec<Media>,
    /// The subtitles in each folder that has been looked in.
    beside: HashMap<PathBuf, Subtitles>,
}

impl<'a> Gatherer<'a> {
    pub fn new(supplier: &'static Supplier, members: &'a [OsString]) -> Self {
        Self {
            supplier,
            members,
            tracks: Vec::new(),
            named_subtitles: Vec::new(),
            beside: HashMap::new(),
        }
    }

    pub fn add(&mut self, location: &Location) -> Result<(), Problem> {
        let top = location.path().map_or_else(|| location.json_name().into(), Path::to_owned);
        let file = (!location.is_folder()).then(|| self.supplier.open(location)).transpose()?;
        let (tree, files): (Arc<dyn Tree>, _) = match file {
            Some(file) if Members::is_archive(&file) => {
                let archive = Members::new(file)?;
                let all = [OsString::new()];
                let names = if self.members.is_empty() { &all } else { self.members };
                let files = names.iter().map(|name| archive.select(name.as_ref()));
                let files = files.collect::<Result<Vec<_>, _>>()?.concat();
                (Arc::new(archive), files)
            }
            _ if !self.members.is_empty() => {
                let cause = "not an archive, so --member doesn't apply to it";
                return Err(Problem::failed(&location.name(), cause));
            }
            Some(file) => {
                let path = top.with_file_name(served_name(location));
                self.add_file(Media { path, open: file.set_aside()? }, location);
                return Ok(());
            }
            None => {
                let folder = Folder::unlocked(location, self.supplier)?;
                let files = folder.media(Path::new(""));
                (Arc::new(folder), files.map_err(|e| Problem::io(&location.name(), "read", e))?)
            }
        };
        if files.is_empty() {
            let problem = Problem::failed(&location.name(), "has no video, sound or pictures");
            return Err(problem.hint("they are known by their names, such as film.mp4.xtk"));
        }
        for file in files {
            let subtitles = self.subtitles_beside(&tree, &top, &file);
            self.tracks.push(Track { media: Media::in_tree(&tree, &top, file), subtitles });
        }
        Ok(())
    }

    /// Puts the tracks in order, and finds a video for each named subtitle that isn't beside one.
    pub fn finish(self, console: &Console) -> Vec<Track> {
        let Self { mut tracks, mut named_subtitles, .. } = self;
        if tracks.is_empty() {
            tracks.extend(
                named_subtitles.drain(..).map(|media| Track { media, subtitles: Vec::new() }),
            );
        }
        sort_naturally(&mut tracks, |track| &track.media.path);

        let found: HashSet<_> =
            tracks.iter().flat_map(|track| &track.subtitles).map(|m| &m.path).collect();
        named_subtitles.retain(|subtitle| !found.contains(&subtitle.path));
        let names = tracks.iter().map(|track| &track.media).chain(&named_subtitles);
        let owners = Subtitles::among(names.map(|media| media.name().to_owned()));
        let is_alone = tracks.len() == 1;
        for subtitle in named_subtitles {
            let owns = |track: &&mut Track| {
                is_alone || owners.of(track.media.name()).iter().any(|own| own == subtitle.name())
            };
            match tracks.iter_mut().find(owns) {
                Some(track) => track.subtitles.push(subtitle),
                None => console.notice(format_args!(
                    "{}: is left out, since no video has its name",
                    Name::new(subtitle.name())
                )),
            }
        }
        tracks
    }

    fn add_file(&mut self, media: Media, location: &Location) {
        if is_subtitle(media.name()) {
            return self.named_subtitles.push(media);
        }
        // A folder that can't be listed just has no subtitles.
        let parent =
            location.path().filter(|_| location.descriptor().is_none()).and_then(Path::parent);
        let subtitles = parent.and_then(|parent| {
            let folder: Arc<dyn Tree> = Arc::new(Folder::new(parent, self.supplier).ok()?);
            Some(self.subtitles_beside(&folder, parent, media.name().as_ref()))
        });
        self.tracks.push(Track { media, subtitles: subtitles.unwrap_or_default() });
    }

    fn subtitles_beside(&mut self, tree: &Arc<dyn Tree>, top: &Path, video: &Path) -> Vec<Media> {
        let folder = video.parent().unwrap_or(Path::new(""));
        let subtitles = self.beside.entry(top.join(folder)).or_insert_with(|| {
            let files = tree.list(folder).into_iter().flatten().filter(|entry| !entry.is_folder);
            Subtitles::among(files.map(|entry| entry.name))
        });
        let own = subtitles.of(video.file_name().unwrap_or_default());
        own.iter().map(|name| Media::in_tree(tree, top, folder.join(name))).collect()
    }
}
