//! `xtink protect`

use crate::args::Protect;
use crate::plan::Plan;

pub fn run(_: &Protect, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
