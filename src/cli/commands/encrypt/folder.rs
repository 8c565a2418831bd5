//! The input of `xtink encrypt FOLDER`.

use std::path::Path;

use super::seal::Sealer;
use crate::input::Reading;
use crate::jobs::Outcome;
use crate::plan::Job;
use crate::report::{Name, Problem};

pub(super) fn pack(_: &Sealer, folder: &Path, _: &Job, _: &Reading) -> Result<Outcome, Problem> {
    Err(Problem::failed(&Name::new(folder), "is a folder").hint("use tar"))
}
