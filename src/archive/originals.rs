//! Finding the file that a hard link names.

use std::collections::HashMap;

use super::index::Index;
use super::{Error, Kind, Member, Result};
use crate::entries::tidy;

const LINK_TO_NOTHING: &str = "it is a hard link to no file that comes before it";

/// The files of some hard links, under where each link starts. A link's file is the latest member
/// before it that has the name of its target, provided that that is a file.
pub(super) struct Originals(HashMap<u64, Member>);

impl Originals {
    /// Goes through the index twice, however many links are wanted.
    pub(super) fn find(index: &Index, is_wanted: impl Fn(&Member) -> bool) -> Self {
        let is_wanted_link = |member: &Member| member.kind == Kind::HardLink && is_wanted(member);
        let links = index.members().filter(is_wanted_link);
        let mut latest: HashMap<_, Option<Member>> =
            links.map(|link| (tidy(&link.target), None)).collect();
        let mut originals = HashMap::new();
        for member in index.members() {
            let (name, target) = (tidy(&member.name), tidy(&member.target));
            if is_wanted_link(&member) {
                originals.extend(latest[&target].clone().map(|file| (member.bytes.start, file)));
            }
            // A link to its own name is how tar stores a file that it was given twice.
            let is_repeat = member.kind == Kind::HardLink && name == target;
            if let Some(holder) = latest.get_mut(&name).filter(|_| !is_repeat) {
                *holder = (member.kind == Kind::File).then_some(member);
            }
        }
        Self(originals)
    }

    pub(super) fn of(&self, link: &Member) -> Result<Member> {
        self.0.get(&link.bytes.start).cloned().ok_or(Error::Refused(LINK_TO_NOTHING))
    }
}
