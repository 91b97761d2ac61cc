//! The commands that a person gives a project, such as `npm test`.
//!
//! They run code that an agent wrote, so they are kept in the user's home folder and never in a
//! store: no tool, import, restore, sync or clone can bring one.

mod environment;
mod list;
mod process;
mod proposals;

pub use environment::{Variables, of_login_shell, of_process};
pub use list::{Check, CheckList, key_of};
pub use process::{Ending, Finished, run};
pub use proposals::{ProposedCheck, proposals};
