//! Folders as tars: packing, the index, damage, other programs' tars and hostile ones.

mod ambiguity;
mod damage;
mod dialects;
mod forgery;
#[cfg(unix)]
mod hostile;
mod index;
#[cfg(unix)]
mod packing;
mod support;
mod tars;
mod trees;
