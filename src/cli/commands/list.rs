//! `xtink list`

use crate::args::List;
use crate::plan::Plan;

pub fn run(_: &List, _: &Plan) -> anyhow::Result<()> {
    anyhow::bail!("this command is not in this build")
}
