//! `xtink serve`

use crate::args::Serve;
use crate::plan::Plan;

pub fn run(_: &Serve, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
