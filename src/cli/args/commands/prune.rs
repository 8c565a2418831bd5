//! The options of `xtink prune`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{DirPath, Other};
use jiff::Span;

use crate::cli::args::Named;
use crate::cli::args::shared::UnlockOptions;
use crate::cli::parse;
use crate::cli::report::json::Shape;

const EXAMPLES: &str = "\
Examples:
  xtink prune vault --keep-last 5 --keep-within 30d
  xtink prune /media/spare/docs --keep-daily 7 --keep-monthly 12 --now";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Prune {
    /// The vault
    #[arg(value_hint = DirPath)]
    pub vault: PathBuf,
    /// Free the space at once, not after a week
    ///
    /// This is only for a vault that one machine writes.
    #[arg(long)]
    pub now: bool,
    /// Print what would be removed, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the outcome as a JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub keep: Keep,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Prune {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.input(&self.vault);
        named.keys(&self.open.secrets, false);
        named.vault = Some(self.vault.clone());
        named.is_dry_run = self.dry_run;
        named.json(self.json, Shape::Outcome);
        named
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Versions to keep (with none of these, all)")]
pub struct Keep {
    /// Keep the newest N versions
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_last: Option<usize>,
    /// Keep all from the last 12h, 30d, 8w, 6mo or 1y
    #[arg(long, value_name = "TIME", value_hint = Other, value_parser = parse::span)]
    pub keep_within: Option<Span>,
    /// Keep each day's last version, for N days
    ///
    /// Days that have no version don't count.
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_daily: Option<usize>,
    /// Keep each week's last version, for N weeks
    ///
    /// A week starts on Monday. Weeks that have no version don't count.
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_weekly: Option<usize>,
    /// Keep each month's last version, for N months
    ///
    /// Months that have no version don't count.
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_monthly: Option<usize>,
    /// Keep each year's last version, for N years
    ///
    /// Years that have no version don't count.
    #[arg(long, value_name = "N", value_hint = Other)]
    pub keep_yearly: Option<usize>,
}
