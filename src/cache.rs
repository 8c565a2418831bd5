//! A cache of a fixed size, which drops what was used longest ago.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use crate::sync::lock;

/// Values that each have a weight, in any unit. Any thread may use it.
pub(crate) struct Cache<K, V> {
    capacity: usize,
    slots: Mutex<Slots<K, V>>,
}

struct Slots<K, V> {
    by_key: HashMap<K, Slot<V>>,
    by_last_use: BTreeMap<u64, K>,
    /// It goes up by one at each use.
    clock: u64,
    weight: usize,
}

struct Slot<V> {
    /// It is locked while it is loaded, so threads that want the same value wait for it.
    value: Arc<Mutex<Option<V>>>,
    last_use: u64,
    weight: usize,
}

impl<K: Copy + Eq + Hash, V: Clone> Cache<K, V> {
    /// The values' weights add up to at most `capacity`, unless there is only one.
    pub(crate) fn new(capacity: usize) -> Self {
        let (by_key, by_last_use) = Default::default();
        Self { capacity, slots: Mutex::new(Slots { by_key, by_last_use, clock: 0, weight: 0 }) }
    }

    /// `load` makes the value if it isn't there, and gives its weight. An error is not kept.
    pub(crate) fn get_or_load<E>(
        &self,
        key: K,
        load: impl FnOnce() -> Result<(V, usize), E>,
    ) -> Result<V, E> {
        let shared = lock(&self.slots).touch(key).value.clone();
        let mut held = lock(&shared);
        if let Some(value) = &*held {
            return Ok(value.clone());
        }
        let (value, weight) = load().inspect_err(|_| self.remove(key))?;
        let mut slots = lock(&self.slots);
        // Other threads may have pushed the empty slot out meanwhile.
        slots.remove(key);
        while slots.weight + weight > self.capacity
            && let Some((_, &oldest)) = slots.by_last_use.first_key_value()
        {
            slots.remove(oldest);
        }
        slots.weight += weight;
        let slot = slots.touch(key);
        (slot.value, slot.weight) = (shared.clone(), weight);
        Ok(held.insert(value).clone())
    }

    pub(crate) fn remove(&self, key: K) {
        lock(&self.slots).remove(key);
    }
}

impl<K: Copy + Eq + Hash, V> Slots<K, V> {
    /// Finds or makes a slot, and marks it as the latest to be used.
    fn touch(&mut self, key: K) -> &mut Slot<V> {
        let empty = || Slot { value: Arc::default(), last_use: 0, weight: 0 };
        let slot = self.by_key.entry(key).or_insert_with(empty);
        self.by_last_use.remove(&slot.last_use);
        self.clock += 1;
        slot.last_use = self.clock;
        self.by_last_use.insert(self.clock, key);
        slot
    }

    fn remove(&mut self, key: K) {
        if let Some(slot) = self.by_key.remove(&key) {
            self.by_last_use.remove(&slot.last_use);
            self.weight -= slot.weight;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::thread;

    use super::*;

    fn has(cache: &Cache<char, ()>, key: char) -> bool {
        cache.get_or_load(key, || Err(())).is_ok()
    }

    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let cache = Cache::new(10);
        let add = |key, weight| cache.get_or_load(key, || Ok::<_, ()>(((), weight))).unwrap();
        "abca".chars().for_each(|key| add(key, 3));
        add('d', 4);
        assert_eq!(['a', 'b', 'c', 'd'].map(|key| has(&cache, key)), [true, false, true, true]);
        add('e', 11);
        assert_eq!(['a', 'c', 'd', 'e'].map(|key| has(&cache, key)), [false, false, false, true]);
        assert_eq!(lock(&cache.slots).by_key.len(), 1);
    }

    #[test]
    fn threads_share_one_load() {
        let (cache, loads) = (Cache::new(1), AtomicUsize::new(0));
        let get = || cache.get_or_load((), || Ok::<_, ()>((loads.fetch_add(1, Relaxed), 1)));
        thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| assert_eq!(get(), Ok(0)))));
    }
}
