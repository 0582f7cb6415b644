//! The one cache: a table of results that forgets everything when it is full.
//!
//! What it holds depends only on what it was asked, in order. A cache that lives no longer than its job
//! therefore leaves the job's counted work the same on every run and thread.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::LocalKey;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Results by key. It is filled through a shared reference, and a clone starts with the same entries.
#[derive(Debug)]
pub struct Cache<K, V> {
    /// By the key's hash, which is taken before locking: hashing a value may do algebra, and so use a cache.
    entries: Mutex<FxHashMap<u64, (K, V)>>,
    most_entries: usize,
}

impl<K, V> Cache<K, V> {
    pub const fn new(most_entries: usize) -> Self {
        Cache {
            entries: Mutex::new(FxHashMap::with_hasher(FxBuildHasher)),
            most_entries,
        }
    }

    /// Runs a job with a thread's cache empty, and forgets what the job put there.
    pub fn during<T>(cache: &'static LocalKey<Self>, job: impl FnOnce() -> T) -> T {
        let outer = cache.with(|cache| std::mem::take(&mut *cache.entries()));
        let outcome = job();
        cache.with(|cache| *cache.entries() = outer);
        outcome
    }

    /// A job that is stopped unwinds, which poisons the lock but leaves every entry whole.
    fn entries(&self) -> MutexGuard<'_, FxHashMap<u64, (K, V)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.find(key, |known| known == key)
    }

    /// Looks up a key without building it. `parts` must hash as the key does.
    pub fn find(&self, parts: impl Hash, is_key: impl Fn(&K) -> bool) -> Option<V> {
        let hash = FxBuildHasher.hash_one(parts);
        let entries = self.entries();
        let (key, result) = entries.get(&hash)?;
        is_key(key).then(|| result.clone())
    }

    pub fn insert(&self, key: K, result: V) {
        let hash = FxBuildHasher.hash_one(&key);
        let mut entries = self.entries();
        if entries.len() >= self.most_entries {
            entries.clear();
        }
        entries.insert(hash, (key, result));
    }

    /// The remembered result, or else what `work` gives.
    pub fn recall(&self, key: K, work: impl FnOnce() -> V) -> V {
        let Ok(result) = self.try_recall::<std::convert::Infallible>(key, || Ok(work()));
        result
    }

    /// The same for work that may fail. A failure is not remembered.
    pub fn try_recall<E>(&self, key: K, work: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        match self.get(&key) {
            Some(known) => Ok(known),
            None => work().inspect(|result| self.insert(key, result.clone())),
        }
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache::new(20_000)
    }
}

impl<K: Clone, V: Clone> Clone for Cache<K, V> {
    fn clone(&self) -> Self {
        Cache {
            entries: Mutex::new(self.entries().clone()),
            ..*self
        }
    }
}

#[test]
fn a_cache_forgets_when_it_is_full_and_between_jobs() {
    thread_local!(static KNOWN: Cache<u8, char> = const { Cache::new(2) });
    let ask = |key, fresh| KNOWN.with(|known| known.recall(key, || fresh));
    assert_eq!([ask(1, 'a'), ask(2, 'b'), ask(1, 'c')], ['a', 'b', 'a']);
    assert_eq!(
        [Cache::during(&KNOWN, || ask(1, 'd')), ask(1, 'e')],
        ['d', 'a']
    );
    assert_eq!([ask(3, 'f'), ask(1, 'g')], ['f', 'g']);
}
