//! The `xtink` command. It uses nothing of the library but its public API.

mod args;
mod commands;
mod help;
mod input;
mod locking;
#[cfg(test)]
mod manual;
mod name;
mod opener;
mod os;
mod output;
mod parse;
mod problem;
mod progress;
mod prompt;
mod report;
mod secrets;
mod session;
mod usage;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use xtink::Backend;

use crate::args::Cli;
use crate::problem::Status;
use crate::session::Session;

fn main() -> ExitCode {
    os::init();
    let status = run().unwrap_or_else(|error| problem::report(&error));
    ExitCode::from(status as u8)
}

fn run() -> anyhow::Result<Status> {
    // This also runs the cross-check, before any of the user's data is touched.
    let backend = Backend::current()?;
    let version = format!("{} ({})", env!("CARGO_PKG_VERSION"), backend.name());
    let matches = Cli::command().version(version).try_get_matches();
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => return usage::show(error),
    };
    let mut session = Session::new(cli.global);
    commands::run(cli.command, &mut session)?;
    Ok(session.status())
}
