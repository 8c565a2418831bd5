//! `xtink play`

use crate::args::Play;
use crate::plan::Plan;

pub fn run(_: &Play, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
