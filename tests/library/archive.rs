//! Folders as tars: packing, the index, damage, other programs' tars and hostile ones.

#![cfg(unix)]

mod ambiguity;
mod damage;
mod dialects;
mod forgery;
mod hostile;
mod index;
mod packing;
mod support;
mod trees;
