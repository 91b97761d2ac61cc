//! Who is calling, and the process and connection that the call comes through.

mod identity;
mod presence;
mod session;
mod standby;

pub(crate) use self::standby::*;
pub use self::{identity::*, presence::*};
