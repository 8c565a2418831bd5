//! Telling whether an input holds a second file.
//!
//! Whatever isn't one of a file's pages is damage, which readers pass over and a repair drops. But
//! if it makes up a file of its own, then nobody can tell which of the two was wanted.

use std::collections::HashMap;

use memchr::memmem;

use super::page::{FileIdentity, Frame, PAGE, PAYLOAD};
use crate::{Header, armor};

/// How a version 1 file starts.
const VERSION_1: &[u8] = b"\x89XTK\r\n\x1a\n\x01";
/// How armor starts, as it is written.
pub(super) const BEGIN: &[u8] = b"-----BEGIN XTINK";
/// No version 1 file is shorter than a header without its slots, and an empty record.
const MIN_FILE: u64 = 128;
/// The most headers, and the most ids, that are examined. One more counts as a second file.
const MAX_TRACES: usize = 256;

/// The starts of files without parity, among the bytes that are in no sound page.
#[derive(Default)]
pub(super) struct ForeignStarts {
    /// Each one's offset, and as much of its header as a page would hold.
    headers: Vec<(u64, Box<[u8]>)>,
    attempts: usize,
    /// Where the first armor starts, or the first header past [`MAX_TRACES`].
    unexamined: Option<u64>,
}

impl ForeignStarts {
    /// Looks at what starts here. `bytes` is a page's worth, unless the input ends sooner.
    pub(super) fn note(&mut self, bytes: &[u8], offset: u64) {
        if !(bytes.starts_with(VERSION_1) && Header::could_start_with(bytes)) {
            return;
        }
        self.attempts += 1;
        if self.attempts > MAX_TRACES {
            self.unexamined.get_or_insert(offset);
        } else if let Ok(size) = Header::size_from_start(bytes)
            && (size > PAGE || Header::read(bytes).is_ok())
        {
            self.headers.push((offset, bytes[..size.min(PAYLOAD).min(bytes.len())].into()));
        }
    }

    /// Looks for armor anywhere in `bytes`. Straight after a page, it may be in any form.
    pub(super) fn note_armor(&mut self, bytes: &[u8], offset: u64, follows_a_page: bool) {
        let is_armor = follows_a_page && armor::looks_like_armor(&bytes[..bytes.len().min(PAGE)]);
        let at = if is_armor { Some(0) } else { memmem::find(bytes, BEGIN) };
        if let Some(at) = at {
            self.unexamined.get_or_insert(offset + at as u64);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.headers.is_empty() && self.unexamined.is_none()
    }

    /// The first of these files.
    ///
    /// `own_header` is the first payload of the file in the pages. A copy of it is only damage,
    /// unless it lies at `appended_from` or later.
    pub(super) fn first_file(
        &self,
        own_header: Option<&[u8]>,
        appended_from: u64,
    ) -> Option<Candidate> {
        let candidate = |offset| Candidate { identity: None, offset, is_appended: true };
        for &(offset, ref header) in &self.headers {
            let is_other = match own_header {
                Some(own) => !own.starts_with(header),
                None => offset == 0,
            };
            if is_other || offset >= appended_from {
                return Some(candidate(offset));
            }
        }
        self.unexamined.map(candidate)
    }
}

/// The sound pages of other files.
#[derive(Default)]
pub(super) struct ForeignPages {
    files: HashMap<FileIdentity, ForeignFile>,
    /// The offset of the first page that didn't fit in `files`.
    overflow: Option<u64>,
}

/// What has been seen of one other file with parity.
#[derive(Default)]
struct ForeignFile {
    /// Where the first page that was found of it lies.
    offset: u64,
    /// Whether that page is numbered 0.
    has_start: bool,
    pages: u64,
    /// The size of the file inside, once a page has told.
    size: Option<u64>,
    /// The offset of its last page that is in place: either numbered 0, or where it was written.
    last_in_place: Option<u64>,
}

impl ForeignPages {
    pub(super) fn note(&mut self, frame: Frame, offset: u64) {
        if self.files.len() == MAX_TRACES && !self.files.contains_key(&frame.identity) {
            self.overflow.get_or_insert(offset);
            return;
        }
        let new = ForeignFile { offset, has_start: frame.number == 0, ..ForeignFile::default() };
        let file = self.files.entry(frame.identity).or_insert(new);
        file.pages += 1;
        file.size = frame.file_size().or(file.size);
        if frame.number == 0 || offset == frame.original_offset() {
            file.last_in_place = Some(offset);
        }
    }

    /// The files that count as a second file: those with enough pages to rebuild them, and those
    /// with a page in place from `appended_from` on. Such a page was appended, or was left behind
    /// when the start of a longer file was overwritten.
    pub(super) fn files(&self, appended_from: u64) -> Vec<Candidate> {
        let mut files = Vec::new();
        for (&identity, file) in &self.files {
            let is_whole = file
                .size
                .is_some_and(|size| size >= MIN_FILE && file.pages > size / PAYLOAD as u64);
            if is_whole || file.last_in_place >= Some(appended_from) {
                files.push(Candidate {
                    identity: Some(identity),
                    offset: file.offset,
                    is_appended: file.has_start,
                });
            }
        }
        if let Some(offset) = self.overflow {
            files.push(Candidate { identity: None, offset, is_appended: false });
        }
        files
    }
}

/// One of the files in an input that holds several.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    /// `None` for a file without parity.
    pub(super) identity: Option<FileIdentity>,
    /// Where the first trace of it lies.
    pub offset: u64,
    /// Whether it starts there, after the end of the file that is being read.
    pub is_appended: bool,
}

impl Candidate {
    /// Whether it has parity.
    pub fn has_pages(&self) -> bool {
        self.identity.is_some()
    }
}
