//! Starts a program so that all that it starts can be ended with it.

mod output;
mod system;

use std::io;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};

use process_wrap::std::ChildWrapper;

pub use output::{OutputEnd, as_text};
pub use system::{end_marked, is_any_marked, shell, shell_that_ends_with_us};

/// The name of a variable that no process has yet. Each process inherits it from its parent, and is
/// known by it after leaving its group.
pub fn new_marker() -> String {
    format!("WORKFLOW_PROCESS_{}", uuid::Uuid::new_v4().simple())
}

/// It has no terminal. Dropping it ends it, and all that it has started.
pub struct Child {
    process: Box<dyn ChildWrapper>,
    marker: String,
}

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let marker = new_marker();
        command.env(&marker, "1");
        Ok(Self { process: system::spawn(command)?, marker })
    }

    pub fn input(&mut self) -> Option<ChildStdin> {
        self.process.stdin().take()
    }

    pub fn output(&mut self) -> Option<ChildStdout> {
        self.process.stdout().take()
    }

    /// Of the program itself, whatever it has left running.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.process.inner_mut().try_wait()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.start_kill();
        end_marked(&self.marker);
        let _ = self.process.inner_mut().wait();
    }
}

/// For a program that is to outlive us, and our terminal.
pub fn spawn_detached(command: Command) -> io::Result<std::process::Child> {
    system::detached(command).spawn()
}
