//! The options of `serve` and `play`.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, CommandName, FilePath, Other};

use super::shared::Open;
use crate::cli::parse;

#[derive(Args)]
pub struct Serve {
    /// The files, folders or URLs to serve
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// The address to listen on, with or without a port
    #[arg(long, value_name = "ADDR", value_hint = Other, value_parser = parse::address)]
    #[arg(default_value = "127.0.0.1")]
    pub listen: SocketAddr,
    /// Serve an archive's members, with a page for each folder
    #[arg(long)]
    pub browse: bool,
    /// Keep the URL's secret in this file, so that it stays the same; made if it is missing
    #[arg(long, value_name = "FILE", value_hint = FilePath)]
    pub token_file: Option<PathBuf>,
    /// Play a cut or damaged file, with zeros where segments are lost
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub open: Open,
}

#[derive(Args)]
pub struct Play {
    /// The files, folders, archives or URLs to play
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// Arguments for the player
    #[arg(value_name = "PLAYER_ARG", last = true, value_hint = Other)]
    pub player_args: Vec<OsString>,
    /// The program to run [default: mpv, VLC or ffplay]
    #[arg(long, value_name = "CMD", value_hint = CommandName)]
    pub player: Option<PathBuf>,
    /// Play this member, or folder of members, from an archive (repeatable)
    #[arg(long = "member", value_name = "NAME", value_hint = Other)]
    pub members: Vec<OsString>,
    /// Play a cut or damaged file, with zeros where segments are lost
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub open: Open,
}
