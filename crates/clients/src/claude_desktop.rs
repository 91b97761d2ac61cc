//! Where Claude Desktop keeps its configuration, and how to tell that it is running.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, UpdateKind};

use crate::{Machine, System};

const FILE_NAME: &str = "claude_desktop_config.json";

/// On Windows the packaged app may read its private copy or the classic one, so each that
/// exists is used. With none, the package's is the one to create.
pub(crate) fn config_files(machine: &Machine) -> Vec<PathBuf> {
    let mut candidates =
        if machine.system == System::Windows { packaged_files(machine) } else { Vec::new() };
    candidates.push(machine.settings.join("Claude").join(FILE_NAME));
    if candidates.iter().any(|file| file.exists()) {
        candidates.retain(|file| file.exists());
    } else {
        candidates.truncate(1);
    }
    candidates
}

fn packaged_files(machine: &Machine) -> Vec<PathBuf> {
    let packages = fs::read_dir(machine.local_settings.join("Packages")).into_iter().flatten();
    let mut files: Vec<PathBuf> = packages
        .flatten()
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"))
        .map(|package| {
            package.path().join("LocalCache").join("Roaming").join("Claude").join(FILE_NAME)
        })
        .collect();
    files.sort();
    files
}

pub(crate) fn is_running(machine: &Machine) -> bool {
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_exe(UpdateKind::Always)
        .with_cmd(UpdateKind::Always)
        .with_user(UpdateKind::Always);
    let mut system = sysinfo::System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let me =
        sysinfo::get_current_pid().ok().and_then(|pid| system.process(pid)?.user_id().cloned());
    let candidates: Vec<_> = (system.processes().values())
        .filter(|process| {
            process.status() != ProcessStatus::Zombie && process.user_id() == me.as_ref()
        })
        .filter(|process| {
            is_desktop_app(process.exe().unwrap_or(Path::new(process.name())), process.cmd())
        })
        .map(sysinfo::Process::pid)
        .collect();

    // A copy started with another home folder has another configuration file.
    let environment = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&candidates), false, environment);
    let variable = if machine.system == System::Windows { "USERPROFILE=" } else { "HOME=" };
    candidates.iter().filter_map(|pid| system.process(*pid)).any(|process| {
        let home = process.environ().iter().find_map(|pair| pair.to_str()?.strip_prefix(variable));
        home.is_none_or(|home| Path::new(home) == machine.home.folder())
    })
}

/// Claude Code's program is also called `claude`, and must not count.
fn is_desktop_app(program: &Path, arguments: &[OsString]) -> bool {
    let normal = |text: &std::ffi::OsStr| text.to_string_lossy().replace('\\', "/").to_lowercase();
    let path = normal(program.as_os_str());
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    match name {
        "claude-desktop" => true,
        "claude" => {
            folder.ends_with("/claude.app/contents/macos") && !folder.contains("/claude-code/")
                || folder.contains("/claude-desktop")
        }
        "claude.exe" => {
            folder.contains("/anthropicclaude") || folder.contains("/windowsapps/claude_")
        }
        // Community builds for Linux: a package, an AppImage, or the system's Electron.
        "electron" => {
            let is_claude =
                |path: &str| path.contains("/claude-desktop") || path.contains("/.mount_claude");
            is_claude(folder)
                || arguments
                    .iter()
                    .map(|argument| normal(argument))
                    .any(|path| is_claude(&path) && path.contains("app.asar"))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_desktop_app_is_told_from_other_programs_called_claude() {
        let cases = [
            ("/Applications/Claude.app/Contents/MacOS/Claude", "", true),
            (r"C:\Users\u\AppData\Local\AnthropicClaude\app-1.2.3\claude.exe", "", true),
            (
                r"C:\Program Files\WindowsApps\Claude_1.2.3.0_x64__pzs8sxrjxfjjc\app\Claude.exe",
                "",
                true,
            ),
            ("/usr/lib/claude-desktop/claude-desktop", "", true),
            ("/usr/lib/electron/electron", "/usr/lib/claude-desktop/resources/app.asar", true),
            ("/usr/lib/electron/electron", "/usr/lib/other/app.asar", false),
            ("/tmp/.mount_claudeAw07/usr/lib/node_modules/electron/dist/electron", "", true),
            ("/usr/lib/electron/electron", "/home/u/claude-desktop-notes", false),
            ("/home/u/.local/bin/claude", "", false),
            (r"C:\Users\u\.local\bin\claude.exe", "", false),
            (
                "/Users/u/Library/Application Support/Claude/claude-code/2.1/claude.app/Contents/MacOS/claude",
                "",
                false,
            ),
            ("/usr/bin/workflow-manager", "claude-desktop", false),
        ];
        for (program, argument, expected) in cases {
            assert_eq!(
                is_desktop_app(Path::new(program), &[argument.into()]),
                expected,
                "{program}"
            );
        }
    }
}
