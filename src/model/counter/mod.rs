//! The rules, run with a symbolic counter.
//!
//! A *family* is a state with all its arguments fixed but the counter, and a *site* is one position of a family.
//! Guards cut each family's range into intervals on which one run of the rules describes every site. The ends of an
//! interval are whole linear formulas in the parameters, so their order may depend on them: a comparison that an
//! [`OrderedRegion`] does not settle stops the work, which starts again on each side of it.
//!
//! Start in `site` for the types, and then read `run`. Solvers alone use `layout`.

mod arguments;
mod error;
mod layout;
mod oracle;
mod region;
mod run;
mod site;
pub mod whole;

pub use error::{RegionError, RegionResult, refusal};
pub use layout::{Cell, CounterLayout};
pub use region::{MOST_SPLITS, OrderedRegion};
pub use run::{CounterRules, Run};
pub use site::{
    CounterMove, CounterTarget, Family, Interval, Site, counter, evaluate, has_counter, map_numbers,
};
