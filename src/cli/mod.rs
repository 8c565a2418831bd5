//! The `xtink` command: arguments become a plan, jobs carry it out, and outputs are committed.
//!
//! Each module uses only those before it in this list:
//!
//! | module | job |
//! |---|---|
//! | `os`, `parse` | what differs between systems; the values of options |
//! | `report` | names, problems, notices, progress and JSON |
//! | `input`, `output` | where data comes from, and where it goes |
//! | `args` | the command line, its help, and what each command reads and writes |
//! | `plan` | the arguments resolved once, and the list of files that follows from them |
//! | `keys` | key files, passphrases and prompts |
//! | `vaults` | opening a vault, and the messages about one |
//! | `trees` | a file, an archive, a mirror or a vault as a tree, with the run's keys |
//! | `jobs` | running one job for each file, side by side, and reporting in order |
//! | `commands` | what each command does with one file |

mod args;
mod commands;
mod input;
mod jobs;
mod keys;
mod os;
mod output;
mod parse;
mod plan;
mod report;
mod trees;
mod vaults;

use std::process::ExitCode;

use crate::Backend;
use crate::cli::plan::Plan;
use crate::cli::report::{Console, Name, Problem, Status};

/// Runs the `xtink` command on this process's arguments, and takes over its signals.
pub fn main() -> ExitCode {
    os::init();
    crate::store::on_delay(|bucket, cause| report::say_retrying(&Name::new(bucket), cause));
    let status = run().unwrap_or_else(|error| {
        let console = Console::new(false);
        console.report(&error.into());
        console.status()
    });
    ExitCode::from(status as u8)
}

fn run() -> anyhow::Result<Status> {
    // This also runs the cross-check, before any of the user's data is touched.
    let backend = Backend::current();
    let name = backend.as_ref().map_or("", |backend| backend.name());
    let cli = match args::parse(name) {
        Ok(cli) => cli,
        Err(message) => {
            backend?;
            return args::show(message);
        }
    };
    // It lasts as long as the process, so that the threads of a server can hold it too.
    let plan: &Plan = Box::leak(Box::new(Plan::new(&cli)));
    let carry_out = || {
        backend?;
        plan.check()?;
        commands::run(&cli.command, plan)
    };
    if let Err(error) = carry_out() {
        jobs::abandon(plan, &error.into());
    }
    for problem in Problem::of_leftovers() {
        plan.console.report(&problem);
    }
    Ok(plan.console.status())
}
