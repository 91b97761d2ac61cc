//! The one place that starts git: its environment, its deadlines and its errors.

mod command;
mod environment;
mod error;
mod options;

pub use command::{Git, Output, change, local, query};
pub use environment::{Variables, remote_key};
pub use error::{Error, without_credentials};
pub use options::GitOptions;
