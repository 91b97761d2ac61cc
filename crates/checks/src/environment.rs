//! The variables that a check gets. A client hands its server its own API key, so only those that
//! are named here are passed on.

use std::collections::BTreeMap;
use std::path::Path;

use crate::Check;

pub type Variables = BTreeMap<String, String>;

/// They say where a person's tools are, and are saved with a check.
const TOOLS: [&str; 24] = [
    "PATH",
    "CARGO_HOME",
    "CARGO_TARGET_DIR",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "GOPATH",
    "GOROOT",
    "GOCACHE",
    "JAVA_HOME",
    "GRADLE_USER_HOME",
    "ANDROID_HOME",
    "DOTNET_ROOT",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "PYENV_ROOT",
    "GEM_HOME",
    "GEM_PATH",
    "VOLTA_HOME",
    "ASDF_DATA_DIR",
    "DEVELOPER_DIR",
    "PKG_CONFIG_PATH",
    "LD_LIBRARY_PATH",
    "LANG",
    "LC_ALL",
];

/// No program works without these. They are taken from the process that runs the check.
const SYSTEM: [&str; 22] = [
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "TMPDIR",
    "TZ",
    "SystemRoot",
    "SystemDrive",
    "windir",
    "ComSpec",
    "PATHEXT",
    "TEMP",
    "TMP",
    "USERNAME",
    "USERPROFILE",
    "HOMEDRIVE",
    "HOMEPATH",
    "APPDATA",
    "LOCALAPPDATA",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
];

/// Test runners then do not wait for files to change, nor draw.
const UNATTENDED: [(&str, &str); 3] = [("CI", "1"), ("NO_COLOR", "1"), ("TERM", "dumb")];

const SECONDS_TO_LOG_IN: u32 = 5;

fn own(names: &[&str]) -> Variables {
    names.iter().filter_map(|name| Some((name.to_string(), std::env::var(name).ok()?))).collect()
}

/// For a check that is added in a terminal.
pub fn of_process() -> Variables {
    own(&TOOLS)
}

/// For one that is added in the window, which macOS and Linux start without the person's `PATH`.
pub fn of_login_shell(folder: &Path) -> Variables {
    let mut environment = of_process();
    if cfg!(unix) {
        let check = Check {
            name: String::new(),
            command: r#""${SHELL:-sh}" -i -l -c 'echo; env'"#.to_owned(),
            timeout_seconds: SECONDS_TO_LOG_IN,
            environment: environment.clone(),
        };
        let printed = crate::run(&check, folder, &|| false).output;
        let found = printed.lines().filter_map(|line| line.split_once('='));
        for (name, value) in found.filter(|(name, _)| TOOLS.contains(name)) {
            // Some systems' profiles start the PATH afresh.
            let own = environment.get(name).filter(|_| name == "PATH");
            let lost = own
                .into_iter()
                .flat_map(|own| own.split(':'))
                .filter(|it| !value.split(':').any(|kept| kept == *it));
            let whole = Vec::from_iter([value].into_iter().chain(lost)).join(":");
            environment.insert(name.to_owned(), whole);
        }
    }
    environment
}

pub(crate) fn for_run(check: &Check) -> Variables {
    let unattended = UNATTENDED.map(|(name, value)| (name.to_owned(), value.to_owned()));
    own(&SYSTEM).into_iter().chain(unattended).chain(check.environment.clone()).collect()
}
