//! Results that are kept for the length of one job, so that its counted work does not depend on earlier jobs.

use std::cell::RefCell;
use std::hash::Hash;
use std::thread::LocalKey;

use rustc_hash::FxHashMap;

/// Past this many entries, all are forgotten.
const MOST_ENTRIES: usize = 256;

/// Outside a job it keeps nothing.
pub struct Memory<K, V>(RefCell<Option<FxHashMap<K, V>>>);

impl<K: Eq + Hash, V: Clone> Memory<K, V> {
    pub const fn new() -> Self {
        Memory(RefCell::new(None))
    }

    /// Runs a job with this memory empty, and forgets what the job put there.
    pub fn during<T>(memory: &'static LocalKey<Self>, job: impl FnOnce() -> T) -> T {
        let outer = memory.with(|memory| memory.0.replace(Some(FxHashMap::default())));
        let outcome = job();
        memory.with(|memory| memory.0.replace(outer));
        outcome
    }

    /// The remembered result, or else what `work` gives.
    pub fn recall(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some(known) = self
            .0
            .borrow()
            .as_ref()
            .and_then(|entries| entries.get(&key))
        {
            return known.clone();
        }
        let result = work();
        if let Some(entries) = &mut *self.0.borrow_mut() {
            if entries.len() == MOST_ENTRIES {
                entries.clear();
            }
            entries.insert(key, result.clone());
        }
        result
    }
}
