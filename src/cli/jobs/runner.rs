//! Sharing the jobs out between threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, mem, thread};

use super::outcome::Outcome;
use super::reporter::{FinishedJob, Reporter};
use super::{dry_run, removal};
use crate::Outputs;
use crate::cli::input::{Location, ReadOptions};
use crate::cli::os;
use crate::cli::plan::{Folder, InputKind, Job, Listing, Plan, Task};
use crate::cli::report::{Name, Problem};
use crate::mirror::Orphan;
use crate::output::{self, Batch};
use crate::sync::{self, lock};

/// A file over this size keeps every core busy by itself. Such files take turns, which bounds
/// memory and spares a spinning disk from seeking between them.
const LARGE_FILE: u64 = 4 << 20;

/// The file system is the limit with small files, and it gains little from more.
const USEFUL_THREADS: usize = 8;

/// What a command does with one file.
type Work<'a> = dyn Fn(&Job, &ReadOptions) -> Result<Outcome, Problem> + Sync + 'a;

/// Calls `work` for each file of a listing, commits what it writes, and reports on it.
pub fn run(
    plan: &Plan,
    listing: &Listing,
    work: impl Fn(&Job, &ReadOptions) -> Result<Outcome, Problem> + Sync,
) {
    if listing.is_recursive() {
        run_tasks(plan, listing, listing.tasks(), work);
    } else {
        run_checked(plan, listing, listing.tasks().collect(), work);
    }
}

/// The same, for named files. A person hears of those that can't work before any other is started.
pub fn run_checked(
    plan: &Plan,
    listing: &Listing,
    mut tasks: Vec<Task>,
    work: impl Fn(&Job, &ReadOptions) -> Result<Outcome, Problem> + Sync,
) {
    if plan.reports_failures_first() && listing.has_many() {
        tasks = dry_run::failures_first(tasks, listing, plan);
    }
    run_tasks(plan, listing, tasks, work);
}

/// The same, for tasks that the caller has taken from the listing or made itself.
pub fn run_tasks(
    plan: &Plan,
    listing: &Listing,
    tasks: impl IntoIterator<Item = Task, IntoIter: Send>,
    work: impl Fn(&Job, &ReadOptions) -> Result<Outcome, Problem> + Sync,
) {
    let queue = Queue {
        tasks: Box::new(tasks.into_iter().fuse()),
        next_number: 0,
        folders: Vec::new(),
        links: Vec::new(),
        orphans: Vec::new(),
    };
    let runner = Runner {
        plan,
        listing,
        work: &work,
        queue: Mutex::new(queue),
        reporter: Mutex::new(Reporter::new(plan, listing.is_recursive())),
        reading: plan.reading_with_progress(),
        is_unordered: listing.is_unordered(),
        large_file_lock: Mutex::new(()),
    };
    runner.run_jobs();
    runner.finish();
}

/// What the threads of a run share.
struct Runner<'a> {
    plan: &'a Plan,
    listing: &'a Listing<'a>,
    work: &'a Work<'a>,
    queue: Mutex<Queue<'a>>,
    reporter: Mutex<Reporter<'a>>,
    reading: ReadOptions,
    is_unordered: bool,
    large_file_lock: Mutex<()>,
}

/// The tasks that no thread has taken yet, and the work that is left for the end.
struct Queue<'a> {
    tasks: Box<dyn Iterator<Item = Task> + Send + 'a>,
    /// The place in the report of the next file.
    next_number: u64,
    /// The folders that have been made. Their times are set last.
    folders: Vec<Folder>,
    /// The jobs that make symlinks. They come after all others, so nothing is written through one.
    links: Vec<Job>,
    orphans: Vec<Orphan>,
}

/// A job whose work is done, and whose output may be waiting to be committed.
struct PendingJob {
    number: u64,
    job: Job,
    output: Option<Name>,
    result: Result<Outcome, Problem>,
}

impl Runner<'_> {
    fn run_jobs(&self) {
        let batch = Batch::new(&self.plan.outputs, |job, committed| self.commit(job, committed));
        if self.listing.has_many() {
            batch.expect_many();
        }
        self.share_out(|| match self.next_job() {
            Some((number, job)) => {
                self.run_job(number, job, &batch);
                true
            }
            None => false,
        });
        batch.drain();

        let links = mem::take(&mut lock(&self.queue).links);
        for job in links {
            if self.should_end() {
                break;
            }
            let number = lock(&self.queue).take_number();
            self.run_job(number, job, &batch);
        }
        batch.finish();
    }

    /// Calls `step` on as many threads as help, until it says that there is no more to do.
    fn share_out(&self, step: impl Fn() -> bool + Sync) {
        let is_shared = self.listing.has_many() && self.is_unordered;
        let threads = if is_shared { thread_count(self.plan) } else { 1 };
        let progress = &self.reading.progress;
        let is_over = AtomicBool::new(false);
        let count_for_progress = || {
            if let Some((files, bytes)) = self.listing.count(|| is_over.load(Ordering::Relaxed)) {
                progress.set_totals(files, bytes);
            }
        };
        thread::scope(|scope| {
            if is_shared && progress.is_visible() {
                progress.share();
                _ = thread::Builder::new().spawn_scoped(scope, count_for_progress);
            }
            // The first job runs alone, so that any prompt is for the first file, on a quiet terminal.
            if step() {
                thread::scope(|scope| {
                    for _ in 1..threads {
                        // If the system has no thread to give, the others do its share.
                        _ = thread::Builder::new().spawn_scoped(scope, || while step() {});
                    }
                    while step() {}
                });
            }
            is_over.store(true, Ordering::Relaxed);
        });
    }

    /// Deals with the tasks up to the next file. Folders are made here, under the lock, so
    /// that each is there before any thread gets a file that goes in it.
    fn next_job(&self) -> Option<(u64, Job)> {
        let mut queue = lock(&self.queue);
        while !self.should_end() {
            match queue.tasks.next()? {
                Task::File(job) if self.makes_link(&job) => queue.links.push(job),
                Task::File(job) => return Some((queue.take_number(), job)),
                Task::Folder(folder) => self.create_folder(folder, &mut queue),
                Task::Skipped(reason) => lock(&self.reporter).skip(reason),
                Task::Failed(input, problem) => self.fail(queue.take_number(), input, problem),
                Task::Orphan(orphan) => queue.orphans.push(orphan),
            }
        }
        None
    }

    fn makes_link(&self, job: &Job) -> bool {
        job.kind == InputKind::StoredLink && self.listing.restores_links()
    }

    /// With `--json`, even a run that has stopped goes on to give each input its object.
    fn should_end(&self) -> bool {
        self.plan.json.is_none() && lock(&self.reporter).stop.is_some()
    }

    fn create_folder(&self, folder: Folder, queue: &mut Queue) {
        if self.plan.is_dry_run || lock(&self.reporter).stop.is_some() {
            return;
        }
        if folder.loses_acl {
            let notice = "a mirror keeps no ACLs, so this folder's is left out";
            self.plan.console.notice_once(&Name::new(&folder.input), notice);
        }
        match self.plan.outputs.create_folder(&folder.path, folder.mode) {
            Ok(()) => queue.folders.push(folder),
            Err(error) => {
                let problem = Problem::io(&Name::new(&folder.path), "create", error);
                self.fail(queue.take_number(), Location::Path(folder.path), problem);
            }
        }
    }

    fn fail(&self, number: u64, input: Location, problem: Problem) {
        lock(&self.reporter).add(number, FinishedJob { input, output: None, result: Err(problem) });
    }

    fn run_job(
        &self,
        number: u64,
        job: Job,
        batch: &Batch<PendingJob, impl Fn(PendingJob, io::Result<()>)>,
    ) {
        let is_large = job.size().is_none_or(|size| size > LARGE_FILE);
        if is_large {
            // Finished files shouldn't wait for this one before they get their names.
            batch.drain();
        }
        let result = self.work_on(&job, is_large);
        let mut pending = PendingJob { number, job, output: None, result };

        let Ok(outcome) = &mut pending.result else { return self.finish_job(pending) };
        let Some(output) = outcome.output.take() else {
            pending.output = outcome.link.take();
            return self.finish_job(pending);
        };
        pending.output = Some(output.name.clone());
        match output.finish() {
            Ok(Some(file)) => batch.push(file, pending),
            Ok(None) => self.finish_job(pending),
            Err(problem) => self.finish_job(PendingJob { result: Err(problem), ..pending }),
        }
    }

    fn work_on(&self, job: &Job, is_large: bool) -> Result<Outcome, Problem> {
        if let Some(problem) = &lock(&self.reporter).stop {
            return Err(problem.clone());
        }
        if self.plan.is_dry_run {
            return dry_run::preview(job, self.listing, self.plan);
        }
        let _turn = if is_large { Some(lock(&self.large_file_lock)) } else { None };
        if self.is_unordered {
            (self.work)(job, &self.reading)
        } else {
            // Files that go one by one have a bar each.
            (self.work)(job, &self.plan.reading_with_progress())
        }
    }

    /// Takes a job whose new file has been committed, or has failed to be.
    fn commit(&self, mut pending: PendingJob, committed: io::Result<()>) {
        if let Err(error) = committed {
            let name = pending.output.take().expect("a new file has a name");
            pending.result = Err(pending.job.hint_if_too_long(Problem::io(&name, "create", error)));
        }
        self.finish_job(pending);
    }

    /// Removes the input if that is wanted and all has gone well, and reports on the job.
    fn finish_job(&self, PendingJob { number, job, output, mut result }: PendingJob) {
        if let Ok(outcome) = &mut result
            && outcome.problems.is_empty()
            && let Some(original) = outcome.remove_input.take()
        {
            match removal::remove_input(&job.input, &original, self.plan) {
                Ok(notice) => outcome.notices.extend(notice),
                Err(problem) => outcome.problems.push(problem),
            }
        }
        self.reading.progress.add_file();
        lock(&self.reporter).add(number, FinishedJob { input: job.input, output, result });
    }

    fn finish(self) {
        let Self { plan, listing, queue, reporter, reading, .. } = self;
        // This takes the progress bar away.
        drop(reading);
        let queue = lock(&queue);
        let mut reporter = lock(&reporter);

        remove_orphans(&queue.orphans, &mut reporter, plan);
        if let Err(problem) = finish_folders(&queue.folders, &plan.outputs) {
            plan.console.report(&problem);
        }
        // A dry run doesn't walk a folder that it would pack.
        if reporter.stop.is_none() && (listing.is_recursive() || !plan.is_dry_run) {
            listing.mention_unmatched_patterns();
        }
        reporter.finish();
    }
}

impl Queue<'_> {
    fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number - 1
    }
}

fn thread_count(plan: &Plan) -> usize {
    // While one thread waits for a batch to reach the disk, the others keep the cores busy.
    let wanted = sync::thread_count(plan.threads, USEFUL_THREADS, plan.outputs.syncs().into());
    // Each has a few files open, and the batches have half of the limit.
    wanted.min(output::open_file_limit() / 16)
}

/// After any failure nothing is removed. What failed may have been renamed or moved, and then an
/// orphan is its only encrypted copy.
fn remove_orphans(orphans: &[Orphan], reporter: &mut Reporter, plan: &Plan) {
    let may_remove = !reporter.has_failures();
    if !may_remove && orphans.iter().any(|orphan| orphan.is_removed) {
        plan.console.notice("nothing is removed, since something has failed");
    }
    for orphan in orphans {
        if may_remove && orphan.is_removed && reporter.stop.is_none() {
            reporter.add_removal(orphan, removal::remove_orphan(orphan, plan));
        } else {
            reporter.add_orphan(orphan);
        }
    }
}

/// Sets the folders' times, which every new file in them has changed, and flushes what is left.
fn finish_folders(folders: &[Folder], outputs: &Outputs) -> Result<(), Problem> {
    for Folder { path, modified, .. } in folders {
        let Some(time) = *modified else { continue };
        if path.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|now| now == time) {
            continue;
        }
        // Some file systems refuse, and the data is worth more than the date.
        if os::open_folder(path).and_then(|folder| output::set_modified(&folder, time)).is_ok() {
            outputs.note_changed(path);
        }
    }
    let name = folders.first().map_or(Name::new("."), |top| Name::new(&top.path));
    outputs.flush_folders().map_err(|error| Problem::io(&name, "flush to disk", error))
}
