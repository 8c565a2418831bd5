//! The options of `xtink recover`.

use clap::Args;

use crate::cli::args::{Join, Named};
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink recover damaged.xtk -o movie.mp4       # zeros where segments are lost
  xtink recover copy1.xtk copy2.xtk -o movie.mp4
  xtink recover --header movie.header damaged.xtk -o movie.mp4";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Recover {
    #[command(flatten)]
    pub join: Join,
}

impl Recover {
    pub(super) fn named(&self) -> Named {
        let mut named = self.join.named();
        named.json(self.join.json, Shape::Damage);
        named
    }
}
