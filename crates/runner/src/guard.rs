//! Sees that nothing which a runner started outlives it, however it ends.

use std::io;
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use workflow_process::{Child, end_marked, is_any_marked};

/// A program that was just being started does not show its variables yet.
const STARTING: Duration = Duration::from_millis(50);
const LONGEST_GIT: Duration = Duration::from_secs(60);

/// A second process, which waits for the end of a pipe that only the runner holds.
pub(crate) struct Guard {
    _process: Child,
    _pipe: Option<ChildStdin>,
}

impl Guard {
    pub(crate) fn start(program: &Path, marker: &str) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(["run", "--guard", marker]).stdin(Stdio::piped());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = Child::spawn(command)?;
        Ok(Self { _pipe: process.input(), _process: process })
    }
}

/// What that process does.
pub fn guard(marker: &str) {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    end_marked(marker);
    sleep(STARTING);
    end_marked(marker);
}

/// Git is left to finish, since killing it would leave its locks in the person's repository.
pub(crate) fn marker_of_git(marker: &str) -> String {
    format!("{marker}_GIT")
}

/// For what is left of a runner whose guard was killed with it.
pub(crate) fn clear_up_after(marker: &str) {
    end_marked(marker);
    let (git, started) = (marker_of_git(marker), Instant::now());
    while is_any_marked(&git) && started.elapsed() < LONGEST_GIT {
        sleep(STARTING);
    }
    end_marked(&git);
}
