//! Closed forms in n, against the same games solved at one size at a time.

mod compare;
mod games;
mod generated;
mod varying;
