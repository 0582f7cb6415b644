//! Pictures in each format. Floating point only places things here.
//!
//! `placement` offers places for a diagram's nodes, and `routing` adds the arrows; `svg` and `tikz` draw the result.

mod dot;
mod geometry;
mod placement;
mod plot;
mod routing;
mod svg;
mod tikz;

pub use dot::dot;
pub use plot::plot;
pub use svg::svg;
pub use tikz::tikz;
