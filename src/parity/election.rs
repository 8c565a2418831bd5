//! Deciding which file an input is.
//!
//! The first page can't be trusted to tell. A copy that was interrupted, or a write that went
//! astray, leaves sound pages of another file, and after a rekey that file has the old header. So
//! the first pages vote.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::io::{self, Read};
use std::time::{Duration, Instant};

use super::Percent;
use super::page::{Frame, GROUP_PAGES, Identity, PAGE};
use super::scanner::{Found, Scanner};

/// The vote ends after this many pages, which bounds the memory that holds them.
const MAX_PAGES: usize = GROUP_PAGES + 1;
/// It also ends here, which is past the first group whatever its parity.
const MAX_BYTES: u64 = 3 * (GROUP_PAGES * PAGE) as u64;
/// How long a slow pipe is held back for a vote in which every page so far agrees.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Election {
    /// Each file's sound pages, and the offset of the first.
    votes: HashMap<Identity, (usize, u64)>,
    /// The most pages of another file that the parity could mend. More votes than that win.
    reach: usize,
    /// The pages that have been read, for a reader that can't read them again.
    pub pages: VecDeque<Found<'static>>,
}

impl Election {
    /// Allows for this file's reach, though none of its pages may have come yet.
    pub(super) fn allow_for(&mut self, identity: Identity) {
        self.reach = self.reach.max(identity.reach()).max(Percent::default().of(GROUP_PAGES));
    }

    /// Reads until one file has won. There is no winner only if there is no sound page.
    pub(super) fn run(
        &mut self,
        scanner: &mut Scanner,
        mut input: impl Read,
        may_stall: bool,
    ) -> io::Result<Option<Identity>> {
        let started = Instant::now();
        loop {
            while let Some(found) = scanner.next() {
                let winner =
                    found.is_sound.then(|| self.count(found.frame, found.offset)).flatten();
                self.pages.push_back(found.into_owned());
                if winner.is_some() || self.pages.len() == MAX_PAGES {
                    return Ok(winner.or_else(|| self.leader()));
                }
            }
            let is_overdue = may_stall && self.votes.len() == 1 && started.elapsed() > PATIENCE;
            if is_overdue || scanner.has_ended() || scanner.position() >= MAX_BYTES {
                return Ok(self.leader());
            }
            scanner.fill_patiently(&mut input)?;
        }
    }

    /// Whether more than one file has had a vote.
    pub(super) fn is_contested(&self) -> bool {
        self.votes.len() > 1
    }

    /// Counts a sound page, and returns its file if that has now won.
    fn count(&mut self, frame: Frame, offset: u64) -> Option<Identity> {
        self.allow_for(frame.identity);
        let (votes, _) = self.votes.entry(frame.identity).or_insert((0, offset));
        *votes += 1;
        // A small file that is all there wins, however large the one that was appended to it.
        let is_all_there = offset == frame.home()
            && frame.shape().is_some_and(|shape| shape.is_last() && *votes == shape.pages());
        (is_all_there || *votes > self.reach).then_some(frame.identity)
    }

    /// The file with the most votes. A tie goes to the one that starts first, as when two files of
    /// one size are joined.
    fn leader(&self) -> Option<Identity> {
        let leader = self.votes.iter().max_by_key(|&(_, &(votes, start))| (votes, Reverse(start)));
        leader.map(|(&identity, _)| identity)
    }
}
