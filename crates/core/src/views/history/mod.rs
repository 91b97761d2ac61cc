//! The history as a person reads it.

mod activity;
mod edits;
mod names;
mod summary;

pub use self::{activity::*, edits::*, names::*, summary::*};
