//! Text armor.
