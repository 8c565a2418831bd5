//! `xtink join`

use crate::args::Join;
use crate::plan::Plan;

pub fn run(_: &Join, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
