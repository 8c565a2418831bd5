//! Which members are wanted, and which of those have turned up.

use std::collections::{HashMap, HashSet};

use super::entry::composed;
use super::{Entry, Excludes, Kind};

/// Members chosen by name. A name chooses the member that has it and everything under it, however
/// either is spelled with slashes and `./`, and whether its accents are composed or decomposed.
/// Names are not patterns. The default chooses everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// The names as they were given.
    names: Vec<Vec<u8>>,
    /// What each has matched so far, under its composed spelling.
    matches: HashMap<Vec<u8>, Match>,
    /// The names, and the folders above them.
    ancestry: HashSet<Vec<u8>>,
    /// The length of the longest name, beyond which no prefix of a path needs looking up.
    longest: usize,
    /// Where the furthest member starts that has turned up.
    furthest: Option<u64>,
    /// Of what the names choose, a member must match one of `include`, if it has any patterns, and
    /// none of `exclude`.
    pub include: Excludes,
    pub exclude: Excludes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Nothing,
    /// A file or a link, which has nothing under it.
    Leaf,
    Folder,
}

impl Selection {
    /// Chooses these names, or everything if there are none.
    pub(crate) fn new(names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let names: Vec<_> = names.into_iter().map(|name| name.as_ref().to_vec()).collect();
        // An empty name, as from a variable that isn't set, must not stand for `.` and so for all.
        let paths = names.iter().filter(|name| !name.is_empty()).map(|name| composed(name));
        let matches: HashMap<_, _> = paths.map(|path| (path, Match::Nothing)).collect();
        let ancestry = matches.keys().flat_map(|path| prefixes(path, path.len()));
        Self {
            ancestry: ancestry.map(Vec::from).collect(),
            longest: matches.keys().map(Vec::len).max().unwrap_or(0),
            names,
            matches,
            ..Self::default()
        }
    }

    /// Whether the member is chosen.
    pub(crate) fn includes(&self, member: &Entry) -> bool {
        (self.names.is_empty() || self.is_named(member)) && self.suits_patterns(member)
    }

    fn is_named(&self, member: &Entry) -> bool {
        let path = composed(&member.name);
        prefixes(&path, self.longest).any(|prefix| self.matches.contains_key(prefix))
    }

    fn suits_patterns(&self, member: &Entry) -> bool {
        if self.include.is_empty() && self.exclude.is_empty() {
            return true;
        }
        let name = composed(&member.name);
        let is_folder = member.kind == Kind::Folder;
        let is_included = self.include.is_empty() || self.include.covers(&name, is_folder);
        !self.exclude.covers(&name, is_folder) && is_included
    }

    /// Whether the member is a folder that a chosen one may be in.
    pub(crate) fn leads_through(&self, member: &Entry) -> bool {
        member.kind == Kind::Folder
            && (!self.include.is_empty() || self.ancestry.contains(&composed(&member.name)))
    }

    /// Like [`includes`](Self::includes), but also notes that the member has turned up.
    pub(crate) fn accept(&mut self, member: &Entry) -> bool {
        let is_named = self.names.is_empty() || self.note_matches(member);
        let is_chosen = is_named && self.suits_patterns(member);
        if is_chosen {
            self.furthest = self.furthest.max(Some(member.bytes.start));
        }
        is_chosen
    }

    /// Whether a chosen member has turned up at or after this offset in the plaintext.
    pub(crate) fn reaches(&self, offset: u64) -> bool {
        self.furthest >= Some(offset)
    }

    /// Notes the names that choose this member, and returns whether there are any.
    fn note_matches(&mut self, member: &Entry) -> bool {
        let path = composed(&member.name);
        let mut is_chosen = false;
        for prefix in prefixes(&path, self.longest) {
            if let Some(matched) = self.matches.get_mut(prefix) {
                let is_leaf = prefix.len() == path.len() && member.kind != Kind::Folder;
                *matched = (*matched).max(if is_leaf { Match::Leaf } else { Match::Folder });
                is_chosen = true;
            }
        }
        is_chosen
    }

    /// The names for which no member has turned up.
    pub(crate) fn missing(&self) -> impl Iterator<Item = &[u8]> {
        let is_missing = |name: &&[u8]| {
            name.is_empty() || self.matches.get(&composed(name)) == Some(&Match::Nothing)
        };
        self.names.iter().map(Vec::as_slice).filter(is_missing)
    }

    /// Whether every name has turned up as a file or a link, so that members that were lost
    /// elsewhere are no loss to this selection.
    pub(crate) fn is_satisfied(&self) -> bool {
        !self.names.is_empty() && self.matches.values().all(|&matched| matched == Match::Leaf)
    }

    /// Whether nothing in particular was asked for.
    pub(crate) fn is_everything(&self) -> bool {
        self.names.is_empty() && self.include.is_empty()
    }
}

/// A tidy path and the folders above it, except those longer than `longest`.
fn prefixes(path: &[u8], longest: usize) -> impl Iterator<Item = &[u8]> {
    let ends = [0].into_iter().chain(memchr::memchr_iter(b'/', path)).chain([path.len()]);
    ends.take_while(move |&end| end <= longest).map(|end| &path[..end])
}
