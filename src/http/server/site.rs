//! What each path leads to, and which files are open or damaged.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use subtle::ConstantTimeEq;

use super::failure::Failure;
use super::names::{decode_path, encode};
use super::plaintext::Plaintext;
use super::subtitles::Subtitles;
use super::token::Token;
use super::tree::{Collection, Tree, Version};
use crate::Result;
use crate::sync::lock;

/// With a socket for each connection and a file for each thread, this stays under 256 descriptors,
/// which is the lowest limit in common use.
const MAX_OPEN_FILES: usize = 32;
const MAX_DAMAGED_FILES: usize = 1000;

/// Something that has been given a URL.
pub(super) enum Content {
    File {
        open: Box<dyn Fn() -> io::Result<Plaintext> + Send + Sync>,
        /// Where to look for its subtitles.
        folder: Option<Box<dyn Tree>>,
    },
    Tree(Arc<dyn Collection>),
}

struct Mount {
    /// The first step of the URL's path.
    secret: String,
    /// The second step for a file, and the title for a tree.
    name: OsString,
    content: Content,
}

/// A file or a folder under one of the mounts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Place {
    mount: usize,
    /// What follows an `@` after the token. Putting it there keeps every relative link within one
    /// version of a vault, and takes no name that a file could have.
    pub version: Option<String>,
    pub path: PathBuf,
    /// Whether its URL ends in a slash.
    pub is_folder: bool,
}

impl Place {
    pub(super) fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    /// The folder that it is in.
    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A file in this folder.
    pub(super) fn file(&self, name: &OsStr) -> Self {
        let (version, path) = (self.version.clone(), self.path.join(name));
        Self { mount: self.mount, version, path, is_folder: false }
    }
}

/// A file's plaintext, if it has been opened. Its lock makes a crowd of requests open it once.
type Slot = Arc<Mutex<Option<Plaintext>>>;

#[derive(Default)]
pub(super) struct Site {
    /// The token for every mount, if they aren't each to have their own.
    pub token: Option<Token>,
    /// Decides whether to answer a connection, given the client's address and the server's.
    pub admits: Option<Box<dyn Fn(SocketAddr, SocketAddr) -> bool + Send + Sync>>,
    mounts: Vec<Mount>,
    /// The URLs' paths that have been given out, and the secrets in them.
    taken: HashSet<String>,
    /// The one that was used longest ago comes first.
    open: Mutex<Vec<(Place, Slot)>>,
    /// The files in which damage has been met, and at what offset.
    damaged: Mutex<HashMap<Place, u64>>,
}

impl Site {
    /// Returns the path of the new URL, without the slash that it starts with.
    pub(super) fn mount(&mut self, name: &OsStr, content: Content) -> Result<String> {
        let token = self.token.clone().map_or_else(Token::generate, Ok)?;
        let name =
            if name.is_empty() || name == "." || name == ".." { "file".as_ref() } else { name };
        let last =
            if matches!(content, Content::File { .. }) { encode(name) } else { String::new() };
        // Under a shared token, files can share a folder, but a tree needs one to itself.
        let is_free = |secret: &String| {
            let rival = if last.is_empty() { secret.clone() } else { format!("{secret}/") };
            !self.taken.contains(&rival) && !self.taken.contains(&format!("{secret}/{last}"))
        };
        let mut secrets = (1..).map(|number| token.numbered(number).as_str().into());
        let secret = secrets.find(is_free).expect("the numbers don't run out");

        let path = format!("{secret}/{last}");
        self.taken.extend([secret.clone(), path.clone()]);
        self.mounts.push(Mount { secret, name: name.into(), content });
        Ok(path)
    }

    /// The place that a URL's path names, if its token is right. This doesn't block.
    pub(super) fn locate(&self, path: &str) -> Option<Place> {
        let (first, rest) = path.strip_prefix('/')?.split_once('/').unwrap_or((&path[1..], ""));
        let (secret, version) = first.split_once('@').map_or((first, None), |(a, b)| (a, Some(b)));
        let is_plain = |id: &str| id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        if !version.is_none_or(is_plain) {
            return None;
        }
        let name: Vec<u8> = percent_decode_str(rest).collect();
        self.mounts.iter().enumerate().find_map(|(index, mount)| {
            if !bool::from(mount.secret.as_bytes().ct_eq(secret.as_bytes())) {
                return None;
            }
            let (path, is_folder) = match mount.content {
                Content::Tree(_) => (decode_path(rest)?, path.ends_with('/')),
                Content::File { .. }
                    if version.is_none() && mount.name.as_encoded_bytes() == name =>
                {
                    (PathBuf::from(&mount.name), false)
                }
                Content::File { .. } => return None,
            };
            Some(Place { mount: index, version: version.map(Into::into), path, is_folder })
        })
    }

    /// The path of the URL for the top of a place's tree, in one of its versions or else as it is now.
    pub(super) fn top(&self, place: &Place, version: Option<&str>) -> String {
        let secret = &self.mounts[place.mount].secret;
        version.map_or_else(|| format!("/{secret}/"), |id| format!("/{secret}@{id}/"))
    }

    /// The title of a place's tree. A file that was added alone has none.
    pub(super) fn title(&self, place: &Place) -> Option<&OsStr> {
        let Mount { name, content, .. } = &self.mounts[place.mount];
        matches!(content, Content::Tree(_)).then_some(name)
    }

    pub(super) fn is_tree(&self, place: &Place) -> bool {
        self.title(place).is_some()
    }

    /// The tree that a place is in, at the place's version.
    pub(super) fn collection(&self, place: &Place) -> io::Result<Arc<dyn Collection>> {
        match (&self.mounts[place.mount].content, &place.version) {
            (Content::Tree(collection), None) => Ok(Arc::clone(collection)),
            (Content::Tree(collection), Some(id)) => collection.at(id),
            (Content::File { .. }, _) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    pub(super) fn versions(&self, place: &Place) -> Vec<Version> {
        match &self.mounts[place.mount].content {
            Content::Tree(collection) => collection.versions(),
            Content::File { .. } => Vec::new(),
        }
    }

    pub(super) fn can_list(&self, place: &Place) -> bool {
        self.collection(place).is_ok_and(|collection| collection.tree().list(&place.path).is_ok())
    }

    /// The names of a video's subtitles. A folder that can't be listed just has none.
    pub(super) fn subtitles(&self, video: &Place) -> Vec<OsString> {
        let entries = self.in_folder_of(video, |tree, folder| tree.list(folder));
        let files = entries.into_iter().flatten().filter(|entry| !entry.is_folder);
        Subtitles::among(files.map(|entry| entry.name)).of(video.name()).to_vec()
    }

    pub(super) fn open_subtitles(&self, video: &Place, name: &OsStr) -> io::Result<Plaintext> {
        if !self.subtitles(video).iter().any(|own| own == name) {
            return Err(io::ErrorKind::NotFound.into());
        }
        self.in_folder_of(video, |tree, folder| tree.open(&folder.join(name)))
    }

    fn in_folder_of<T>(
        &self,
        file: &Place,
        look: impl FnOnce(&dyn Tree, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        match &self.mounts[file.mount].content {
            Content::File { folder: Some(tree), .. } => look(&**tree, Path::new("")),
            _ => look(self.collection(file)?.tree(), file.folder()),
        }
    }

    /// The file at a place. It is opened, unless it is open already and passes `is_usable`.
    pub(super) fn open(
        &self,
        place: &Place,
        is_usable: impl Fn(&Plaintext) -> bool,
    ) -> io::Result<Plaintext> {
        let slot = self.slot(place);
        let mut slot = lock(&slot);
        let opened = match (slot.take().filter(is_usable), &self.mounts[place.mount].content) {
            (Some(plaintext), _) => Ok(plaintext),
            (None, Content::File { open, .. }) => open(),
            (None, Content::Tree(_)) => self.collection(place)?.tree().open(&place.path),
        };
        let plaintext = opened.inspect_err(|error| self.note_error(place, 0, error))?;
        if !(plaintext.warnings)().is_empty() {
            self.note_damage(place, 0);
        }
        Ok(slot.insert(plaintext).clone())
    }

    /// [`Plaintext::read`], which also notes damage for the pages.
    pub(super) fn read(
        &self,
        place: &Place,
        file: &Plaintext,
        bytes: Vec<u8>,
        offset: u64,
    ) -> io::Result<Vec<u8>> {
        file.read(bytes, offset).inspect_err(|error| self.note_error(place, offset, error))
    }

    pub(super) fn note_error(&self, place: &Place, offset: u64, error: &io::Error) {
        if error.kind() == io::ErrorKind::InvalidData {
            self.note_damage(place, offset);
        }
    }

    fn note_damage(&self, place: &Place, offset: u64) {
        let mut damaged = lock(&self.damaged);
        if damaged.len() < MAX_DAMAGED_FILES {
            damaged.entry(place.clone()).or_insert(offset);
        }
    }

    /// What is wrong with a file in which damage has been met. That spot is read again, since the
    /// file may have been repaired or replaced.
    pub(super) fn damage(&self, place: &Place) -> Vec<String> {
        let Some(offset) = lock(&self.damaged).get(place).copied() else { return Vec::new() };
        let checked = self.open(place, |open| (open.is_current)()).and_then(|file| {
            if offset < file.size {
                file.read(vec![0], offset)?;
            }
            Ok((file.warnings)())
        });
        let causes = checked.unwrap_or_else(|error| {
            let Failure { cause, hint } = Failure::of(&error);
            [cause].into_iter().chain(hint).collect()
        });
        if causes.is_empty() {
            lock(&self.damaged).remove(place);
        }
        causes
    }

    fn slot(&self, place: &Place) -> Slot {
        let mut open = lock(&self.open);
        let (place, slot) = match open.iter().rposition(|(known, _)| known == place) {
            Some(index) => open.remove(index),
            None => (place.clone(), Slot::default()),
        };
        if open.len() == MAX_OPEN_FILES {
            open.remove(0);
        }
        open.push((place, Arc::clone(&slot)));
        slot
    }
}
