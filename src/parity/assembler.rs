//! Sorting an input's pages into its groups, one group at a time.

use std::collections::BTreeMap;

use super::group::{Cause, Group, Loss};
use super::other_files::{Candidate, ForeignPages};
use super::page::{FileIdentity, GROUP_BYTES, PAGE, PAYLOAD};
use super::report::{Health, Report};
use super::scanner::{ScannedPage, Scanner};

/// Collects the pages of the current group, and keeps the report on the groups so far.
pub(super) struct GroupAssembler {
    pub identity: FileIdentity,
    pub group: Group,
    /// Pages of later groups, by number. A few may just be misplaced, so this group counts as over
    /// only when there are more of them than its parity could mend.
    later_pages: BTreeMap<u64, ScannedPage<'static>>,
    /// Where the first sound page of this file started, and where the last ended. Repeats don't count.
    start: Option<u64>,
    end: u64,
    /// The first payload, to tell a misplaced copy of the file's own header from another file's.
    header: Option<Box<[u8]>>,
    foreign_pages: ForeignPages,
    pub report: Report,
    pub health: Health,
}

impl GroupAssembler {
    pub(super) fn new(identity: FileIdentity, health: Health, loss: Option<Loss>) -> Self {
        Self {
            identity,
            group: Group::new(identity, 0),
            later_pages: BTreeMap::new(),
            start: None,
            end: 0,
            header: None,
            foreign_pages: ForeignPages::default(),
            report: Report { loss, ..Report::new(identity) },
            health,
        }
    }

    /// Sorts one page into the current group, a later one, or another file.
    pub(super) fn push(&mut self, found: ScannedPage) {
        let frame = found.frame;
        let current = self.group.number;
        if frame.identity != self.identity {
            if found.is_sound {
                self.foreign_pages.note(frame, found.offset);
            }
        } else if frame.group() == current {
            if self.insert(&found) {
                self.drop_misplaced_pages();
            }
        } else if self.group.is_last() || frame.group() < current {
            // Its group is over or can't exist, so the page is of no use.
        } else if found.is_sound {
            self.later_pages.insert(frame.number, found.into_owned());
        } else if frame.group() == current + 1 {
            self.later_pages.entry(frame.number).or_insert_with(|| found.into_owned());
        }
    }

    fn insert(&mut self, found: &ScannedPage) -> bool {
        let is_new = self.group.insert(found);
        if is_new {
            self.start.get_or_insert(found.offset);
            self.end = found.offset + PAGE as u64;
            if found.offset != found.frame.original_offset() {
                self.report.moved_pages += 1;
                self.health.note_damage();
            }
        }
        is_new
    }

    /// Drops the pages of groups after the next, which would otherwise pile up. They came before a
    /// page of this group, so they are misplaced, and not what follows a gap.
    fn drop_misplaced_pages(&mut self) {
        if !self.later_pages.is_empty() {
            self.later_pages.split_off(&self.identity.first_page(self.group.number + 2));
        }
    }

    /// Whether the group will get no more pages. The last one waits for the end of the input, since
    /// whatever follows it is damage too.
    pub(super) fn is_group_over(&self) -> bool {
        !self.group.is_last()
            && (self.group.has_every_page() || self.later_pages.len() > self.identity.reach())
    }

    /// Adds the group to the report, once it is over or the input has ended in it.
    pub(super) fn close_group(&mut self, scanner: &Scanner) {
        if !self.later_pages.is_empty() {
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
        if self.is_at_end() {
            let written_size = self.report.pages * PAGE as u64;
            self.report.extra_bytes = scanner.position().saturating_sub(written_size);
        }
        if self.group.number == 0 {
            if !self.group.slot(0).is_usable() {
                self.group.mend();
            }
            if self.group.slot(0).is_usable() {
                self.header = Some(self.group.bytes(0).into());
            }
        }
        match self.other_files(scanner).min_by_key(|file| file.offset) {
            Some(file) if file.is_appended => self.note_loss(Cause::Followed(file.offset)),
            Some(_) => self.note_loss(Cause::Mixed),
            None if !self.group.is_within_reach() => self.note_loss(self.group.loss().cause),
            None => {}
        }
        if self.report.extra_bytes > 0 || !self.group.has_every_page() {
            self.report.damaged_groups.push(self.group.number);
            self.health.note_damage();
        }
    }

    /// The other files in the input, as far as the group that was just closed.
    fn other_files(&self, scanner: &Scanner) -> impl Iterator<Item = Candidate> {
        let Report { pages, extra_bytes, .. } = self.report;
        let appended_from =
            if extra_bytes > 0 { self.end.max(pages * PAGE as u64) } else { u64::MAX };
        let mut files = self.foreign_pages.files(appended_from);
        files.extend(scanner.foreign_starts.first_file(self.header.as_deref(), appended_from));
        files.into_iter().map(|file| Candidate {
            is_appended: file.is_appended && file.offset >= self.end && self.is_at_end(),
            ..file
        })
    }

    /// The files in an input that has been read to its end, in the order of their offsets. There
    /// are none if there is only this one.
    pub(super) fn candidates(&self, scanner: &Scanner) -> Vec<Candidate> {
        let mut all: Vec<_> = self.other_files(scanner).collect();
        if !all.is_empty() {
            let offset = self.start.unwrap_or(0);
            all.push(Candidate { identity: Some(self.identity), offset, is_appended: false });
        }
        all.sort_by_key(|file| file.offset);
        all
    }

    /// Whether the group that was just closed is the last that there will be.
    pub(super) fn is_at_end(&self) -> bool {
        self.group.shape.is_none_or(|shape| shape.is_last())
    }

    /// Goes on to the next group that has any pages, and returns how many it passed over.
    pub(super) fn open_next_group(&mut self) -> u64 {
        let next = self.group.number + 1;
        let number = self.later_pages.values().next().map_or(next, |found| found.frame.group());
        if number > next {
            self.group.reset(next);
            self.group.assume_full();
            self.note_loss(self.group.loss().cause);
            self.report.add(number - next, self.identity.shape(next, GROUP_BYTES), 0);
        }
        self.group.reset(number);
        while let Some(entry) = self.later_pages.first_entry()
            && entry.get().frame.group() == number
        {
            let found = entry.remove();
            self.insert(&found);
        }
        number - next
    }

    /// Notes that the current group is beyond repair.
    pub(super) fn note_loss(&mut self, cause: Cause) {
        self.report.loss.get_or_insert(Loss { group: self.group.number, cause });
        self.health.note_loss();
    }
}
