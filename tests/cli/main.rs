//! Tests of the real binary: its exit statuses, its messages, and what it leaves on disk.
//!
//! They use `sh` and the basic POSIX tools. Those that need any other program are ignored, with the
//! reason; `.ci/run` installs the programs and runs them.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod archives;
mod arguments;
mod armor;
mod browser;
#[cfg(feature = "zstd")]
mod compression;
mod damage;
mod docs;
mod edit;
mod file_systems;
mod files;
mod from_command;
mod inspect;
mod io_errors;
mod json;
mod keys;
mod layers;
mod live;
mod memory;
#[cfg(feature = "mount")]
mod mount;
mod outputs;
mod parity;
mod parts;
mod paused;
mod pipes;
mod players;
mod prompts;
mod ranges;
mod recover;
mod rekey;
mod rm;
mod sandbox;
mod serve;
mod share;
mod shells;
mod signals;
#[cfg(all(feature = "s3", feature = "vault"))]
mod stores;
mod terminal;
mod trees;
mod update;
mod urls;
#[cfg(feature = "vault")]
mod vaults;
mod vectors;
mod web;
mod windows;
