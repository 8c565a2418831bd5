//! What each path leads to, and the files that are open.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use subtle::ConstantTimeEq;

use super::names::{decode_path, encode};
use super::pages::{self, PLAYLIST};
use super::plaintext::Plaintext;
use super::token::Token;
use super::tree::Tree;
use crate::Result;
use crate::sync::lock;

/// With a socket for each connection and a file for each thread, this stays under 256 descriptors,
/// which is the lowest limit in common use.
const MAX_OPEN_FILES: usize = 32;

/// Something that has been given a URL.
pub(super) enum Content {
    File(Box<dyn Fn() -> io::Result<Plaintext> + Send + Sync>),
    Tree(Box<dyn Tree>),
}

struct Mount {
    /// The first step of the URL's path.
    secret: String,
    /// The second step for a file, and the title for a tree.
    name: OsString,
    content: Content,
}

/// A file or a folder under one of the mounts.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Place {
    mount: usize,
    pub path: PathBuf,
    /// Whether its URL ends in a slash.
    is_folder: bool,
}

/// What is at a [`Place`].
pub(super) enum Found {
    File(Plaintext),
    Page(String),
    Playlist(String),
    /// A folder, which was asked for without its slash.
    Folder,
}

/// A file's plaintext, if it has been opened. Its lock makes a crowd of requests open it once.
type Slot = Arc<Mutex<Option<Plaintext>>>;

#[derive(Default)]
pub(super) struct Site {
    /// The token for every mount, if they aren't each to have their own.
    pub token: Option<Token>,
    mounts: Vec<Mount>,
    /// The URLs' paths that have been given out, and the secrets in them.
    taken: HashSet<String>,
    /// The one that was used longest ago comes first.
    open: Mutex<Vec<(Place, Slot)>>,
}

impl Site {
    /// Returns the path of the new URL, without the slash that it starts with.
    pub(super) fn mount(&mut self, name: &OsStr, content: Content) -> Result<String> {
        let token = self.token.clone().map_or_else(Token::generate, Ok)?;
        let name =
            if name.is_empty() || name == "." || name == ".." { "file".as_ref() } else { name };
        let last = if matches!(content, Content::File(_)) { encode(name) } else { String::new() };
        // Under a shared token, files can share a folder, but a tree needs one to itself.
        let is_free = |secret: &String| {
            let rival = if last.is_empty() { secret.clone() } else { format!("{secret}/") };
            !self.taken.contains(&rival) && !self.taken.contains(&format!("{secret}/{last}"))
        };
        let numbered = (2u64..).map(|number| format!("{}-{number}", token.as_str()));
        let mut secrets = [token.as_str().into()].into_iter().chain(numbered);
        let secret = secrets.find(is_free).expect("the numbers don't run out");

        let path = format!("{secret}/{last}");
        self.taken.extend([secret.clone(), path.clone()]);
        self.mounts.push(Mount { secret, name: name.into(), content });
        Ok(path)
    }

    /// The place that a URL's path names, if its token is right. This doesn't block.
    pub(super) fn locate(&self, path: &str) -> Option<Place> {
        let (secret, rest) = path.strip_prefix('/')?.split_once('/').unwrap_or((&path[1..], ""));
        let is_folder = path.ends_with('/');
        let name: Vec<u8> = percent_decode_str(rest).collect();
        self.mounts.iter().enumerate().find_map(|(index, mount)| {
            let is_allowed = bool::from(mount.secret.as_bytes().ct_eq(secret.as_bytes()));
            let path = match mount.content {
                Content::Tree(_) if is_allowed => decode_path(rest)?,
                Content::File(_) if is_allowed && mount.name.as_encoded_bytes() == name => {
                    PathBuf::from(&mount.name)
                }
                _ => return None,
            };
            Some(Place { mount: index, path, is_folder })
        })
    }

    /// Looks at a place for a client that knows the server as `host`.
    pub(super) fn find(&self, place: &Place, host: &str) -> io::Result<Found> {
        let Mount { secret, name, content } = &self.mounts[place.mount];
        let file = || self.open(place, |open| (open.is_current)()).map(Found::File);
        let Content::Tree(tree) = content else { return file() };
        if place.is_folder {
            return pages::page(&**tree, &place.path, name).map(Found::Page);
        }
        let Some(folder) = place.path.parent() else { return Ok(Found::Folder) };
        file().or_else(|error| match error.kind() {
            io::ErrorKind::IsADirectory => Ok(Found::Folder),
            io::ErrorKind::NotFound if place.path.ends_with(Path::new(PLAYLIST)) => {
                let top = format!("http://{host}/{secret}/");
                pages::playlist(&**tree, folder, &top).map(Found::Playlist)
            }
            _ => Err(error),
        })
    }

    /// The file at a place. It is opened, unless it is open already and passes `is_usable`.
    pub(super) fn open(
        &self,
        place: &Place,
        is_usable: impl Fn(&Plaintext) -> bool,
    ) -> io::Result<Plaintext> {
        let slot = self.slot(place);
        let mut slot = lock(&slot);
        let plaintext = match (slot.take().filter(is_usable), &self.mounts[place.mount].content) {
            (Some(plaintext), _) => plaintext,
            (None, Content::File(open)) => open()?,
            (None, Content::Tree(tree)) => tree.open(&place.path)?,
        };
        Ok(slot.insert(plaintext).clone())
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
