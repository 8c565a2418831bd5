//! Sharing the jobs out between threads.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::outcome::Outcome;
use super::reporter::{FinishedJob, Reporter};
use super::{dry_run, removal};
use crate::Outputs;
use crate::cli::input::{Location, ReadOptions};
use crate::cli::os;
use crate::cli::plan::{Folder, Job, Listing, Orphan, OutputState, Plan, Task};
use crate::cli::report::{Name, Problem};
use crate::output::{self, Batch};
use crate::sync::{self, lock};

/// A file over this size keeps every core busy by itself. Such files take turns, which bounds
/// memory and spares a spinning disk from seeking between them.
const LARGE: u64 = 4 << 20;

/// The file system is the limit with small files, and it gains little from more.
const USEFUL_THREADS: usize = 8;

/// Calls `work` for each file of a listing, commits what it writes, and reports on it.
pub fn run(
    plan: &Plan,
    listing: &Listing,
    work: impl Fn(&Job, &ReadOptions) -> Result<Outcome, Problem> + Sync,
) {
    run_tasks(plan, listing, listing.tasks(), work);
}

/// The same, for tasks that the caller has taken from the listing or made itself.
pub fn run_tasks(
    plan: &Plan,
    listing: &Listing,
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&Job, &ReadOptions) -> Result<Outcome, Problem> + Sync,
) {
    let work = |job: &Job, reading: &ReadOptions| match plan.is_dry_run {
        true => dry_run::preview(job, listing.is_recursive(), plan),
        false => work(job, reading),
    };
    let queue = Queue { tasks, number: 0, folders: CreatedFolders::default(), orphans: Vec::new() };
    let runner = Runner {
        plan,
        queue: Mutex::new(queue),
        reporter: Mutex::new(Reporter::new(plan, listing.is_recursive())),
        reading: plan.reading_with_progress(),
        is_unordered: listing.is_unordered(),
        large_file_lock: Mutex::new(()),
    };
    let batch = Batch::new(&plan.outputs, |(number, finished), committed| {
        runner.finish_job(number, finished, committed);
    });
    if listing.has_many() {
        batch.expect_many();
    }
    let step = || runner.step(work, &batch);

    let (progress, is_over) = (&runner.reading.progress, AtomicBool::new(false));
    thread::scope(|scope| {
        if listing.has_many() && runner.is_unordered && progress.is_visible() {
            progress.share();
            let count = || listing.count(|| is_over.load(Ordering::Relaxed));
            let set_totals =
                move || count().map(|(files, bytes)| progress.set_totals(files, bytes));
            _ = thread::Builder::new().spawn_scoped(scope, set_totals);
        }
        // The first job runs alone, so that any prompt is for the first file, on a quiet terminal.
        if step() {
            thread::scope(|scope| {
                let is_shared = listing.has_many() && runner.is_unordered;
                for _ in 1..if is_shared { thread_count(plan) } else { 1 } {
                    // If the system has no thread to give, the others do its share.
                    _ = thread::Builder::new().spawn_scoped(scope, || while step() {});
                }
                while step() {}
            });
        }
        is_over.store(true, Ordering::Relaxed);
    });
    batch.finish();
    runner.finish(listing);
}

fn thread_count(plan: &Plan) -> usize {
    // While one thread waits for a batch to reach the disk, the others keep the cores busy.
    let wanted = sync::thread_count(plan.threads, USEFUL_THREADS, plan.outputs.syncs().into());
    // Each has a few files open, and the batches have half of the limit.
    wanted.min(output::open_file_limit() / 16)
}

/// What the threads of a run share.
struct Runner<'a, I> {
    plan: &'a Plan,
    queue: Mutex<Queue<I>>,
    reporter: Mutex<Reporter<'a>>,
    reading: ReadOptions,
    is_unordered: bool,
    large_file_lock: Mutex<()>,
}

/// The tasks that no thread has taken yet, and the work that is left for the end.
struct Queue<I> {
    tasks: I,
    /// The place in the report of the next file.
    number: u64,
    folders: CreatedFolders,
    orphans: Vec<Orphan>,
}

impl<I: Iterator<Item = Task>> Runner<'_, I> {
    /// Does one job, and returns whether there may be more.
    fn step(
        &self,
        work: impl Fn(&Job, &ReadOptions) -> Result<Outcome, Problem>,
        batch: &Batch<(u64, FinishedJob), impl Fn((u64, FinishedJob), io::Result<()>)>,
    ) -> bool {
        let Some((number, job)) = self.next_job() else { return false };
        let stop = lock(&self.reporter).stop.clone();
        let is_large = job.size.is_none_or(|size| size > LARGE);
        if is_large {
            // Finished files shouldn't wait for this one before they get their names.
            batch.drain();
        }
        let mut result = stop.map_or(Ok(()), Err).and_then(|()| {
            let _turn = is_large.then(|| lock(&self.large_file_lock));
            // Files that go one by one have a bar each.
            let own = (!self.is_unordered).then(|| self.plan.reading_with_progress());
            work(&job, own.as_ref().unwrap_or(&self.reading))
        });

        let output = result.as_mut().ok().and_then(|outcome| outcome.output.take());
        let name = output.as_ref().map(|output| output.name.clone());
        let is_new = matches!(job.output_state, OutputState::Unknown);
        let finished = FinishedJob { input: job.input, output: name, is_new, result };
        match output.map_or(Ok(None), |output| output.finish()) {
            Ok(Some(file)) => batch.push(file, (number, finished)),
            Ok(None) => self.finish_job(number, finished, Ok(())),
            Err(problem) => self.finish_job(number, finished, Err(problem.into())),
        }
        true
    }

    /// Deals with the tasks up to the next file. Folders are made here, under the lock, so
    /// that each is there before any thread gets a file that goes in it.
    fn next_job(&self) -> Option<(u64, Job)> {
        let mut queue = lock(&self.queue);
        loop {
            let is_stopped = lock(&self.reporter).stop.is_some();
            // With --json even a run that has stopped gives each input its object.
            if is_stopped && self.plan.json.is_none() {
                return None;
            }
            let (input, problem) = match queue.tasks.next()? {
                Task::File(job) => return Some((queue.take_number(), job)),
                Task::Skipped(why) => {
                    lock(&self.reporter).skip(why);
                    continue;
                }
                Task::Orphan(orphan) => {
                    queue.orphans.push(orphan);
                    continue;
                }
                Task::Folder(_) if is_stopped || self.plan.is_dry_run => continue,
                Task::Folder(folder) => {
                    let location = Location::Path(folder.path.clone());
                    let Err(problem) = queue.folders.create(folder, &self.plan.outputs) else {
                        continue;
                    };
                    (location, problem)
                }
                Task::Failed(input, problem) => (input, problem),
            };
            let finished = FinishedJob::without_output(input, Err(problem));
            lock(&self.reporter).add(queue.take_number(), finished);
        }
    }

    /// Takes a job whose output, if it has one, has been committed or has failed to be.
    fn finish_job(&self, number: u64, mut finished: FinishedJob, committed: io::Result<()>) {
        if let Err(error) = committed {
            let name = finished.output.take().unwrap_or_else(|| finished.input.name());
            finished.result = Err(Problem::io(&name, "create", error));
        }
        if let Ok(outcome) = &mut finished.result
            && let Some(stamp) = outcome.remove_input.take().filter(|_| outcome.problems.is_empty())
        {
            match removal::remove_input(&finished.input, &stamp, self.plan) {
                Ok(notice) => outcome.notices.extend(notice),
                Err(problem) => outcome.problems.push(problem),
            }
        }
        self.reading.progress.add_file();
        lock(&self.reporter).add(number, finished);
    }

    fn finish(self, listing: &Listing) {
        let Self { plan, queue, reporter, reading, .. } = self;
        drop(reading);
        let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut reporter = reporter.into_inner().unwrap_or_else(PoisonError::into_inner);
        // A file that was renamed has an orphan and a new output, and must not lose both.
        if reporter.new_file_failed && queue.orphans.iter().any(|orphan| orphan.is_removed) {
            plan.console
                .notice("nothing is removed, since a new file failed that may be a renamed one");
        }
        for orphan in &queue.orphans {
            let is_due = orphan.is_removed && !reporter.new_file_failed && reporter.stop.is_none();
            reporter.add_orphan(orphan, is_due.then(|| removal::remove_orphan(orphan, plan)));
        }
        if let Err(problem) = queue.folders.finish(&plan.outputs) {
            plan.console.report(&problem);
        }
        // A dry run doesn't walk a folder that it would pack.
        if reporter.stop.is_none() && (listing.is_recursive() || !plan.is_dry_run) {
            listing.mention_unmatched_patterns();
        }
        reporter.repeats.finish();
        if listing.is_recursive() {
            plan.console.notice(reporter.summary());
        }
    }
}

impl<I> Queue<I> {
    fn take_number(&mut self) -> u64 {
        self.number += 1;
        self.number - 1
    }
}

/// The folders that a run has made in a mirror. Their times are set last.
#[derive(Default)]
struct CreatedFolders(Vec<Folder>);

impl CreatedFolders {
    fn create(&mut self, folder: Folder, outputs: &Outputs) -> Result<(), Problem> {
        let made = outputs.create_folder(&folder.path, folder.mode);
        made.map_err(|error| Problem::io(&Name::new(&folder.path), "create", error))?;
        self.0.push(folder);
        Ok(())
    }

    /// Sets their times, which every new file in them has changed, and flushes what is left.
    fn finish(self, outputs: &Outputs) -> Result<(), Problem> {
        for Folder { path, modified, .. } in &self.0 {
            let now = path.metadata().and_then(|metadata| metadata.modified()).ok();
            // Some file systems refuse, and the data is worth more than the date.
            if let Some(time) = modified.filter(|&time| Some(time) != now)
                && os::open_folder(path)
                    .and_then(|folder| output::set_modified(&folder, time))
                    .is_ok()
            {
                outputs.note_changed(path);
            }
        }
        let name = Name::new(self.0.first().map_or(".".as_ref(), |top| top.path.as_os_str()));
        outputs.flush_folders().map_err(|error| Problem::io(&name, "flush to disk", error))
    }
}
