//! What the mirror's disk keeps of a time or a mode, learned by setting one and reading it back.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::cli::os;
use crate::output::{self, Temporary};

/// A time that moves by more nanoseconds than this has hit a limit of the disk, not been rounded.
const MAX_ROUNDING: i128 = 60_000_000_000;

/// Finds out what each output's disk keeps, by trying it on a scratch file there.
pub(super) struct Probes {
    /// By device. `None` where no file can be made.
    disks: HashMap<u64, Option<Probe>>,
    is_dry_run: bool,
}

struct Probe {
    scratch: Temporary,
    /// The distances from a stored time, in nanoseconds, that have been seen to round to it.
    rounded: RangeInclusive<i128>,
    keeps_execute_bit: Option<bool>,
    /// Dropped after the scratch file, since removing that changes the folder's time.
    _folder: FolderTime,
}

/// Puts a folder's time back when it is dropped.
struct FolderTime(PathBuf, SystemTime);

impl Probes {
    pub(super) fn new(is_dry_run: bool) -> Self {
        Self { disks: HashMap::new(), is_dry_run }
    }

    /// Whether an output has the time that its disk would make of `wanted`.
    pub(super) fn has_time(&mut self, path: &Path, output: &Metadata, wanted: SystemTime) -> bool {
        let Ok(stored) = output.modified() else { return false };
        stored == wanted
            || self.on_disk_of(path, output).is_some_and(|probe| probe.rounds(wanted, stored))
    }

    /// FAT and many shares show one mode for every file.
    pub(super) fn keeps_execute_bit(&mut self, path: &Path, output: &Metadata) -> bool {
        self.on_disk_of(path, output).is_none_or(Probe::keeps_execute_bit)
    }

    fn on_disk_of(&mut self, path: &Path, output: &Metadata) -> Option<&mut Probe> {
        // A dry run makes no scratch file where the answers are all but certain.
        let is_wanted = || !self.is_dry_run || !output::is_local(path);
        let probe = || is_wanted().then(|| Probe::beside(path).ok()).flatten();
        self.disks.entry(os::device(output)).or_insert_with(probe).as_mut()
    }
}

impl Probe {
    fn beside(path: &Path) -> io::Result<Self> {
        let folder = Path::new(".").join(path).with_file_name("");
        let time = FolderTime(folder.clone(), fs::metadata(&folder)?.modified()?);
        // It is closed, since some mounts answer from memory for as long as a new file is open.
        let create = |path: &Path| output::create_new(path, output::PRIVATE).map(drop);
        let ((), scratch) = Temporary::new(&folder, "", create)?;
        Ok(Self { scratch, rounded: 0..=0, keeps_execute_bit: None, _folder: time })
    }

    /// Rounding keeps times in order, so only a distance beyond those seen has to be tried.
    fn rounds(&mut self, wanted: SystemTime, stored: SystemTime) -> bool {
        let distance = match wanted.duration_since(stored) {
            Ok(later) => later.as_nanos().cast_signed(),
            Err(earlier) => -earlier.duration().as_nanos().cast_signed(),
        };
        if self.rounded.contains(&distance) {
            return true;
        }
        let path = self.scratch.path();
        let set = os::open_folder(path).and_then(|file| output::set_modified(&file, wanted));
        let kept = set.and_then(|()| fs::metadata(path)?.modified());
        let rounds = kept.is_ok_and(|kept| kept == stored);
        if rounds && distance.abs() < MAX_ROUNDING {
            self.rounded = distance.min(*self.rounded.start())..=distance.max(*self.rounded.end());
        }
        rounds
    }

    fn keeps_execute_bit(&mut self) -> bool {
        let path = self.scratch.path();
        let is_executable = || fs::metadata(path).is_ok_and(|now| os::is_executable(&now));
        *self.keeps_execute_bit.get_or_insert_with(|| {
            let was_executable = is_executable();
            _ = File::open(path).map(|file| os::make_executable(&file));
            !was_executable && is_executable()
        })
    }
}

impl Drop for FolderTime {
    fn drop(&mut self) {
        _ = os::open_folder(&self.0).and_then(|folder| output::set_modified(&folder, self.1));
    }
}
