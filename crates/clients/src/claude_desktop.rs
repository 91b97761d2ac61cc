//! Where Claude Desktop keeps its configuration, and how to tell that it is running.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, UpdateKind};

use crate::files::{date_of, is_same};
use crate::{Machine, SERVER_NAME, System};

const FILE_NAME: &str = "claude_desktop_config.json";
/// The mode in which it uses another provider's models has folders of this name.
const THIRD_PARTY: &str = "Claude-3p";
/// In a folder that it reads no more. The rest of the name is that of its folder in `Claude-Data`.
const MOVED_PREFIX: &str = ".user-data-left.";
/// How the names of its two Windows packages begin.
const PACKAGES: [&str; 2] = ["claude_", "anthropicpbc.claude_"];

/// Each file that one of its installs reads. With none, the one that it would read first.
pub(crate) fn config_files(machine: &Machine) -> Vec<PathBuf> {
    let (left, mut older): (Vec<_>, Vec<_>) =
        older_folders(machine).into_iter().partition(|folder| moved_to(folder, machine).is_some());
    let mut folders = packages_in(&machine.local_settings.join("Claude-Data"));
    // A package reads the classic file while it has none of its own, so a new one would hide that.
    folders.extend(older.iter().filter(|folder| folder.join(FILE_NAME).exists()).cloned());
    let third_party = third_party_folders(machine);
    if folders.is_empty() {
        older.retain(|folder| third_party.is_empty() || folder.is_dir());
        let announced = left.iter().filter_map(|folder| moved_to(folder, machine));
        folders.extend(announced.chain(older).next());
    }
    folders.into_iter().chain(third_party).map(|folder| folder.join(FILE_NAME)).collect()
}

pub(crate) fn left_files(machine: &Machine) -> Vec<PathBuf> {
    let folders = older_folders(machine).into_iter();
    folders.filter(|it| moved_to(it, machine).is_some()).map(|it| it.join(FILE_NAME)).collect()
}

/// The log of our server. If there is none yet, where it would be.
pub(crate) fn log_file(machine: &Machine) -> PathBuf {
    let folders_of = |name: &str| match machine.system {
        System::MacOs => vec![machine.in_home("Library/Logs").join(name)],
        _ => [&machine.local_settings, &machine.settings]
            .map(|settings| settings.join(name).join("logs"))
            .into(),
    };
    let packaged = older_folders(machine).into_iter().map(|folder| folder.join("logs"));
    let all: Vec<_> =
        ["Claude", THIRD_PARTY].into_iter().flat_map(folders_of).chain(packaged).collect();
    let latest = all.iter().rev().max_by_key(|it| (date_of(&it.join("main.log")), it.is_dir()));
    latest.unwrap_or(&all[0]).join(format!("mcp-server-{SERVER_NAME}.log"))
}

/// Each package's private copy of the settings folder, and then the classic one.
fn older_folders(machine: &Machine) -> Vec<PathBuf> {
    let private = private_folders("Roaming", machine).into_iter();
    private.chain([machine.settings.clone()]).map(|folder| folder.join("Claude")).collect()
}

fn third_party_folders(machine: &Machine) -> Vec<PathBuf> {
    let private = private_folders("Local", machine).into_iter();
    let all = private.chain([machine.local_settings.clone()]).map(|it| it.join(THIRD_PARTY));
    all.filter(|it| it.join(FILE_NAME).exists() && moved_to(it, machine).is_none()).collect()
}

fn private_folders(kind: &str, machine: &Machine) -> Vec<PathBuf> {
    let packages = packages_in(&machine.local_settings.join("Packages")).into_iter();
    packages.map(|package| package.join("LocalCache").join(kind)).collect()
}

fn packages_in(folder: &Path) -> Vec<PathBuf> {
    let mut names = names_in(folder);
    names.retain(|name| PACKAGES.iter().any(|start| name.to_lowercase().starts_with(start)));
    names.into_iter().map(|name| folder.join(name)).filter(|path| path.is_dir()).collect()
}

fn moved_to(folder: &Path, machine: &Machine) -> Option<PathBuf> {
    let new = |name: &str| machine.local_settings.join("Claude-Data").join(name);
    names_in(folder).iter().find_map(|name| name.strip_prefix(MOVED_PREFIX).map(new))
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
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
        home.is_none_or(|home| is_same(Path::new(home), machine.home.folder()))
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
            folder.contains("/anthropicclaude")
                || PACKAGES.iter().any(|name| folder.contains(&format!("/windowsapps/{name}")))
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
            (
                r"C:\Program Files\WindowsApps\AnthropicPBC.Claude_4.1.0.0_x64__fnn82j28hfe8t\app\claude.exe",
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
