//! One file of a vault, read at any offset from the packs that hold its runs.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::file::File;
use crate::sync::lock;
use crate::vault::{Item, Pack, Vault, Version, read_run};
use crate::{Plaintext, ReadAt};

struct Runs {
    vault: Arc<Vault>,
    size: u64,
    /// In order. What none of them covers is a hole.
    runs: Vec<PlacedRun>,
    packs: Vec<Pack>,
    /// The parts of the file that zeros have stood in for.
    filled_gaps: Arc<Mutex<Vec<Range<u64>>>>,
    /// The indices of the packs whose gaps are among those.
    packs_with_gaps: Mutex<Vec<usize>>,
}

struct PlacedRun {
    in_file: Range<u64>,
    /// An index into [`Runs::packs`], and where the run starts in that pack.
    pack: usize,
    offset: u64,
}

pub(super) fn open(vault: &Arc<Vault>, version: &Version, item: &Item) -> io::Result<File> {
    let Some(contents) = item.contents() else { return File::plain(Vec::new()) };
    let mut indices: Vec<_> = version.data(contents).map(|run| run.pack).collect();
    indices.sort_unstable();
    indices.dedup();
    let mut runs = Vec::new();
    let mut size = 0;
    for run in version.runs(contents) {
        if let Ok(pack) = indices.binary_search(&run.pack) {
            runs.push(PlacedRun { in_file: size..size + run.len, pack, offset: run.offset });
        }
        size += run.len;
    }
    let packs: Vec<_> = indices.iter().map(|&index| version.packs[index as usize]).collect();
    // Most files are in one pack. If that is lost, it is better to fail before anything is sent.
    if let [only] = &packs[..] {
        vault.pack(only)?.random()?;
    }

    let filled_gaps = Arc::<Mutex<_>>::default();
    let mut file = File::plain(Runs {
        vault: vault.clone(),
        size,
        runs,
        packs,
        filled_gaps: filled_gaps.clone(),
        packs_with_gaps: Mutex::default(),
    })?;
    // This is what tells it from the files that other versions have at its path.
    file.salt = contents.digest;
    file.filled_gaps = filled_gaps;
    Ok(file)
}

impl Runs {
    /// A pack knows all of its gaps once one has been read, so they are taken over only once.
    fn note_gaps(&self, index: usize, pack: &Plaintext) {
        let gaps = lock(&pack.filled_gaps);
        let mut noted = lock(&self.packs_with_gaps);
        if gaps.is_empty() || noted.contains(&index) {
            return;
        }
        noted.push(index);
        for run in self.runs.iter().filter(|run| run.pack == index) {
            let len = run.in_file.end - run.in_file.start;
            let in_file =
                |offset: u64| run.in_file.start + offset.saturating_sub(run.offset).min(len);
            let touched = gaps.iter().map(|gap| in_file(gap.start)..in_file(gap.end));
            lock(&self.filled_gaps).extend(touched.filter(|gap| !gap.is_empty()));
        }
    }
}

impl ReadAt for Runs {
    /// Reads from one run or one hole.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let most = buffer.len() as u64;
        let len_up_to = |end: u64| end.saturating_sub(offset).min(most) as usize;
        let next = self.runs.get(self.runs.partition_point(|run| run.in_file.end <= offset));
        let Some(run) = next.filter(|run| run.in_file.start <= offset && most > 0) else {
            let len = len_up_to(next.map_or(self.size, |run| run.in_file.start));
            buffer[..len].fill(0);
            return Ok(len);
        };
        let pack = self.vault.pack(&self.packs[run.pack])?;
        let buffer = &mut buffer[..len_up_to(run.in_file.end)];
        let len = read_run(&pack, buffer, run.offset + (offset - run.in_file.start))?;
        self.note_gaps(run.pack, &pack);
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }
}
