//! How the core's records read as text, where more than one command shows them.

pub(crate) mod activity;
pub(crate) mod board;
pub(crate) mod evidence;
pub(crate) mod run;
pub(crate) mod status;
pub(crate) mod sync_status;
pub(crate) mod task;
