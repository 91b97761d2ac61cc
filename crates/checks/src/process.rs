//! Runs one check, and leaves none of its processes behind.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use workflow_process::{Child, OutputEnd, shell_that_ends_with_us};

use crate::{Check, environment};

const LONGEST_PAUSE: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Failed,
    TimedOut,
    Abandoned,
}

#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Ending,
    pub took: Duration,
    /// Standard output and error together, with no control characters.
    pub output: String,
}

/// One that cannot be started has failed, and its output says why.
pub fn run(check: &Check, folder: &Path, is_abandoned: &dyn Fn() -> bool) -> Finished {
    let started = Instant::now();
    let (ending, output) = attempt(check, folder, is_abandoned)
        .unwrap_or_else(|error| (Ending::Failed, format!("It could not be started: {error}.")));
    Finished { ending, took: started.elapsed(), output }
}

fn attempt(
    check: &Check,
    folder: &Path,
    is_abandoned: &dyn Fn() -> bool,
) -> io::Result<(Ending, String)> {
    let (started, (reader, writer)) = (Instant::now(), io::pipe()?);
    let mut command = shell_that_ends_with_us(&check.command);
    command.current_dir(folder).env_clear().envs(environment::for_run(check));
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut child = Child::spawn(command)?;
    let output = OutputEnd::of(reader, |_| {});
    let deadline = Duration::from_secs(check.timeout_seconds.into());
    let ending = loop {
        match child.try_wait() {
            Ok(Some(status)) if status.success() => break Ending::Passed,
            Ok(Some(_)) | Err(_) => break Ending::Failed,
            Ok(None) if started.elapsed() > deadline => break Ending::TimedOut,
            Ok(None) if is_abandoned() => break Ending::Abandoned,
            Ok(None) => thread::sleep(
                (started.elapsed() / 20).clamp(Duration::from_millis(1), LONGEST_PAUSE),
            ),
        }
    };
    drop(child);
    Ok((ending, output.text()))
}
