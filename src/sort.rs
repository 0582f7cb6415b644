//! Stable sorting that is compiled once.
//!
//! The standard sort is compiled anew for each type and closure, which is slow to build. This one sorts indices through
//! a `dyn` comparison, so it is for all but the hottest code.

use std::cmp::Ordering;

pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);
    /// Each key is computed once.
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }

    fn arrange_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let mut keys = Vec::with_capacity(self.len());
            for item in self.iter() {
                keys.push(key(item));
            }
            for (a, b) in swaps(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])) {
                self.swap(a, b);
            }
        }
    }
}

/// The exchanges that put `count` items in order, by following the cycles of the permutation.
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for start in 0..count {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[test]
fn the_order_is_that_of_the_standard_stable_sort() {
    for count in 0..60 {
        let mut ours = Vec::from_iter((0..count).map(|i| (i * i * 7 % 11, i)));
        let (mut compared, mut standard) = (ours.clone(), ours.clone());
        ours.arrange_by_key(|item| item.0);
        compared.arrange_by(|a, b| a.0.cmp(&b.0));
        standard.sort_by_key(|item| item.0);
        assert_eq!((&ours, &compared), (&standard, &standard));
    }
}
