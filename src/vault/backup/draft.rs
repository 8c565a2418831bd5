//! The version that is being made, and the earlier ones that it takes files from.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{EarlierCopy, Event, OnEvent};
use crate::vault::version::{
    Body, Contents, Head, Id, Item, Pack, Run, State, Text, Version, top_of,
};
use crate::vault::{Result, Vault};

/// The failure of what can fail only by making a version too large.
pub(super) type Limited<T> = Result<T, &'static str>;

/// A version whose packs a backup may use: its parent, or a checkpoint of a run that was killed.
pub(super) struct Base {
    pub version: Version,
    /// Whether it is the parent, whose texts and indices of packs are valid in the draft too.
    pub is_parent: bool,
    /// For each of its packs, the index in the draft.
    packs: Vec<u32>,
    /// The names of the sources that came from this host and path.
    local_sources: BTreeSet<Vec<u8>>,
}

pub(super) struct Draft {
    pub version: Version,
    /// For each of its packs, whether that is whole and on the disk.
    pub is_sound: Vec<bool>,
    pack_indices: HashMap<Id, u32>,
}

impl Base {
    /// Whether the change time and the inode that it has for a name can be compared with the disk's.
    pub(super) fn is_from_here(&self, name: &[u8]) -> bool {
        self.local_sources.contains(top_of(name))
    }

    /// One of its runs, with the draft's index for the pack.
    pub(super) fn in_draft(&self, run: Run) -> Run {
        if run.is_hole() { run } else { Run { pack: self.packs[run.pack as usize], ..run } }
    }

    /// The draft's indices for the packs of one of its files.
    pub(super) fn packs_of(&self, contents: &Contents) -> impl Iterator<Item = usize> {
        self.version.packs_of(contents).map(|pack| self.packs[pack] as usize)
    }
}

impl Draft {
    pub(super) fn new(head: Head, parent: Option<&mut Version>) -> Limited<Self> {
        let mut version = Version::default();
        if let Some(parent) = parent {
            if is_renamed(&parent.head, &head) {
                parent.rename_source(&head.origins[0].name)?;
            }
            version = parent.successor();
        }
        version.head = head;
        Ok(Self { version, is_sound: Vec::new(), pack_indices: HashMap::new() })
    }

    /// Takes over a version's packs, and reports those that are missing or known to be `damaged`.
    /// The parent comes first.
    pub(super) fn add_base(
        &mut self,
        version: Version,
        vault: &Vault,
        damaged: &BTreeSet<Id>,
        on_event: OnEvent,
    ) -> Result<Base> {
        let mut packs = Vec::new();
        for pack in &version.packs {
            if let Some(&index) = self.pack_indices.get(&pack.id) {
                packs.push(index);
                continue;
            }
            let checked = vault.check_pack(pack, damaged);
            packs.push(self.add_pack(*pack, checked.is_ok()));
            match checked {
                Err(error) if error.is_damage() => on_event(Event::BadPack(error)),
                checked => checked?,
            }
        }
        let head = &self.version.head;
        let origins: HashMap<_, _> = head.origins.iter().map(|it| (&it.name, &it.path)).collect();
        let mut local_sources = BTreeSet::new();
        for origin in &version.head.origins {
            if version.head.host == head.host && origins.get(&origin.name) == Some(&&origin.path) {
                local_sources.insert(origin.name.clone());
            }
        }
        Ok(Base { is_parent: head.parent == Some(version.head.id), version, packs, local_sources })
    }

    /// Returns its index.
    pub(super) fn add_pack(&mut self, pack: Pack, is_sound: bool) -> u32 {
        let index = self.version.packs.len() as u32;
        self.version.packs.push(pack);
        self.is_sound.push(is_sound);
        self.pack_indices.insert(pack.id, index);
        index
    }

    pub(super) fn item(&self, index: u32) -> &Item {
        &self.version.items[index as usize]
    }

    pub(super) fn name(&self, index: u32) -> &[u8] {
        self.version.name(self.item(index))
    }

    /// Whether a base's contents are in sound packs.
    pub(super) fn can_reuse(&self, base: &Base, contents: &Contents) -> bool {
        base.packs_of(contents).all(|pack| self.is_sound[pack])
    }

    /// A base's contents, as the draft's own.
    pub(super) fn adopt(&mut self, base: &Base, contents: &Contents) -> Limited<Contents> {
        let runs = base.version.runs(contents).iter().map(|&run| base.in_draft(run));
        let list = base.version.list(contents).map(|run| base.in_draft(run));
        self.version.add_contents(contents.digest, runs, list)
    }

    /// The parent's item, to stand for one that can't be read. Otherwise pruning would remove the
    /// last good copy.
    pub(super) fn stale_copy(&mut self, parent: &Base, old: &Item, name: Text) -> Limited<Item> {
        let mut item = Item { name, link: 0, ..*old };
        if let Some(contents) = old.contents() {
            item.body = Body::File(Some(self.adopt(parent, contents)?));
        }
        if item.state == State::Sound {
            item.state = State::Stale;
        }
        item.attributes = self.version.add_attributes(parent.version.attributes(old).cloned());
        Ok(item)
    }

    /// What some of the parent's items are worth in place of files that can't be read.
    pub(super) fn judge_stale_copies(&self, parent: &Base, items: &[Item]) -> EarlierCopy {
        let mut contents = items.iter().filter_map(Item::contents);
        if items.is_empty() {
            EarlierCopy::None
        } else if contents.all(|contents| self.can_reuse(parent, contents)) {
            EarlierCopy::Sound
        } else {
            EarlierCopy::InBadPack
        }
    }

    /// Notes which version has the last sound copy of each doubtful file.
    pub(super) fn find_sound_copies(&mut self, parent: &Version) {
        let mut sound_copies = BTreeMap::new();
        for item in self.version.items.iter().filter(|item| item.state == State::Doubtful) {
            let name = self.version.name(item);
            let sound = match parent.find_file(name) {
                Some(old) if old.state != State::Doubtful => Some(parent.head.id),
                _ => parent.sound_copies.get(name).copied(),
            };
            sound_copies.extend(sound.map(|id| (name.to_vec(), id)));
        }
        self.version.sound_copies = sound_copies;
    }
}

/// A backup of one folder follows on from a version of one folder, whatever that was called.
pub(super) fn is_renamed(old: &Head, new: &Head) -> bool {
    match (&old.origins[..], &new.origins[..]) {
        ([old], [new]) => old.name != new.name && old.path.is_some() && new.path.is_some(),
        _ => false,
    }
}
