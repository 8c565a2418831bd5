//! The result of one job.

use serde_json::Value;

use crate::cli::output::Output;
use crate::cli::report::{Name, Problem};
use crate::output::Stamp;

/// What a job has written, and what to report. A job that fails returns a [`Problem`] instead.
#[derive(Default)]
pub struct Outcome {
    /// A whole output, to be committed.
    pub output: Option<Output>,
    /// The symlink that was made in place of an output.
    pub link: Option<Name>,
    /// The input as it was read, if it is to be removed once the output is safe.
    pub remove_input: Option<Original>,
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

/// What an input must still be if `--rm` is to remove it.
pub enum Original {
    File(Stamp),
    /// A symlink with this target.
    Symlink(Vec<u8>),
}

impl Outcome {
    pub fn of(output: Output) -> Self {
        Self { output: Some(output), ..Self::default() }
    }

    pub fn unchanged() -> Self {
        Self { is_unchanged: true, ..Self::default() }
    }
}
