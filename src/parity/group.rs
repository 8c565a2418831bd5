//! The pages of one group, in whatever order they turn up.

use super::page::{FileIdentity, GROUP_BYTES, GroupShape, PAYLOAD, PageKind, Payload};
use super::reed_solomon::{self, Encoder, mend};
use super::scanner::ScannedPage;
use crate::Error;

/// What a group has for one of its pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Empty,
    /// A damaged data page, with this many bytes. They can't help with mending, but if the group
    /// is beyond repair, some records in them may still pass their tags.
    Damaged(usize),
    /// A sound page, found at this offset.
    Sound(u64),
    Mended,
}

/// The pages that have been found of one group, by their slot in it.
pub(super) struct Group {
    pub identity: FileIdentity,
    pub number: u64,
    /// Unknown until the last data page or a parity page is found.
    pub shape: Option<GroupShape>,
    slots: Vec<Slot>,
    /// At least as many as `slots`. The memory is kept from one group to the next.
    payloads: Vec<Payload>,
    /// The number of sound pages.
    pub sound: usize,
    /// The slots up to and including that of the last sound data page.
    sound_data_end: usize,
}

impl Group {
    pub(super) fn new(identity: FileIdentity, number: u64) -> Self {
        Self {
            identity,
            number,
            shape: None,
            slots: Vec::new(),
            payloads: Vec::new(),
            sound: 0,
            sound_data_end: 0,
        }
    }

    pub(super) fn reset(&mut self, number: u64) {
        self.number = number;
        self.shape = None;
        self.sound = 0;
        self.sound_data_end = 0;
        self.slots.clear();
    }

    /// Takes in a page of this group, and returns whether it was a sound one that it lacked.
    pub(super) fn insert(&mut self, found: &ScannedPage) -> bool {
        let slot = found.frame.slot();
        let is_wanted = match self.slot(slot) {
            Slot::Sound(_) => false,
            Slot::Empty if !found.is_sound => found.frame.kind == PageKind::Data,
            _ => found.is_sound && self.agrees_with(found),
        };
        if !is_wanted {
            return false;
        }
        self.make_room(slot + 1);
        let (bytes, padding) = self.payloads[slot].split_at_mut(found.payload.len());
        bytes.copy_from_slice(&found.payload);
        padding.fill(0);
        if !found.is_sound {
            self.slots[slot] = Slot::Damaged(found.payload.len());
            return false;
        }
        self.slots[slot] = Slot::Sound(found.offset);
        self.shape = self.shape.or(found.frame.shape());
        self.sound += 1;
        if found.frame.kind == PageKind::Data {
            self.sound_data_end = self.sound_data_end.max(slot + 1);
        }
        true
    }

    /// Whether a sound page fits with those before it. Only a forged page can fail this.
    fn agrees_with(&self, found: &ScannedPage) -> bool {
        match (self.shape, found.frame.shape()) {
            (Some(known), Some(told)) => known == told,
            (Some(known), None) => found.frame.slot() + 1 < known.data,
            // The last data page would have told the shape, so all those so far come before it.
            (None, Some(told)) => self.sound_data_end < told.data,
            (None, None) => true,
        }
    }

    fn make_room(&mut self, slots: usize) {
        self.slots.resize(slots.max(self.slots.len()), Slot::Empty);
        self.payloads.resize(slots.max(self.payloads.len()), [0; PAYLOAD]);
    }

    pub(super) fn slot(&self, slot: usize) -> Slot {
        self.slots.get(slot).copied().unwrap_or(Slot::Empty)
    }

    pub(super) fn is_last(&self) -> bool {
        self.shape.is_some_and(GroupShape::is_last)
    }

    /// Whether there are enough sound pages to rebuild the rest.
    pub(super) fn is_within_reach(&self) -> bool {
        self.shape.is_some_and(|shape| self.sound >= shape.data)
    }

    pub(super) fn has_every_page(&self) -> bool {
        self.shape.is_some_and(|shape| self.sound == shape.pages())
    }

    /// For a group that others follow, which can only be a full one.
    pub(super) fn assume_full(&mut self) {
        self.shape.get_or_insert(self.identity.shape(self.number, GROUP_BYTES));
    }

    /// The bytes that it carries. If the file is cut inside it, those up to the cut.
    pub(super) fn length(&self) -> usize {
        if let Some(shape) = self.shape {
            return shape.length;
        }
        for (slot, &state) in self.slots.iter().enumerate().rev() {
            match state {
                Slot::Empty => {}
                Slot::Damaged(len) => return slot * PAYLOAD + len,
                Slot::Sound(_) | Slot::Mended => return (slot + 1) * PAYLOAD,
            }
        }
        0
    }

    /// What it has of a data page, right or not. Nothing, if the slot is empty.
    pub(super) fn bytes(&self, slot: usize) -> &[u8] {
        let len = match self.shape {
            Some(shape) if slot >= shape.data => 0,
            Some(shape) => shape.length_of(slot),
            None => PAYLOAD,
        };
        match self.slot(slot) {
            Slot::Empty => &[],
            _ => &self.payloads[slot][..len],
        }
    }

    /// Rebuilds the data pages that it lacks, if it can.
    pub(super) fn mend(&mut self) {
        let Some(shape) = self.shape.filter(|_| self.is_within_reach()) else { return };
        if self.has_all_data(shape) {
            return;
        }
        self.make_room(shape.pages());
        let is_sound = |slot: usize| matches!(self.slots[slot], Slot::Sound(_));
        mend(&mut self.payloads[..shape.pages()], shape.data, is_sound);
        for slot in &mut self.slots[..shape.data] {
            if !slot.is_usable() {
                *slot = Slot::Mended;
            }
        }
    }

    fn has_all_data(&self, shape: GroupShape) -> bool {
        (0..shape.data).all(|slot| self.slot(slot).is_usable())
    }

    /// Whether a sound parity page isn't the parity of the data. That takes a forgery, a writer
    /// with bad memory, or damage that a checksum has missed. `false` if data is missing.
    pub(super) fn contradicts_itself(&self) -> bool {
        let Some(shape) = self.shape else { return false };
        self.has_all_data(shape) && self.disagrees_with(&self.encode(shape), shape)
    }

    /// Works out the parity of a group that has all its data.
    pub(super) fn encode(&self, shape: GroupShape) -> Encoder {
        reed_solomon::encode(&self.payloads[..shape.data], shape.parity)
    }

    /// Whether one of its sound parity pages differs from what the encoder has worked out.
    pub(super) fn disagrees_with(&self, encoder: &Encoder, shape: GroupShape) -> bool {
        let mut expected = [0; PAYLOAD];
        (shape.data..shape.pages()).filter(|&slot| self.slot(slot).is_usable()).any(|slot| {
            encoder.parity(slot - shape.data, &mut expected);
            expected != self.payloads[slot]
        })
    }

    /// Why a missing page can't be mended.
    pub(super) fn loss(&self) -> Loss {
        let cause = match self.shape {
            _ if self.is_within_reach() => Cause::Contradiction,
            Some(shape) => {
                Cause::TooManyBad { bad: shape.pages() - self.sound, reach: shape.parity }
            }
            None => Cause::Cut,
        };
        Loss { group: self.number, cause }
    }
}

impl Slot {
    pub(super) fn is_usable(self) -> bool {
        matches!(self, Self::Sound(_) | Self::Mended)
    }
}

/// Damage that can't be repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Loss {
    pub group: u64,
    pub cause: Cause,
}

/// Why damage can't be repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("{bad} pages are bad, and at most {reach} can be mended")]
    TooManyBad { bad: usize, reach: usize },
    #[error("the file is truncated, or its end is destroyed")]
    Cut,
    #[error("not one page of it is sound")]
    NoPages,
    #[error("its pages have right checksums, but contradict each other")]
    Contradiction,
    #[error("another xtink file was appended, at byte {0}")]
    Followed(u64),
    #[error("it holds two xtink files, one written over or into the other")]
    Mixed,
}

impl Loss {
    pub(super) fn is_second_file(&self) -> bool {
        matches!(self.cause, Cause::Followed(_) | Cause::Mixed)
    }
}

impl From<Loss> for Error {
    fn from(loss: Loss) -> Self {
        Self::BeyondRepair { group: loss.group, cause: loss.cause.to_string() }
    }
}

impl From<Loss> for std::io::Error {
    fn from(loss: Loss) -> Self {
        Error::from(loss).into()
    }
}
