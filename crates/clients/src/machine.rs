//! The system, folders and variables that paths depend on. They are passed in, so that every
//! system's paths can be tested on any of them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use workflow_base::{Home, private};

use crate::client::joined;
use crate::{Handshake, SERVER_NAME};

/// Beside those that clients pass on to a server.
const VARIABLES: [&str; 7] = [
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
    "SHELL",
    "ZDOTDIR",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

/// It is not `Debug`, since environments hold keys.
#[derive(Clone)]
pub struct Machine {
    pub system: System,
    pub home: Home,
    /// Where programs keep their settings: `%APPDATA%`, `Application Support` or `~/.config`.
    pub(crate) settings: PathBuf,
    /// `%LOCALAPPDATA%` on Windows. Elsewhere it is the same folder.
    pub(crate) local_settings: PathBuf,
    variables: BTreeMap<String, OsString>,
}

impl Machine {
    /// `variable` looks up the environment.
    pub fn new(system: System, home: Home, variable: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let names = VARIABLES.iter().chain(Handshake::INHERITED_VARIABLES);
        let variables =
            names.filter_map(|name| Some((name.to_string(), variable(name)?.into()))).collect();
        let (settings, local_settings) = Default::default();
        let mut machine = Self { system, home, settings, local_settings, variables };
        machine.settings = match system {
            System::MacOs => machine.in_home("Library/Application Support"),
            _ => machine.unix_style_settings(),
        };
        machine.local_settings = match system {
            System::Windows => machine.folder_or_home("LOCALAPPDATA", "AppData/Local"),
            _ => machine.settings.clone(),
        };
        machine
    }

    pub fn current(home: Home) -> Self {
        let mut machine = Self::new(crate::platform::SYSTEM, home, |name| {
            std::env::var_os(name).map(PathBuf::from)
        });
        // An entry may name any variable.
        let all =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
        machine.variables.extend(all);
        machine
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(name).map(OsString::as_os_str)
    }

    pub(crate) fn in_home(&self, path: &str) -> PathBuf {
        joined(self.home.folder(), path)
    }

    /// The folder that a variable names, or else `default` in the home folder.
    pub(crate) fn folder_or_home(&self, name: &str, default: &str) -> PathBuf {
        let named = self.variable(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        named.unwrap_or_else(|| self.in_home(default))
    }

    /// For programs that use `~/.config` on macOS too.
    pub(crate) fn unix_style_settings(&self) -> PathBuf {
        match self.system {
            System::Windows => self.folder_or_home("APPDATA", "AppData/Roaming"),
            _ => self.folder_or_home("XDG_CONFIG_HOME", ".config"),
        }
    }

    /// The file that a command would start: a path, or a name on the `PATH`.
    pub(crate) fn find_program(&self, command: &str) -> Option<PathBuf> {
        let endings: &[&str] =
            if self.system == System::Windows { &["", ".exe", ".cmd"] } else { &[""] };
        let folders: Vec<PathBuf> = match command.contains(['/', '\\']) {
            true => vec![PathBuf::new()],
            false => {
                std::env::split_paths(self.variable("PATH")?).filter(|f| f.is_absolute()).collect()
            }
        };
        let in_folder = |folder: &PathBuf| {
            endings
                .iter()
                .map(|ending| folder.join(format!("{command}{ending}")))
                .find(|file| file.is_file())
        };
        folders.iter().find_map(in_folder)
    }

    pub fn sidecar_file_name(&self) -> String {
        let extension = if self.system == System::Windows { ".exe" } else { "" };
        format!("{SERVER_NAME}{extension}")
    }

    /// For one in the default data folder.
    pub(crate) fn create_own_folder(&self, folder: &Path) -> io::Result<()> {
        self.home.create_default_data_folder().and_then(|()| private::create_folder(folder))
    }

    pub(crate) fn program_folder(&self) -> PathBuf {
        self.home.default_data_folder().join("bin")
    }

    /// Clients are given this copy, because an app's own folder moves or vanishes on upgrade.
    pub fn installed_sidecar(&self) -> PathBuf {
        self.program_folder().join(self.sidecar_file_name())
    }
}
