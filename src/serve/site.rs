//! What each URL leads to, and which files are open or damaged.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use subtle::ConstantTimeEq;

use super::downloads::Downloads;
use super::folders::{Folders, Version};
use super::source::{Listed, OpenFile, Source};
use super::subtitles::Subtitles;
use super::urls::{PublicUrl, Token, decode_path};
use crate::Error;
use crate::cache::{self, Cache};
use crate::output::open_file_limit;
use crate::sync::lock;
use crate::vault::VersionId;

/// They also take no more than an eighth of the descriptors that the process may have.
const MAX_OPEN_FILES: usize = 32;
const MAX_DAMAGED_FILES: usize = 1000;

/// Something that has been given a URL.
pub(super) struct Root {
    token: Token,
    /// What follows the token for a file, and the title for a folder.
    name: OsString,
    source: Mutex<Source>,
    /// Whether only a read that fails can show that what it is read from has been replaced.
    changes_unseen: bool,
    content: Content,
}

pub(super) enum Content {
    File {
        path: PathBuf,
        /// A tree that may have the file's subtitles at its top.
        beside: Option<Source>,
    },
    Folders(Box<Folders>),
}

impl Root {
    pub(super) fn new(token: Token, name: &OsStr, source: Source, content: Content) -> Self {
        let changes_unseen = source.origin.is_remote() || source.tree.version().is_some();
        Self { token, name: name.into(), source: Mutex::new(source), changes_unseen, content }
    }

    /// Its tree. It is opened again if it has been replaced.
    fn source(&self) -> Result<Source, Error> {
        let mut source = lock(&self.source);
        if !source.origin.is_current()
            && let Some(reopened) = source.origin.reopen()?
        {
            *source = reopened;
        }
        Ok(source.clone())
    }
}

/// A file or a folder under one of the roots.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Place {
    root: usize,
    /// What follows an `@` after the token. Putting it there keeps every relative link within one
    /// version of a vault, and takes no name that a file could have.
    pub version: Option<VersionId>,
    pub path: PathBuf,
    /// Whether its URL ends in a slash.
    pub is_folder: bool,
}

impl Place {
    pub(super) fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    /// The folder that it is in.
    pub(super) fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A file in this folder.
    pub(super) fn file(&self, name: &OsStr) -> Self {
        Self { path: self.path.join(name), is_folder: false, ..*self }
    }
}

pub(super) struct Site {
    pub roots: Vec<Root>,
    pub public_url: Option<PublicUrl>,
    pub downloads: Downloads,
    open_files: Cache<Place, Arc<OpenFile>>,
    /// The files in which damage has been met, and at what offset.
    damaged: Mutex<HashMap<Place, u64>>,
}

impl Site {
    pub(super) fn new() -> Self {
        Self {
            roots: Vec::new(),
            public_url: None,
            downloads: Downloads::new(),
            open_files: cache::counted(MAX_OPEN_FILES.min(open_file_limit() / 8)),
            damaged: Mutex::default(),
        }
    }

    /// How absolute URLs start, for a client that has connected to `address`.
    pub(super) fn origin(&self, address: &str) -> String {
        match &self.public_url {
            Some(url) => url.origin.clone(),
            None => format!("http://{address}"),
        }
    }

    /// What comes before the token in a URL's path.
    pub(super) fn prefix(&self) -> &str {
        self.public_url.as_ref().map_or("", |url| &url.prefix)
    }

    /// The place that a URL's path names, if its token is right. This doesn't block.
    pub(super) fn locate(&self, url_path: &str) -> Option<Place> {
        // Some proxies pass the prefix on, and some take it off.
        let after_prefix = url_path.strip_prefix(self.prefix()).and_then(|it| it.strip_prefix('/'));
        let steps = after_prefix.or(url_path.strip_prefix('/'))?;
        let (first, rest) = steps.split_once('/').unwrap_or((steps, ""));
        let (token, version) = match first.split_once('@') {
            Some((token, version)) => (token, Some(version.parse().ok()?)),
            None => (first, None),
        };
        let name: Vec<u8> = percent_decode_str(rest).collect();
        for (index, root) in self.roots.iter().enumerate() {
            if !bool::from(root.token.as_str().as_bytes().ct_eq(token.as_bytes())) {
                continue;
            }
            if let Content::Folders(_) = root.content {
                let is_folder = url_path.ends_with('/');
                return Some(Place { root: index, version, path: decode_path(rest)?, is_folder });
            }
            // Several files may share a token.
            if version.is_none() && root.name.as_encoded_bytes() == name {
                let path = root.name.clone().into();
                return Some(Place { root: index, version, path, is_folder: false });
            }
        }
        None
    }

    /// The path of the URL for the top of a place's tree, in one of its versions if that is given.
    pub(super) fn top_url(&self, place: &Place, version: Option<VersionId>) -> String {
        let token = self.roots[place.root].token.as_str();
        let prefix = self.prefix();
        match version {
            Some(id) => format!("{prefix}/{token}@{id}/"),
            None => format!("{prefix}/{token}/"),
        }
    }

    /// The title of a place's tree. A file that is served alone has none.
    pub(super) fn title(&self, place: &Place) -> Option<&OsStr> {
        self.folders(place)?;
        Some(&self.roots[place.root].name)
    }

    pub(super) fn versions(&self, place: &Place) -> Vec<Version> {
        let tree = lock(&self.roots[place.root].source).tree.clone();
        self.folders(place).map(|folders| folders.versions(&tree)).unwrap_or_default()
    }

    /// Whether a version of a vault can be read, and has something at a place's path.
    pub(super) fn is_in_version(&self, place: &Place, id: VersionId) -> bool {
        let place = Place { version: Some(id), ..place.clone() };
        let look = |source: &Source, path: &Path| Ok(source.tree.entry(path).is_ok());
        self.in_folder(&place, &place.path, look).unwrap_or(false)
    }

    /// [`Folders::in_folder`], under the same root as `place` and in the same version.
    pub(super) fn in_folder<T>(
        &self,
        place: &Place,
        folder: &Path,
        look: impl Fn(&Source, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let folders = self.folders(place).ok_or(Error::NotFound)?;
        folders.in_folder(&self.roots[place.root].source()?, place.version, folder, look)
    }

    fn folders(&self, place: &Place) -> Option<&Folders> {
        match &self.roots[place.root].content {
            Content::Folders(folders) => Some(folders),
            Content::File { .. } => None,
        }
    }

    /// The names of a video's subtitles. A folder that can't be listed just has none.
    pub(super) fn subtitles(&self, video: &Place) -> Vec<OsString> {
        let mut entries = self.beside(video, Source::list).unwrap_or_default();
        // What is beside a URL is a tree of its own, without the video.
        entries.push(Listed { name: video.name().into(), is_folder: false });
        Subtitles::in_listing(entries).of(video.name()).to_vec()
    }

    pub(super) fn open_subtitles(&self, video: &Place, name: &OsStr) -> Result<OpenFile, Error> {
        if !self.subtitles(video).iter().any(|own| own == name) {
            return Err(Error::NotFound);
        }
        self.beside(video, |source, folder| source.open(&folder.join(name)))
    }

    /// Calls `look` on the folder that a file is in.
    fn beside<T>(
        &self,
        file: &Place,
        look: impl Fn(&Source, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match &self.roots[file.root].content {
            Content::File { beside: Some(source), .. } => look(source, Path::new("")),
            _ => self.in_folder(file, file.parent(), look),
        }
    }

    /// The file that is at a place now.
    pub(super) fn open(&self, place: &Place) -> Result<Arc<OpenFile>, Error> {
        if self.open_files.peek(place).is_some_and(|file| !file.is_current()) {
            self.open_files.remove(place);
        }
        self.open_unless_open(place)
    }

    /// Like [`open`](Self::open), but a file that is still open is used even if it has been replaced.
    pub(super) fn open_unless_open(&self, place: &Place) -> Result<Arc<OpenFile>, Error> {
        let root = &self.roots[place.root];
        let open = || match &root.content {
            Content::File { path, .. } => root.source()?.open_expected(path),
            Content::Folders(_) => {
                self.beside(place, |source, folder| source.open(&folder.join(place.name())))
            }
        };
        let opened = self.open_files.get_or_insert_with(place, || open().map(Arc::new));
        let file = opened.inspect_err(|failure| self.note_failure(place, 0, failure))?;
        if !file.losses().is_empty() {
            self.note_damage(place, 0);
        }
        Ok(file)
    }

    /// Whether a failure at this place may only mean that something has been replaced, and so won't
    /// happen a second time. This doesn't block.
    pub(super) fn changes_unseen(&self, place: &Place) -> bool {
        self.roots[place.root].changes_unseen
    }

    pub(super) fn look_for_change(&self, place: &Place) {
        let origin = lock(&self.roots[place.root].source).origin.clone();
        origin.look_for_change();
    }

    /// Remembers a failure at an offset of a file if it is damage, so that the pages can show it.
    pub(super) fn note_failure(&self, place: &Place, offset: u64, failure: &Error) {
        if failure.kind() == crate::ErrorKind::BadFile {
            self.note_damage(place, offset);
        }
        // The object or the pack may have been replaced, or be mended before it is next read.
        if let Some((vault, _)) = lock(&self.roots[place.root].source).tree.version() {
            vault.close_packs();
        }
        if self.changes_unseen(place) {
            self.open_files.remove(place);
        }
    }

    pub(super) fn note_damage(&self, place: &Place, offset: u64) {
        let mut damaged = lock(&self.damaged);
        if damaged.len() < MAX_DAMAGED_FILES {
            damaged.entry(place.clone()).or_insert(offset);
        }
    }

    /// What is wrong with a file in which damage has been met. That spot is read again, since the
    /// file may have been repaired or replaced.
    pub(super) fn damage(&self, place: &Place) -> Vec<String> {
        let Some(offset) = lock(&self.damaged).get(place).copied() else { return Vec::new() };
        let causes = match self.check_again(place, offset) {
            Ok(file) => file.losses(),
            Err(Error::Caller { cause, hint, .. }) => [cause].into_iter().chain(hint).collect(),
            Err(failure) => vec![failure.to_string()],
        };
        if causes.is_empty() {
            lock(&self.damaged).remove(place);
        }
        causes
    }

    fn check_again(&self, place: &Place, offset: u64) -> Result<Arc<OpenFile>, Error> {
        let file = self.open(place)?;
        if offset < file.size() {
            file.read(&mut [0], offset).inspect_err(|it| self.note_failure(place, offset, it))?;
        }
        Ok(file)
    }
}
