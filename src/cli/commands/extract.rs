//! `xtink extract`

use crate::args::Extract;
use crate::plan::Plan;

pub fn run(_: &Extract, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
