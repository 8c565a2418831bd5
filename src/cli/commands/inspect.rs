//! `xtink inspect`

use crate::args::Inspect;
use crate::plan::Plan;

pub fn run(_: &Inspect, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
