//! `xtink completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::{Cli, Completions};
use crate::output;

pub fn run(args: &Completions) -> anyhow::Result<()> {
    Ok(output::print(script(args.shell))?)
}

pub fn script(shell: Shell) -> Vec<u8> {
    // Into memory, because `generate` panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "xtink", &mut script);
    script
}
