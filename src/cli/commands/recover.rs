//! `xtink recover`

use crate::args::Recover;
use crate::plan::Plan;

pub fn run(_: &Recover, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
