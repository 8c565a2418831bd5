//! When `--rm` may be used.

use super::Plan;
use crate::cli::args::OutputOptions;
use crate::cli::input::{Input, Location};
use crate::cli::output::{Destination, Output};
use crate::cli::report::Problem;
use crate::output::Stamp;

impl Plan {
    /// Refuses `--rm` wherever xtink couldn't be sure that an output is safely on disk.
    pub fn check_removal(&self, out: &OutputOptions) -> Result<(), Problem> {
        let is_stdout = out.output().is_some_and(|to| Destination::named(Some(to)).is_stdout());
        let is_file = |input: &Location| input.path().is_some() && input.descriptor().is_none();
        Err(Problem::usage(match () {
            () if !out.rm => return Ok(()),
            () if !self.outputs.syncs() => "--rm waits for the flush that --no-sync leaves out",
            () if is_stdout => "--rm can't be used with stdout, whose reader may yet fail",
            () if !self.inputs.iter().all(is_file) => "--rm removes files, not stdin or a URL",
            () => return Ok(()),
        }))
    }

    /// With `--rm`, the state that an input must still be in when its output has been committed.
    pub fn removal(
        &self,
        out: &OutputOptions,
        input: &Input,
        output: &Output,
    ) -> Result<Option<Stamp>, Problem> {
        match input.stream().zip(input.metadata.as_ref()) {
            _ if !out.rm => Ok(None),
            Some((stream, metadata)) if output.is_new_file() => {
                Ok(Some(Stamp::of_open(stream.file(), metadata)))
            }
            _ => Err(Problem::usage(format_args!(
                "{}: --rm needs a regular file as the input, and another as the output",
                input.name
            ))),
        }
    }
}
