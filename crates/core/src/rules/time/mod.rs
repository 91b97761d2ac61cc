//! How long tasks take, and when a plan will be finished.

mod critical_path;
mod estimates;
mod forecast;
mod pace;
mod pauses;
mod simulation;

pub use self::forecast::*;
pub(crate) use self::{estimates::*, pauses::*};
