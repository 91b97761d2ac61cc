//! The system and folders that paths depend on. They are passed in, so that every system's
//! paths can be tested on any of them.

use std::path::PathBuf;

use workflow_core::store::Home;

use crate::SERVER_NAME;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Machine {
    pub system: System,
    pub home: Home,
    /// Where programs keep their settings: `%APPDATA%`, `Application Support` or `~/.config`.
    pub settings: PathBuf,
    /// `%LOCALAPPDATA%`, used on Windows only.
    pub local_settings: PathBuf,
}

impl Machine {
    /// `variable` looks up the environment.
    pub fn new(system: System, home: Home, variable: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let folder = |name: &str, default: [&str; 2]| {
            let default =
                default.iter().fold(home.folder().to_owned(), |path, part| path.join(part));
            variable(name).filter(|path| path.is_absolute()).unwrap_or(default)
        };
        let settings = match system {
            System::Linux => folder("XDG_CONFIG_HOME", [".config", ""]),
            System::MacOs => home.folder().join("Library/Application Support"),
            System::Windows => folder("APPDATA", ["AppData", "Roaming"]),
        };
        let local_settings = folder("LOCALAPPDATA", ["AppData", "Local"]);
        Self { system, home, settings, local_settings }
    }

    pub fn current(home: Home) -> Self {
        let system = match std::env::consts::OS {
            "macos" => System::MacOs,
            "windows" => System::Windows,
            _ => System::Linux,
        };
        Self::new(system, home, |name| std::env::var_os(name).map(PathBuf::from))
    }

    pub fn sidecar_file_name(&self) -> String {
        let extension = if self.system == System::Windows { ".exe" } else { "" };
        format!("{SERVER_NAME}{extension}")
    }

    /// Clients are given this copy, because an app's own folder moves or vanishes on upgrade.
    pub fn installed_sidecar(&self) -> PathBuf {
        self.home.default_data_folder().join("bin").join(self.sidecar_file_name())
    }
}
