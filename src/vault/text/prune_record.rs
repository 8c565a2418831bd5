//! What one prune records for the next.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, Write};

use super::Error;
use super::lines::{BAD_FIELD, Lines};
use crate::vault::version::{Id, Time, VersionId};

const PRUNE_FORMAT: &str = "xtink-prune";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct PruneRecord {
    /// The packs that no version uses, and when each was first seen to be so.
    pub unused: BTreeMap<Id, Time>,
    /// The versions whose successor has been pruned.
    pub superseded: BTreeSet<VersionId>,
    /// The versions that a prune has removed, or has found to be missing. None is ever forgotten,
    /// since another machine's child of one may arrive at any time.
    pub removed: BTreeSet<VersionId>,
}

impl PruneRecord {
    /// What two records say together. A pack counts as unused only if both say so, and from the
    /// later time.
    pub fn merge(mut self, other: Self) -> Self {
        self.unused.retain(|pack, _| other.unused.contains_key(pack));
        for (pack, time) in &mut self.unused {
            *time = other.unused[pack].max(*time);
        }
        self.superseded.extend(other.superseded);
        self.removed.extend(other.removed);
        self
    }

    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        writeln!(output, "{PRUNE_FORMAT}\t1")?;
        for (pack, time) in &self.unused {
            writeln!(output, "unused\t{pack}\t{time}")?;
        }
        for version in &self.superseded {
            writeln!(output, "superseded\t{version}")?;
        }
        for version in &self.removed {
            writeln!(output, "removed\t{version}")?;
        }
        writeln!(output, "end")
    }

    pub fn read(input: impl BufRead) -> Result<Self, Error> {
        let mut record = Self::default();
        let mut lines = Lines::new(input);
        if lines.expect(PRUNE_FORMAT, |fields| fields.value::<u32>())? != 1 {
            return Err(Error::TooNew);
        }
        lines.body(|kind, fields| {
            match kind {
                b"unused" => _ = record.unused.insert(fields.value()?, fields.value()?),
                b"superseded" => _ = record.superseded.insert(fields.value()?),
                b"removed" => _ = record.removed.insert(fields.value()?),
                _ => return Err(BAD_FIELD),
            }
            Ok(())
        })?;
        Ok(record)
    }
}
