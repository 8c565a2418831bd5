//! From the arguments to what is played, in order.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::cli::input::Location;
use crate::cli::report::{Console, Name, Problem};
use crate::cli::trees::{AsArchive, OpenTree, Shape, TreeOpener};
use crate::entries::composed;
use crate::http::{Subtitles, Tree, is_subtitle, sort_naturally};

/// A file for the server.
pub struct Media {
    /// Where its plaintext would be, if all were decrypted and unpacked in place.
    pub path: PathBuf,
    pub tree: OpenTree,
    /// Its path in that tree.
    pub file: PathBuf,
}

impl Media {
    fn in_tree(tree: &OpenTree, top: &Path, file: PathBuf) -> Self {
        Self { path: top.join(&file), tree: tree.clone(), file }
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
    opener: &'a Arc<TreeOpener>,
    members: &'a [OsString],
    tracks: Vec<Track>,
    /// The subtitles that the command line names, as `*.xtk` does.
    named_subtitles: Vec<Media>,
    /// The subtitles in each folder that has been looked in.
    beside: HashMap<PathBuf, Subtitles>,
}

impl<'a> Gatherer<'a> {
    pub fn new(opener: &'a Arc<TreeOpener>, members: &'a [OsString]) -> Self {
        Self {
            opener,
            members,
            tracks: Vec::new(),
            named_subtitles: Vec::new(),
            beside: HashMap::new(),
        }
    }

    pub fn add(&mut self, location: &Location) -> Result<(), Problem> {
        let top = location.path().map_or_else(|| location.json_name().into(), Path::to_owned);
        let tree = self.opener.tree(location, AsArchive::IfItHoldsOne)?;
        let has_members = tree.shape == Shape::Archive || tree.tree.version().is_some();
        if !has_members && !self.members.is_empty() {
            let cause = "not an archive, so --member doesn't apply to it";
            return Err(Problem::failed(&location.name(), cause));
        } else if tree.shape == Shape::File {
            let file = PathBuf::from(tree.title());
            self.add_file(Media { path: top.with_file_name(&file), tree, file });
            return Ok(());
        }
        let all = [OsString::new()];
        let names = if self.members.is_empty() { &all } else { self.members };
        let files = names.iter().map(|name| select(&tree, name.as_ref()));
        let files = files.collect::<Result<Vec<_>, _>>()?.concat();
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

    fn add_file(&mut self, media: Media) {
        if is_subtitle(media.name()) {
            return self.named_subtitles.push(media);
        }
        let subtitles = media.tree.containing_folder().map(|folder| {
            let top = media.path.parent().unwrap_or(Path::new(""));
            self.subtitles_beside(&folder, top, media.name().as_ref())
        });
        self.tracks.push(Track { media, subtitles: subtitles.unwrap_or_default() });
    }

    fn subtitles_beside(&mut self, tree: &OpenTree, top: &Path, video: &Path) -> Vec<Media> {
        let folder = video.parent().unwrap_or(Path::new(""));
        let subtitles = self.beside.entry(top.join(folder)).or_insert_with(|| {
            let files = tree.list(folder).into_iter().flatten().filter(|entry| !entry.is_folder);
            Subtitles::among(files.map(|entry| entry.name))
        });
        let own = subtitles.of(video.file_name().unwrap_or_default());
        own.iter().map(|name| Media::in_tree(tree, top, folder.join(name))).collect()
    }
}

/// The files that a name on the command line means: itself, or the media in it.
fn select(tree: &OpenTree, name: &Path) -> Result<Vec<PathBuf>, Problem> {
    let missing = || {
        let whole = tree.location.name();
        Problem::failed(&whole, format_args!("has no file or folder {}", Name::new(name)))
            .hint(format_args!("`xtink list {}` shows its members", whole.for_shell()))
    };
    let (mut path, mut is_folder) = (PathBuf::new(), true);
    for step in name.components().filter(|it| !matches!(it, Component::RootDir | Component::CurDir))
    {
        // The tree may spell its accents otherwise.
        let (step, spelling) = (step.as_os_str(), |name: &OsStr| composed(name.as_encoded_bytes()));
        let entries = tree.list(&path).map_err(|_| missing())?.into_iter();
        let alike = entries.filter(|entry| spelling(&entry.name) == spelling(step));
        let entry = alike.max_by_key(|entry| entry.name == step).ok_or_else(missing)?;
        (path, is_folder) = (path.join(entry.name), entry.is_folder);
    }
    if is_folder { tree.media(&path).map_err(|_| missing()) } else { Ok(vec![path]) }
}
