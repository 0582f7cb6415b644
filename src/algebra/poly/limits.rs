//! The sizes past which numbers and formulas are refused.

use std::cell::Cell;

use crate::budget;
use crate::error::Error;

/// About 1.26 million digits.
const MOST_BITS: usize = 1 << 22;
const MOST_DEGREE: u64 = 1_000_000;
/// 64 MiB for one polynomial.
pub const MOST_WORDS: usize = 1 << 23;
/// 768 MiB for all that one job keeps at a time. Ever larger values leave gaps in the heap, which can double that.
const MOST_HELD: usize = 3 << 25;

pub const SMALLER_GAME: &str = "make the game smaller, or give the parameters values with --at";

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// Counts words against this thread's job until it is dropped, so that the job is refused before memory runs out.
#[derive(Default)]
pub struct Held(usize);

impl Held {
    pub fn new(words: usize) -> Held {
        let mut held = Held::default();
        held.grow(words);
        held
    }

    #[inline]
    pub fn grow(&mut self, words: usize) {
        self.0 += words;
        HELD.set(HELD.get() + words);
        if HELD.get() > MOST_HELD {
            refuse(
                "the exact values here pass the size limit of 768 MiB in all",
                SMALLER_GAME,
            );
        }
    }

    /// Starts a job's count afresh. The results of earlier jobs are the caller's, and may be dropped on any thread.
    pub fn start_job() {
        HELD.set(0);
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        HELD.set(HELD.get().saturating_sub(self.0));
    }
}

pub fn check_bits(bits: usize) {
    if bits > MOST_BITS {
        refuse(
            "a number here would pass the size limit of about 1,260,000 digits",
            "use smaller numbers or a smaller exponent",
        );
    }
}

pub fn check_degree(degree: u64) -> u32 {
    if degree > MOST_DEGREE {
        refuse(
            "a formula here would pass the limit of degree 1,000,000",
            "use a smaller exponent, or give the parameters values with --at",
        );
    }
    degree as u32
}

/// Checks a polynomial of `terms` terms, each of `words` words.
pub fn check_size(terms: usize, words: usize) {
    if terms.saturating_mul(words) > MOST_WORDS {
        refuse(
            "a formula here would pass the size limit of 64 MiB once multiplied out",
            SMALLER_GAME,
        );
    }
}

#[cold]
pub fn refuse(message: &str, hint: &str) -> ! {
    budget::too_large(Error::limit(message).with_hint(hint))
}
