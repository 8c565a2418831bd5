//! What a positional reader has learnt about a damaged file: where its pages have moved to, and
//! what its bad pages should hold.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::group::{Group, Loss, Slot};
use super::page::{Frame, PAGE, PAYLOAD};

/// The memory for charts. At the default parity that is 18 groups with all the damage they can take.
const CHART_BYTES: usize = 16 << 20;
/// The most landmarks that are kept. Only a forged file needs more.
const MAX_LANDMARKS: usize = 1 << 16;

/// Where to get one data page.
pub(super) enum Place {
    At(u64),
    Mended(Box<[u8]>),
    /// What is left of a page that is beyond repair, which may be nothing.
    Lost(Box<[u8]>),
}

/// A group that has been gathered and mended, without the pages that can be read again.
pub(super) struct Chart {
    group: u64,
    pub places: Vec<Place>,
    /// The bytes that the group carries.
    pub length: usize,
    pub has_pages: bool,
    /// Whether the file is known to end with this group.
    pub is_last: bool,
    /// What to say of a page that is lost.
    pub loss: Loss,
    /// The memory that this takes.
    weight: usize,
}

impl Chart {
    pub(super) fn of(group: &Group) -> Self {
        let mut weight = 0;
        let places = (0..group.length().div_ceil(PAYLOAD)).map(|slot| {
            weight += size_of::<Place>();
            let mut keep = || {
                weight += group.bytes(slot).len();
                group.bytes(slot).into()
            };
            match group.slot(slot) {
                Slot::Sound(offset) => Place::At(offset),
                Slot::Mended => Place::Mended(keep()),
                Slot::Empty | Slot::Damaged(_) => Place::Lost(keep()),
            }
        });
        Self {
            places: places.collect(),
            group: group.number,
            length: group.length(),
            has_pages: group.sound > 0,
            is_last: group.is_last(),
            loss: group.loss(),
            weight: weight + PAGE,
        }
    }
}

#[derive(Default)]
pub(super) struct Atlas {
    /// For some pages, by number, how far they lie from where they were written. The pages near one
    /// have most likely moved as far.
    landmarks: BTreeMap<u64, i64>,
    /// The oldest first.
    charts: VecDeque<Arc<Chart>>,
}

impl Atlas {
    pub(super) fn mark(&mut self, frame: Frame, offset: u64) {
        if self.landmarks.len() == MAX_LANDMARKS {
            self.landmarks.pop_first();
        }
        self.landmarks.insert(frame.number, offset.wrapping_sub(frame.home()).cast_signed());
    }

    /// The offsets at which a run of pages may start, the likeliest first: by the landmarks on each
    /// side of its first page, by those on each side of its last, and where it was written.
    pub(super) fn guesses(&self, pages: RangeInclusive<u64>) -> Vec<u64> {
        let beside = |page: u64| {
            let before = self.landmarks.range(..=page).next_back();
            [before, self.landmarks.range(page..).next()].map(|mark| mark.map_or(0, |(_, &by)| by))
        };
        let (page, last) = pages.into_inner();
        let mut guesses = Vec::new();
        for shift in beside(page).into_iter().chain(beside(last)).chain([0]) {
            let offset = (page * PAGE as u64).saturating_add_signed(shift);
            if !guesses.contains(&offset) {
                guesses.push(offset);
            }
        }
        guesses
    }

    pub(super) fn chart(&self, group: u64) -> Option<Arc<Chart>> {
        self.charts.iter().find(|chart| chart.group == group).cloned()
    }

    /// Keeps a chart, and drops the oldest ones to make room for it.
    pub(super) fn keep(&mut self, chart: Arc<Chart>) {
        let mut weight = chart.weight + self.charts.iter().map(|chart| chart.weight).sum::<usize>();
        while weight > CHART_BYTES
            && let Some(oldest) = self.charts.pop_front()
        {
            weight -= oldest.weight;
        }
        self.charts.push_back(chart);
    }
}
