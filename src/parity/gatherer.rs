//! Sorting an input's pages into its groups, one group at a time.

use std::collections::BTreeMap;

use super::ending::Rival;
use super::group::{Cause, Group, Loss};
use super::page::{GROUP_BYTES, Identity, PAGE, PAYLOAD};
use super::scanner::{Found, Scanner};
use super::{Health, Report};

pub(super) struct Gatherer {
    pub identity: Identity,
    pub group: Group,
    /// Pages of later groups, by number. A few may have strayed here, so they show that this group
    /// is over only when there are more of them than its parity could mend.
    ahead: BTreeMap<u64, Found<'static>>,
    /// Where the last page that the file needed ended.
    end: u64,
    rival: Rival,
    pub report: Report,
    pub health: Health,
}

impl Gatherer {
    pub(super) fn new(identity: Identity, health: Health) -> Self {
        Self {
            identity,
            group: Group::new(identity, 0),
            ahead: BTreeMap::new(),
            end: 0,
            rival: Rival::default(),
            report: Report::new(identity),
            health,
        }
    }

    pub(super) fn take(&mut self, found: Found) {
        let (frame, current) = (found.frame, self.group.number);
        if frame.identity != self.identity {
            self.rival.see(&found);
        } else if frame.group() == current {
            if self.insert(&found) {
                self.forget_strays();
            }
        } else if self.group.is_last() || frame.group() < current {
            // It is a repeat, or has come too late.
        } else if found.is_sound {
            self.ahead.insert(frame.number, found.into_owned());
        } else if frame.group() == current + 1 {
            self.ahead.entry(frame.number).or_insert_with(|| found.into_owned());
        }
    }

    fn insert(&mut self, found: &Found) -> bool {
        let is_new = self.group.insert(found);
        if is_new {
            (self.end, self.rival) = (found.offset + PAGE as u64, Rival::default());
            if found.offset != found.frame.home() {
                self.report.moved_pages += 1;
                self.health.note_damage();
            }
        }
        is_new
    }

    /// Drops the pages of groups after the next, which would otherwise pile up. They came before a
    /// page of this group, so they are strays and not the far side of a gap.
    fn forget_strays(&mut self) {
        if !self.ahead.is_empty() {
            self.ahead.split_off(&self.identity.first_page(self.group.number + 2));
        }
    }

    /// Whether the group will get no more pages. The last one waits for the end of the input, since
    /// whatever follows it is damage too.
    pub(super) fn is_group_over(&self) -> bool {
        !self.group.is_last()
            && (self.group.has_every_page() || self.ahead.len() > self.identity.reach())
    }

    /// Accounts for a group that is over, or in which the input has ended.
    pub(super) fn close_group(&mut self, scanner: &Scanner) {
        if !self.ahead.is_empty() {
            self.group.assume_full();
        }
        match self.group.shape {
            Some(shape) => self.report.add(1, shape, self.group.sound),
            None => {
                let pages = self.group.length().div_ceil(PAYLOAD);
                self.report.pages += pages as u64;
                self.report.bad_pages += (pages - self.group.sound) as u64;
                self.report.reach = self.identity.reach() as u64;
            }
        }
        if !self.group.is_within_reach() {
            self.lose(self.group.loss().cause);
        }
        if self.is_at_end() {
            let written_size = self.report.pages * PAGE as u64;
            self.report.extra_bytes = scanner.position().saturating_sub(written_size);
        }
        let is_followed = self.report.extra_bytes > 0;
        if is_followed && (self.rival.is_a_file() || scanner.other_file_at == Some(self.end)) {
            self.lose(Cause::Followed(self.end));
        }
        if is_followed || !self.group.has_every_page() {
            self.report.damaged_groups.push(self.group.number);
            self.health.note_damage();
        }
    }

    /// Whether the group that was just closed is the last that there will be.
    pub(super) fn is_at_end(&self) -> bool {
        self.group.shape.is_none_or(|shape| shape.is_last())
    }

    /// Goes on to the next group that has any pages, and returns how many it passed over.
    pub(super) fn open_next_group(&mut self) -> u64 {
        let next = self.group.number + 1;
        let number = self.ahead.values().next().map_or(next, |found| found.frame.group());
        if number > next {
            self.group.start_again_as(next);
            self.group.assume_full();
            self.lose(self.group.loss().cause);
            self.report.add(number - next, self.identity.shape(next, GROUP_BYTES), 0);
        }
        self.group.start_again_as(number);
        while let Some(entry) = self.ahead.first_entry()
            && entry.get().frame.group() == number
        {
            let found = entry.remove();
            self.insert(&found);
        }
        number - next
    }

    pub(super) fn lose(&mut self, cause: Cause) {
        self.report.loss.get_or_insert(Loss { group: self.group.number, cause });
        self.health.note_loss();
    }
}
