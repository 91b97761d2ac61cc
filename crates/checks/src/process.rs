//! Runs one check, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::{Check, environment};

/// The end of the output, where test runners sum up.
const KEPT_BYTES: usize = 64 * 1024;
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
/// For a process that has escaped with the pipe.
const LAST_OUTPUT: Duration = Duration::from_millis(500);
/// Each process of a run inherits it, and is known by it after leaving the group.
const MARKER: &str = "WORKFLOW_CHECK";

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
    let (started, marker) = (Instant::now(), uuid::Uuid::new_v4().to_string());
    let (reader, writer) = io::pipe()?;
    let mut command = system::shell(&check.command);
    command.current_dir(folder).env_clear().envs(environment::for_run(check)).env(MARKER, &marker);
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut child = system::spawn(command)?;
    let output = keep_end_of(reader);
    let deadline = Duration::from_secs(check.timeout_seconds.into());
    let ending = loop {
        match child.inner_mut().try_wait() {
            Ok(Some(status)) if status.success() => break Ending::Passed,
            Ok(Some(_)) | Err(_) => break Ending::Failed,
            Ok(None) if started.elapsed() > deadline => break Ending::TimedOut,
            Ok(None) if is_abandoned() => break Ending::Abandoned,
            Ok(None) => thread::sleep(
                (started.elapsed() / 20).clamp(Duration::from_millis(1), LONGEST_PAUSE),
            ),
        }
    };
    let _ = child.start_kill();
    system::end_marked(&format!("{MARKER}={marker}"));
    let _ = child.inner_mut().wait();
    Ok((ending, as_text(&output())))
}

/// The function that it returns gives what was kept.
fn keep_end_of(mut reader: PipeReader) -> impl FnOnce() -> Vec<u8> {
    let kept = Arc::new(Mutex::new(VecDeque::new()));
    let (filled, (is_open, has_closed)) = (kept.clone(), mpsc::channel::<()>());
    thread::spawn(move || {
        let (_is_open, mut buffer) = (is_open, [0; 16 * 1024]);
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            let mut kept = filled.lock().unwrap_or_else(PoisonError::into_inner);
            kept.extend(&buffer[..count]);
            let surplus = kept.len().saturating_sub(KEPT_BYTES);
            kept.drain(..surplus);
        }
    });
    move || {
        let _ = has_closed.recv_timeout(LAST_OUTPUT);
        kept.lock().unwrap_or_else(PoisonError::into_inner).iter().copied().collect()
    }
}

fn as_text(output: &[u8]) -> String {
    // The stripper drops tabs, and the returns by which a progress bar redraws its line.
    let text = String::from_utf8_lossy(output).replace('\t', "    ");
    let lines =
        text.lines().map(|line| line.rsplit('\r').find(|it| !it.is_empty()).unwrap_or_default());
    let plain = lines.map(|line| strip_ansi_escapes::strip_str(line).replace(char::is_control, ""));
    Vec::from_iter(plain).join("\n").trim_end().to_owned()
}

#[cfg(unix)]
mod system {
    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    /// Our end of its input closes when we end, however that happens, and the group is then
    /// killed. The check itself reads nothing.
    const WATCHED: &str = r#"exec 3<&0 </dev/null
{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-"#;

    /// A process may start another while they are being ended.
    const SWEEPS: usize = 20;

    pub(super) fn shell(line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WATCHED, "sh", line]).stdin(Stdio::piped());
        command
    }

    pub(super) fn spawn(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
        CommandWrap::from(command).wrap(process_wrap::std::ProcessSession).spawn()
    }

    /// Test runners give each test a group of its own, and a server may detach itself.
    pub(super) fn end_marked(marker: &str) {
        for _ in 0..SWEEPS {
            let found = marked(marker).into_iter().filter_map(Pid::from_raw);
            if found.filter(|process| kill_process(*process, Signal::KILL).is_ok()).count() == 0 {
                return;
            }
        }
    }

    #[cfg(target_os = "linux")]
    fn marked(marker: &str) -> Vec<i32> {
        let is_marked = |process: &std::fs::DirEntry| {
            let variables = std::fs::read(process.path().join("environ")).unwrap_or_default();
            variables.split(|byte| *byte == 0).any(|variable| variable == marker.as_bytes())
        };
        let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let numbered =
            processes.filter_map(|it| Some((it.file_name().to_str()?.parse().ok()?, it)));
        numbered.filter(|(_, process)| is_marked(process)).map(|(number, _)| number).collect()
    }

    #[cfg(not(target_os = "linux"))]
    fn marked(marker: &str) -> Vec<i32> {
        let listed = Command::new("/bin/ps").args(["-AEww", "-o", "pid=,command="]).output();
        let listed = listed.map(|it| it.stdout).unwrap_or_default();
        let number = |line: &str| line.split_whitespace().next()?.parse().ok();
        String::from_utf8_lossy(&listed)
            .lines()
            .filter(|it| it.contains(marker))
            .filter_map(number)
            .collect()
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;

    use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};

    use super::*;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    pub(super) fn shell(line: &str) -> Command {
        let mut command = Command::new("cmd");
        command.raw_arg(format!("/d /s /c \"{line}\"")).stdin(Stdio::null());
        command
    }

    /// The job ends with our last handle on it, however we end.
    pub(super) fn spawn(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
        CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(JobObject)
            .wrap(KillOnDrop)
            .spawn()
    }

    /// Nothing leaves a job.
    pub(super) fn end_marked(_: &str) {}
}
