//! Key slots: each holds the file key, locked one way.

use super::Header;
use crate::{Error, Result};

pub(crate) const MAX_SLOTS: usize = 64;
const MAX_STANZAS: usize = 128;

const PASSPHRASE: u8 = 1;
const KEY: u8 = 2;
const AGE: u8 = 3;

/// A check value and the masked file key.
pub(crate) type KeyBox = [u8; 48];

/// What opens a key slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotKind {
    /// A passphrase, at this cost.
    Passphrase(KdfCost),
    /// A key from a key file.
    Key,
    /// The age identity of any of its recipients.
    Age,
    /// Something that this release doesn't know, with this type number.
    Unknown(u8),
}

/// The work that Argon2id spends on a passphrase. The default is 256 MiB, 3 passes and 4 lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KdfCost {
    memory_kib: u32,
    passes: u32,
    lanes: u32,
}

impl KdfCost {
    /// A cost of `memory` bytes, rounded up to a whole KiB, and `passes` passes over them.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for no passes, or for memory under 8 KiB or from 4 TiB.
    pub fn new(memory: u64, passes: u32) -> Result<Self> {
        let memory_kib = u32::try_from(memory.div_ceil(1024)).unwrap_or(0);
        let cost = Self { memory_kib, passes, lanes: (memory_kib / 8).clamp(1, 4) };
        if !cost.is_valid() {
            return Err(Error::Invalid(
                "Argon2 needs at least one pass, and from 8K to under 4T of memory",
            ));
        }
        Ok(cost)
    }

    /// The memory in bytes.
    pub fn memory(self) -> u64 {
        u64::from(self.memory_kib) * 1024
    }

    /// The passes over that memory.
    pub fn passes(self) -> u32 {
        self.passes
    }

    /// The parts of that memory that can be filled in parallel.
    pub fn lanes(self) -> u32 {
        self.lanes
    }

    pub(crate) fn memory_kib(self) -> u32 {
        self.memory_kib
    }

    /// Memory times passes: what each guess at the passphrase costs.
    pub(crate) fn work(self) -> u64 {
        self.memory().saturating_mul(self.passes.into())
    }

    fn is_valid(self) -> bool {
        self.passes >= 1 && (1..=64).contains(&self.lanes) && self.memory_kib >= 8 * self.lanes
    }
}

impl Default for KdfCost {
    fn default() -> Self {
        Self { memory_kib: 256 * 1024, passes: 3, lanes: 4 }
    }
}

/// Everything but the passphrase that Argon2 takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KdfParams {
    pub cost: KdfCost,
    pub salt: [u8; 16],
}

impl KdfParams {
    fn parse(bytes: &[u8; 28]) -> Option<Self> {
        let (words, salt) = bytes.split_last_chunk()?;
        let (words, _) = words.as_chunks();
        let cost = KdfCost {
            memory_kib: u32::from_le_bytes(words[0]),
            passes: u32::from_le_bytes(words[1]),
            lanes: u32::from_le_bytes(words[2]),
        };
        if !cost.is_valid() {
            return None;
        }
        Some(Self { cost, salt: *salt })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// The file key under a secret: a passphrase (type 1), which has parameters, or a key (type 2).
    Symmetric(Option<KdfParams>, KeyBox),
    Age(Vec<u8>),
    Unknown(u8),
}

impl Slot {
    pub(super) fn kind(&self) -> SlotKind {
        match self {
            Self::Symmetric(Some(params), _) => SlotKind::Passphrase(params.cost),
            Self::Symmetric(None, _) => SlotKind::Key,
            Self::Age(_) => SlotKind::Age,
            Self::Unknown(number) => SlotKind::Unknown(*number),
        }
    }

    /// `type || params`, which a box authenticates.
    pub(crate) fn description(params: Option<KdfParams>) -> Vec<u8> {
        let Some(KdfParams { cost, salt }) = params else { return vec![KEY] };
        let words = [cost.memory_kib, cost.passes, cost.lanes].map(u32::to_le_bytes);
        [&[PASSPHRASE], words.as_flattened(), &salt].concat()
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) -> Result<()> {
        let type_and_body = match self {
            Self::Symmetric(params, key_box) => {
                [&Self::description(*params), &key_box[..]].concat()
            }
            Self::Age(file) => [&[AGE], &file[..]].concat(),
            Self::Unknown(number) => vec![*number],
        };
        let (number, body) = type_and_body.split_at(1);
        let len = u16::try_from(body.len())
            .map_err(|_| Error::Invalid("too many recipients: a key slot holds at most 64 KiB"))?;
        out.extend(number);
        out.extend(len.to_le_bytes());
        out.extend(body);
        Ok(())
    }

    /// Parses the slots that fill `bytes`. Returns those that are sound, and the first fault.
    pub(super) fn parse_all(mut bytes: &[u8]) -> (Vec<Self>, Option<&'static str>) {
        if bytes.is_empty() {
            return (Vec::new(), Some("it has no key slots"));
        }
        let mut slots = Vec::new();
        let mut types = Vec::new();
        let mut first_fault = None;
        for _ in 0..MAX_SLOTS {
            let Some((number, body)) = take_slot(&mut bytes) else {
                return (slots, first_fault.or(Some("a key slot runs past the end")));
            };
            let parsed = if matches!(number, PASSPHRASE | AGE) && types.contains(&number) {
                Err("it has a second passphrase or public-key slot")
            } else {
                Self::parse(number, body)
            };
            match parsed {
                Ok(slot) => {
                    slots.push(slot);
                    types.push(number);
                }
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
            if bytes.is_empty() {
                return (slots, first_fault);
            }
        }
        (slots, first_fault.or(Some("it has more than 64 key slots")))
    }

    fn parse(number: u8, body: &[u8]) -> Result<Self, &'static str> {
        const LENGTH: &str = "a key slot has the wrong length";
        Ok(match number {
            PASSPHRASE => {
                let (params, key_box) = body.split_first_chunk().ok_or(LENGTH)?;
                let key_box = key_box.try_into().map_err(|_| LENGTH)?;
                let params = KdfParams::parse(params).ok_or("its Argon2 cost is not valid")?;
                Self::Symmetric(Some(params), key_box)
            }
            KEY => Self::Symmetric(None, body.try_into().map_err(|_| LENGTH)?),
            AGE => {
                check_age_limits(body)?;
                Self::Age(body.to_vec())
            }
            _ => Self::Unknown(number),
        })
    }
}

impl Header {
    /// The cost of its passphrase, if it has one.
    pub(crate) fn kdf_cost(&self) -> Option<KdfCost> {
        self.passphrase_slot().map(|(params, _)| params.cost)
    }

    pub(crate) fn passphrase_slot(&self) -> Option<(KdfParams, &KeyBox)> {
        self.key_slots().iter().find_map(|slot| match slot {
            Slot::Symmetric(Some(params), key_box) => Some((*params, key_box)),
            _ => None,
        })
    }

    pub(crate) fn has_slot(&self, kind: SlotKind) -> bool {
        self.key_slots().iter().any(|slot| slot.kind() == kind)
    }
}

/// Takes a slot's type and body from the front of `bytes`, if all of it is there.
fn take_slot<'a>(bytes: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let (&[number, low, high], rest) = bytes.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u16::from_le_bytes([low, high]).into())?;
    *bytes = rest;
    Some((number, body))
}

/// The first line of each stanza in the header of an age file, without its `-> `.
pub(crate) fn age_stanzas(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let header = file.split(|&byte| byte == b'\n').take_while(|line| !line.starts_with(b"---"));
    header.filter_map(|line| line.strip_prefix(b"-> "))
}

/// Bounds the work that an age file can ask for, before the age library sees it.
fn check_age_limits(file: &[u8]) -> Result<(), &'static str> {
    if !file.starts_with(b"age-encryption.org/v1\n") {
        return Err("its public-key slot is not a binary age v1 file");
    }
    for (i, stanza) in age_stanzas(file).enumerate() {
        if i == MAX_STANZAS {
            return Err("its public-key slot has more than 128 stanzas");
        }
        if stanza.split(|&byte| byte == b' ').next() == Some(b"scrypt") {
            return Err("its public-key slot has a scrypt stanza");
        }
    }
    Ok(())
}
