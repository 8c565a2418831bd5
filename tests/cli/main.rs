//! Tests of the real binary: its exit statuses, its messages, and what it leaves on disk.
//!
//! They use `sh` and the basic POSIX tools. Those that need any other program are ignored, with the
//! reason; `.ci/run` installs the programs and runs them.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod archives;
mod armor;
mod basics;
mod brought_keys;
mod collections;
#[cfg(feature = "zstd")]
mod compression;
mod docs;
mod edit;
mod false_success;
mod faults_injected;
mod faults_input;
mod faults_output;
mod faults_secrets;
mod file_systems;
mod habits;
mod live;
mod losses;
mod pairs;
mod parity;
mod parts;
mod paused;
mod players;
mod prompts;
mod public_keys;
mod ranges;
mod refusals;
mod rekey;
mod remote;
mod rescue;
mod sandbox;
mod serve;
mod shells;
mod sweep;
mod system_calls;
mod terminal;
mod trees;
mod update;
mod vectors;
mod web;
mod web_servers;
