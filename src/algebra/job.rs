//! What the algebra sets up for one job.

use super::Cache;
use super::engine::{self, Engine};
use super::poly::limits::Held;
use super::range;
use super::value::memo;
use crate::error::Result;

/// Runs `job` on `engine`, with nothing remembered or counted from earlier jobs.
pub fn run<T>(engine: Engine, job: impl FnOnce() -> Result<T>) -> Result<T> {
    Held::start_job();
    let job = || engine::using(engine, job);
    Cache::during(&memo::RECENT, || Cache::during(&range::KNOWN, job))
}
