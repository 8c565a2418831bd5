//! Reading a collection from front to back, which is all that a pipe allows.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Entry, Error, Result, Selection};

/// One pass over the chosen entries of a collection, and their data.
pub(crate) trait EntryReader {
    /// A folder comes before what is in it, and a file before its hard links.
    fn next(&mut self) -> Result<Option<Next>>;

    /// Lets files come in whatever order is quickest to read. It is called before anything else.
    fn allow_any_order(&mut self) {}

    /// Says where the entries will be written. The folders above chosen entries then need their
    /// owners and attributes, and the reader may keep a temporary file there.
    fn expect_restore_into(&mut self, _folder: &Path) {}

    /// Has the pass give entries that may be forged, which it would otherwise report as lost.
    fn salvage(&mut self) {}

    /// After the last entry, those that were given as intact and have since turned out to be forged.
    fn take_contradicted(&mut self) -> Vec<Entry> {
        Vec::new()
    }

    /// Whether a later entry may have the latest one's name, lead through it or link to it. If none
    /// can, a restore need not remember that name.
    fn may_recur(&self) -> bool {
        true
    }

    /// The next run of the current file's bytes, with its offset. What no run covers is a hole.
    fn next_run(&mut self) -> Result<Option<(u64, &[u8])>>;

    /// The file that a chosen hard link is another name for, whether or not that was chosen.
    fn original_of(&mut self, link: &Entry) -> Result<Entry>;

    /// Makes what [`original_of`](Self::original_of) gave the current file, and describes it fully.
    fn go_back_to(&mut self, file: &Entry) -> Result<Entry>;

    fn selection(&self) -> &Selection;

    /// Ends the pass.
    fn finish(&mut self) -> Findings;
}

/// The next thing that an [`EntryReader`] finds.
pub(crate) enum Next {
    /// A chosen entry. If it is a file, it becomes the current one.
    Intact(Entry),
    /// A chosen entry that is known to exist, and can't be had.
    Lost(Entry, Error),
    /// A folder that wasn't chosen, but leads to something that was.
    Above(Entry),
}

/// What a pass has learnt about the collection as a whole.
#[derive(Default)]
pub(crate) struct Findings {
    /// It now knows the names that are [missing](Selection::missing).
    pub selection: Selection,
    pub gaps: Vec<Gap>,
    /// Whether an archive's index disagreed with a header, and so is forged or faulty.
    pub is_index_wrong: bool,
    /// What is wrong with the end of an archive's file, if anything is.
    pub bad_end: Option<Arc<Error>>,
}

impl Findings {
    /// Fails if entries may be missing, or may be forged.
    pub(crate) fn check(self) -> Result<()> {
        match self.gaps.into_iter().find(|gap| gap.may_hide_members || gap.leaves_doubt) {
            Some(gap) => Err(gap.cause),
            None => Ok(()),
        }
    }
}

/// A stretch of an archive where headers should be, and can't be read.
#[derive(Debug)]
pub(crate) struct Gap {
    pub(crate) bytes: Range<u64>,
    cause: Error,
    pub(crate) may_hide_members: bool,
    pub(crate) leaves_doubt: bool,
}

impl Gap {
    pub(crate) fn new(bytes: Range<u64>, cause: Error, may_hide_members: bool) -> Self {
        Self { bytes, cause, may_hide_members, leaves_doubt: false }
    }

    /// Where it starts in the plaintext.
    pub(crate) fn start(&self) -> u64 {
        self.bytes.start
    }

    /// Where the next member was found, if one was.
    pub(crate) fn end(&self) -> Option<u64> {
        if self.bytes.end == u64::MAX { None } else { Some(self.bytes.end) }
    }

    /// The first thing that was wrong with it.
    pub(crate) fn cause(&self) -> &Error {
        &self.cause
    }

    /// Whether members whose names are unknown may have been in it. If not, it holds only the
    /// index or the end marker, or the index has named its members.
    pub(crate) fn may_hide_members(&self) -> bool {
        self.may_hide_members
    }

    /// Whether there are members from here on that nothing confirms. They are most likely genuine,
    /// but a file in the archive could have been crafted to pass for them.
    pub(crate) fn leaves_doubt(&self) -> bool {
        self.leaves_doubt
    }

    /// What is wrong at `offset`, if that is in one of `gaps`, which are in order.
    pub(crate) fn cause_at(gaps: &[Self], offset: u64) -> Option<Error> {
        let gap = gaps.get(gaps.partition_point(|gap| gap.bytes.end <= offset))?;
        if gap.bytes.contains(&offset) { gap.cause.repeated() } else { None }
    }
}
