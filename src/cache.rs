//! The settings that every cache shares.

use std::hash::Hash;

pub(crate) use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, UnitWeighter, Weighter};

/// A cache of at most `capacity` values.
pub(crate) fn counted<K: Eq + Hash, V: Clone>(capacity: usize) -> Cache<K, V> {
    weighted(capacity, capacity as u64, UnitWeighter)
}

/// A cache of about `values` values, whose weights add up to at most `capacity`. A value that weighs
/// more than half of that is not kept.
pub(crate) fn weighted<K: Eq + Hash, V: Clone, W: Weighter<K, V> + Clone>(
    values: usize,
    capacity: u64,
    weighter: W,
) -> Cache<K, V, W> {
    let options = OptionsBuilder::new()
        .estimated_items_capacity(values)
        .weight_capacity(capacity)
        // The capacity is divided among the shards, and then a large value might fit in none.
        .shards(1)
        // By default nearly all the room goes to what was used often in the past. But readers move
        // on and don't come back, so half is left for what they have only just loaded.
        .hot_allocation(0.5)
        .build()
        .expect("both capacities are set");
    Cache::with_options(options, weighter, Default::default(), Default::default())
}
