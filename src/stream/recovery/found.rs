//! A record whose tag has passed.

use std::ops::Range;

use crate::crypto::split_trailer;
use crate::stream::records::Records;

/// An authentic record, and where it lies in its source.
pub(super) struct Found {
    pub index: u64,
    pub bytes: Range<u64>,
    pub tag: [u8; 32],
}

impl Found {
    /// The record that `piece` is, if it is authentic. It starts at `offset` of its source.
    pub(super) fn check(records: &Records, piece: &[u8], offset: u64) -> Option<Self> {
        records.identify(piece).and_then(|_| Self::already_checked(piece, offset))
    }

    pub(super) fn already_checked(record: &[u8], offset: u64) -> Option<Self> {
        let (_, index, tag) = split_trailer(record)?;
        Some(Self { index, bytes: offset..offset + record.len() as u64, tag })
    }
}
