//! Puts the installed copy's folder on the `PATH`, so that `workflow-manager` works in a terminal.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{Machine, Problem, SERVER_NAME, System, files, platform, program};

const COMMENT: &str = "# Added by Workflow Manager";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct SearchPath {
    /// A copy that is on the `PATH` by other means, such as a package's.
    pub found: Option<String>,
    pub is_added: bool,
    /// The shell's start-up file. On Windows there is none, and the user's `Path` is changed.
    pub file: Option<String>,
    /// The line, or on Windows the folder.
    pub addition: String,
}

/// The start-up file of the user's shell, and the line for it.
fn profile(machine: &Machine) -> (PathBuf, String) {
    let shell = machine.variable("SHELL").and_then(|shell| Path::new(shell).file_name()?.to_str());
    let folder = "$HOME/.workflow-manager/bin";
    let file = match (shell, machine.system) {
        (Some("fish"), _) => {
            let file = crate::client::joined(&machine.unix_style_settings(), "fish/config.fish");
            return (file, format!("set -gx PATH $PATH \"{folder}\" {COMMENT}"));
        }
        (Some("zsh"), _) | (None, System::MacOs) => {
            machine.folder_or_home("ZDOTDIR", "").join(".zshrc")
        }
        // There, terminals start login shells, which read only the first of these that exists.
        (Some("bash"), System::MacOs) => {
            let files =
                [".bash_profile", ".bash_login", ".profile"].map(|name| machine.in_home(name));
            files.iter().find(|file| file.exists()).unwrap_or(&files[0]).clone()
        }
        (Some("bash"), _) => machine.in_home(".bashrc"),
        _ => machine.in_home(".profile"),
    };
    (file, format!("export PATH=\"$PATH:{folder}\" {COMMENT}"))
}

fn read(file: &Path) -> Result<Vec<u8>, Problem> {
    Ok(files::read_if_there(file).map_err(Problem::with(file))?.unwrap_or_default())
}

/// A start-up file need not be UTF-8.
fn with_line(text: &[u8], line: &str, is_wanted: bool) -> Vec<u8> {
    let is_ours = |other: &&[u8]| other.trim_ascii() == line.as_bytes();
    let lines = || text.split_inclusive(|byte| *byte == b'\n');
    match (is_wanted, lines().any(|other| is_ours(&other))) {
        (true, false) => {
            let gap = if text.is_empty() || text.ends_with(b"\n") { "" } else { "\n" };
            [text, format!("{gap}{line}\n").as_bytes()].concat()
        }
        (false, true) => lines().filter(|other| !is_ours(other)).flatten().copied().collect(),
        _ => text.to_vec(),
    }
}

/// For the value of Windows's `Path`.
fn with_folder(path: &str, folder: &str, is_wanted: bool) -> String {
    let is_ours = |other: &&str| other.trim_end_matches('\\').eq_ignore_ascii_case(folder);
    match (is_wanted, path.split(';').any(|other| is_ours(&other))) {
        (true, false) if path.is_empty() => folder.to_owned(),
        (true, false) => format!("{path};{folder}"),
        (false, true) => {
            path.split(';').filter(|other| !is_ours(other)).collect::<Vec<_>>().join(";")
        }
        _ => path.to_owned(),
    }
}

const REGISTRY: &str = r"HKEY_CURRENT_USER\Environment";

impl SearchPath {
    pub fn of(machine: &Machine) -> Result<Self, Problem> {
        let (is_added, file, addition) = if machine.system == System::Windows {
            let path = platform::user_path().map_err(Problem::with(Path::new(REGISTRY)))?;
            let folder = machine.program_folder().display().to_string();
            (with_folder(&path, &folder, true) == path, None, folder)
        } else {
            let (file, line) = profile(machine);
            let text = read(&file)?;
            (with_line(&text, &line, true) == text, Some(file.display().to_string()), line)
        };
        let found = machine
            .find_program(SERVER_NAME)
            .filter(|_| !is_added)
            .map(|file| file.display().to_string());
        Ok(Self { found, is_added, file, addition })
    }

    /// New terminals see the change. Adding also copies `sidecar` into place.
    pub fn set(machine: &Machine, sidecar: &Path, is_wanted: bool) -> Result<(), Problem> {
        if is_wanted {
            program::place(machine, sidecar)?;
        }
        if machine.system == System::Windows {
            let folder = machine.program_folder().display().to_string();
            let change =
                |path: String| platform::set_user_path(&with_folder(&path, &folder, is_wanted));
            return platform::user_path()
                .and_then(change)
                .map_err(Problem::with(Path::new(REGISTRY)));
        }
        let (file, line) = profile(machine);
        let (old, failed) = (read(&file)?, Problem::with(&file));
        let new = with_line(&old, &line, is_wanted);
        if new != old {
            files::check_writable(&file)
                .and_then(|()| files::replace(&file, &new))
                .map_err(failed)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::with_folder;

    #[test]
    fn a_windows_path_gains_the_folder_once_and_loses_nothing_else() {
        for path in ["", r"%USERPROFILE%\bin", r"C:\a;;C:\b;"] {
            let added = with_folder(path, r"C:\U\bin", true);
            assert!(added.ends_with(r"C:\U\bin") && !added.starts_with(';'));
            assert_eq!(with_folder(&added, r"c:\u\BIN", true), added);
            assert_eq!(with_folder(&added, r"C:\U\bin", false), path);
        }
    }
}
