//! `xtink repair`

use crate::args::Repair;
use crate::plan::Plan;

pub fn run(_: &Repair, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
