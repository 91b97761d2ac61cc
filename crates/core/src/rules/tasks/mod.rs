//! How a task's fields, group, assignee and order are set.

mod assignment;
mod fields;
mod groups;
mod order;
mod oversights;

pub use self::fields::*;
pub(crate) use self::{assignment::*, groups::*, order::*, oversights::*};
