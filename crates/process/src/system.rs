//! What differs between Unix and Windows.

use std::io;
use std::process::{Command, Stdio};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub use own::*;

#[cfg(unix)]
mod own {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    /// Our end of its input closes when we end, however that happens, and the group is then
    /// killed. The line itself reads nothing.
    const WATCHED: &str = r#"exec 3<&0 </dev/null
{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-"#;

    /// A process may start another while they are being ended.
    const SWEEPS: usize = 20;

    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]);
        command
    }

    /// For a line that takes no input.
    pub fn shell_that_ends_with_us(line: &str) -> Command {
        let mut command = shell(WATCHED);
        command.args(["sh", line]).stdin(Stdio::piped());
        command
    }

    pub(crate) fn spawn(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
        CommandWrap::from(command).wrap(process_wrap::std::ProcessSession).spawn()
    }

    pub(crate) fn detached(mut command: Command) -> Command {
        // SAFETY: `setsid` is safe to call between a fork and an exec.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        command
    }

    /// Test runners give each test a group of its own, and a server may detach itself.
    pub fn end_marked(marker: &str) {
        for _ in 0..SWEEPS {
            let found = marked(&format!("{marker}=1")).into_iter().filter_map(Pid::from_raw);
            if found.filter(|process| kill_process(*process, Signal::KILL).is_ok()).count() == 0 {
                return;
            }
        }
    }

    pub fn is_any_marked(marker: &str) -> bool {
        !marked(&format!("{marker}=1")).is_empty()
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
mod own {
    use std::os::windows::process::CommandExt;

    use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};

    use super::*;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("cmd");
        command.raw_arg(format!("/d /s /c \"{line}\""));
        command
    }

    /// For a line that takes no input.
    pub fn shell_that_ends_with_us(line: &str) -> Command {
        let mut command = shell(line);
        command.stdin(Stdio::null());
        command
    }

    /// The job ends with our last handle on it, however we end.
    pub(crate) fn spawn(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
        CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(JobObject)
            .wrap(KillOnDrop)
            .spawn()
    }

    pub(crate) fn detached(mut command: Command) -> Command {
        command.creation_flags(CREATE_NO_WINDOW);
        command
    }

    /// Nothing leaves a job.
    pub fn end_marked(_: &str) {}

    pub fn is_any_marked(_: &str) -> bool {
        false
    }
}
