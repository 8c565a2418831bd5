//! Telling from its first bytes which layer an input has on the outside.

use std::io::{self, Read};

use super::replay::Replay;
use crate::parity::{self, PAGE};
use crate::{Header, armor};

/// How far into a pipe the first sound page may lie. All that is kept, in case there is none.
const MAX_SEARCH: u64 = 4 << 20;
const SEARCH_STEP: usize = 16 * PAGE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// A sound version 1 header.
    Header,
    Armor,
    /// Pages, or damage, or no xtink file at all.
    Other,
}

/// Looks at an input's start, in reads of up to `step` bytes. Once it has a header, it waits for
/// nothing more.
pub(super) fn start_of(input: &mut Replay<impl Read>, step: usize) -> Start {
    if Header::read(input.peek(step)).is_ok() {
        return if parity::starts_inside_a_page(&input.start) {
            Start::Other
        } else {
            Start::Header
        };
    }
    if !armor::looks_like_armor(first_page(&input.start)) {
        // Peeking never fails.
        _ = io::copy(&mut input.peek(step).take(PAGE as u64), &mut io::sink());
    }
    if armor::looks_like_armor(first_page(&input.start)) { Start::Armor } else { Start::Other }
}

/// Whether a sound page comes soon enough in an input that can only be read in order.
pub(super) fn has_page(input: &mut Replay<impl Read>) -> bool {
    parity::has_page(input.peek(SEARCH_STEP).take(MAX_SEARCH)).is_ok_and(|found| found)
}

fn first_page(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(PAGE)]
}
