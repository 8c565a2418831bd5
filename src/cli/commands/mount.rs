//! `xtink mount`

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, io, thread};

use anyhow::{Context, Result};
use rustix::io::Errno;

use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem};
use crate::cli::trees::{AsArchive, OpenTree, Purpose, Shape, TreeOpener};
use crate::cli::{args, os, output};
use crate::mount::{Mount, Options};

const DEVICE: &str = "/dev/fuse";

/// A mount that nobody uses ends well within this time of being unmounted.
const TIME_TO_END: Duration = Duration::from_millis(500);

enum Event {
    AskedToStop,
    Ended(io::Result<()>),
}

pub fn run(args: &args::Mount, plan: &'static Plan) -> Result<()> {
    output::check_stdout(&plan.outputs)?;
    if args.background && !os::Background::is_this_process() {
        return start_in_background();
    }
    let name = Name::new(&args.folder);
    check_folder(&args.folder, &name, plan.inputs[0].path())?;
    let opener = TreeOpener::new(Purpose::Mount, &args.open, args.salvage, plan)?;
    opener.set_at(&args.at);
    let open = |location: &Location| {
        if args.versions {
            opener.versions(location)
        } else {
            opener.tree(location, AsArchive::IfItHoldsOne)
        }
    };
    let Some(open) = opener.prepare_each(open).pop() else { return Ok(()) };

    os::catch_stop_signals().context("can't watch for signals")?;
    let mut mount = mount(open, args, plan).map_err(|error| explain(&name, error))?;
    let mut unmounter = mount.unmounter();
    let line = [args.folder.as_os_str().as_bytes(), b"\n"].concat();
    if args.background {
        os::Background::detach(&line).context("can't go into the background")?;
    } else {
        // `report::print` would end the process at a broken pipe, and leave the mount behind.
        let printed = os::stdout().and_then(|mut stdout| io::Write::write_all(&mut stdout, &line));
        printed.map_err(|error| Problem::io(&Name::stdout(), "write", error))?;
        plan.console.advise("mounted until Ctrl-C");
    }

    let (ended, events) = mpsc::channel();
    let asked = ended.clone();
    thread::Builder::new().spawn(move || {
        os::wait_until_asked_to_stop();
        asked.send(Event::AskedToStop)
    })?;
    thread::Builder::new().spawn(move || ended.send(Event::Ended(mount.run())))?;
    if let Event::Ended(outcome) = events.recv()? {
        return Ok(outcome.map_err(|error| Problem::io(&name, "keep it mounted", error))?);
    }
    unmounter.unmount().map_err(|error| suggest_unmounting(&name, "unmount", error))?;
    if events.recv_timeout(TIME_TO_END).is_err() {
        plan.console
            .notice(format_args!("{name}: unmounted; programs still in it will get errors"));
    }
    Ok(())
}

fn start_in_background() -> Result<()> {
    let (background, line) = os::Background::start().context("can't start in the background")?;
    report::print(line)?;
    background.leave_running();
    Ok(())
}

fn check_folder(folder: &Path, name: &Name, source: Option<&Path>) -> Result<(), Problem> {
    let first = fs::read_dir(folder).and_then(|mut entries| entries.next().transpose());
    let first = first.map_err(|error| match Errno::from_io_error(&error) {
        Some(Errno::NOTCONN) => suggest_unmounting(name, "mount over a mount that has died", error),
        Some(Errno::NOENT) => Problem::io(name, "mount", error)
            .hint(format_args!("make it first: `mkdir -p {}`", name.for_shell())),
        _ => Problem::io(name, "mount", error),
    })?;
    // The mount would have to read itself.
    if let Some(source) = source
        && let Ok(source) = source.canonicalize()
        && folder.canonicalize().is_ok_and(|folder| folder.starts_with(source))
    {
        return Err(Problem::failed(name, "is inside the source").hint("mount it somewhere else"));
    }
    if first.is_some() {
        return Err(Problem::failed(name, "is not empty")
            .hint("a mount would hide what is in it, so name an empty folder"));
    }
    Ok(())
}

fn mount(open: OpenTree, args: &args::Mount, plan: &Plan) -> io::Result<Mount> {
    let tree = open.tree.clone();
    let options = Options {
        allows_others: args.allow_other,
        has_original_modes: open.shape == Shape::Archive || open.tree.is_from_vault(),
        is_remote: matches!(open.location, Location::Url(_)),
        size: open.stored_size.or_else(|| used_on_disk(open.location.path()?)).unwrap_or(0),
        threads: plan.threads,
        on_error: Box::new(move |path: &Path, act: &str, error| {
            open.opener.warnings.report(open.opener.explain(&open.name_of(path), act, error));
        }),
    };
    Mount::new(tree, &args.folder, options)
}

/// The bytes in use on a folder's disk. They stand in for its own size, which would take a walk.
fn used_on_disk(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    disk.f_blocks.checked_sub(disk.f_bfree)?.checked_mul(disk.f_frsize)
}

fn explain(name: &Name, error: io::Error) -> Problem {
    // The error may be what fusermount3 printed, which ends with a newline.
    let cause = error.to_string().trim_end().to_owned();
    let hint = if cause.contains("user_allow_other") {
        "root can allow --allow-other with the line `user_allow_other` in /etc/fuse.conf"
    } else {
        "mounting needs FUSE and the package fuse3; `xtink serve` needs neither"
    };
    // The error doesn't say whether it is about the device, so that is tried by itself.
    match fs::File::options().read(true).write(true).open(DEVICE) {
        Ok(_) => Problem::io(name, "mount", io::Error::other(cause)).hint(hint),
        Err(error) => Problem::io(&Name::new(DEVICE), "open", error).hint(hint),
    }
}

fn suggest_unmounting(name: &Name, act: &str, error: io::Error) -> Problem {
    Problem::io(name, act, error).hint(format_args!("run `fusermount3 -uz {}`", name.for_shell()))
}
