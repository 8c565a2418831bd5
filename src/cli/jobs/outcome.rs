//! The result of one job.

use serde_json::Value;

use crate::cli::output::Output;
use crate::cli::report::Problem;
use crate::output::Stamp;

/// What a job has written, and what to report. A job that fails returns a [`Problem`] instead.
#[derive(Default)]
pub struct Outcome {
    /// A whole output, to be committed.
    pub output: Option<Output>,
    /// The input as it was opened, if it is to be removed once the output is safe.
    pub remove_input: Option<Stamp>,
    /// Whether there was nothing to do.
    pub is_unchanged: bool,
    /// The report for stdout, without `--json`.
    pub text: String,
    /// The command's own keys of the object for `--json`.
    pub json: Value,
    /// What to say on stderr, once any output has been committed.
    pub notices: Vec<String>,
    /// What makes the job count as failed, though it has a report or an output.
    pub problems: Vec<Problem>,
}

impl Outcome {
    pub fn of(output: Output) -> Self {
        Self { output: Some(output), ..Self::default() }
    }

    pub fn unchanged() -> Self {
        Self { is_unchanged: true, ..Self::default() }
    }
}
