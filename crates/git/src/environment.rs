//! The variables that git signs in with. Clients start a server with almost none, so those that
//! last reached a remote are remembered, for any process that lacks them.
//!
//! They are kept in the home folder and never beside a store, which may come with a clone: some of
//! them name programs to run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use workflow_base::{Home, private};

pub type Variables = BTreeMap<OsString, OsString>;

const AGENT: &str = "SSH_AUTH_SOCK";
/// They say where things are. None holds a key or a token.
const REMEMBERED: [&str; 27] = [
    AGENT,
    "PATH",
    "GIT_SSH",
    "GIT_SSH_COMMAND",
    "GIT_SSH_VARIANT",
    "GIT_CONFIG_GLOBAL",
    "GIT_SSL_CAINFO",
    "SSL_CERT_FILE",
    "CURL_CA_BUNDLE",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    // For credential helpers.
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "GH_CONFIG_DIR",
    "GCM_CREDENTIAL_STORE",
    "GNUPGHOME",
    "KRB5CCNAME",
    // Microsoft's ssh does not start without the first.
    "ProgramData",
    "ProgramFiles",
];

/// A name for what one folder keeps about one remote.
pub fn remote_key(folder: &Path, remote: &str) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    format!("{:x}", Sha256::digest(format!("{}\n{remote}", folder.display())))[..12].to_owned()
}

#[derive(Default)]
pub(crate) struct Environment {
    /// In place of this process's.
    pub replacement: Option<Variables>,
    /// What is added to it.
    pub borrowed: Variables,
    file: Option<PathBuf>,
}

impl Environment {
    /// For one remote of the repository in `folder`. It borrows nothing yet.
    pub(crate) fn new(folder: &Path, remote: &str, replacement: Option<Variables>) -> Self {
        let name = remote_key(folder, remote);
        let file = Home::of_user().ok().map(|home| home.default_data_folder().join("sign-in"));
        Self { replacement, borrowed: Variables::new(), file: file.map(|folder| folder.join(name)) }
    }

    fn own(&self, name: &str) -> Option<OsString> {
        match &self.replacement {
            Some(variables) => variables.get(&OsString::from(name)).cloned(),
            None => std::env::var_os(name),
        }
    }

    pub(crate) fn get(&self, name: &str, borrows: bool) -> Option<OsString> {
        let borrowed = self.borrowed.get(&OsString::from(name)).filter(|_| borrows);
        borrowed.cloned().or_else(|| self.own(name))
    }

    fn saved(&self) -> String {
        self.file.iter().flat_map(std::fs::read_to_string).collect()
    }

    pub(crate) fn borrow(&mut self) {
        let saved = self.saved();
        let saved: BTreeMap<_, _> = saved.lines().filter_map(|line| line.split_once('=')).collect();
        for name in REMEMBERED {
            let (own, saved) = (self.own(name), saved.get(name).map(OsString::from));
            let best = match name {
                "PATH" => joined_paths(own.as_ref(), saved),
                AGENT => live_agent([own.clone(), saved.clone()]).or(own.clone()).or(saved),
                _ => own.clone().or(saved),
            };
            self.borrowed
                .extend(best.filter(|it| Some(it) != own.as_ref()).map(|it| (name.into(), it)));
        }
    }

    /// These have just reached the remote.
    pub(crate) fn remember(&self, borrows: bool) {
        let line = |name: &&str| {
            let value = self.get(name, borrows)?.into_string().ok()?;
            let has_password = name.to_lowercase().ends_with("_proxy") && value.contains('@');
            (!has_password && !value.contains(['\r', '\n'])).then(|| format!("{name}={value}\n"))
        };
        let text: String = REMEMBERED.iter().filter_map(line).collect();
        let Some(file) = self.file.as_ref().filter(|_| self.replacement.is_none()) else { return };
        if text != self.saved()
            && let Err(error) = replace(file, &text)
        {
            tracing::debug!("How git signs in was not saved: {error}");
        }
    }
}

fn replace(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    Home::of_user().map_err(io::Error::other)?.create_default_data_folder()?;
    private::create_folder(folder)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(text.as_bytes())?;
    new.persist(file)?;
    Ok(())
}

/// The process's own folders come first. A credential helper may lie in one of the others.
fn joined_paths(own: Option<&OsString>, saved: Option<OsString>) -> Option<OsString> {
    let mut folders: Vec<PathBuf> = own.iter().flat_map(std::env::split_paths).collect();
    let count = folders.len();
    for folder in std::env::split_paths(&saved?) {
        if folder.is_absolute() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    std::env::join_paths(&folders).ok().filter(|_| folders.len() > count)
}

/// An agent's socket goes when its login session ends.
fn live_agent(known: [Option<OsString>; 2]) -> Option<OsString> {
    let was_used = known.iter().any(Option::is_some);
    let live = known.into_iter().flatten().find(|socket| Path::new(socket).exists());
    live.or_else(|| (was_used && cfg!(target_os = "macos")).then(agent_of_launchd)?)
}

fn agent_of_launchd() -> Option<OsString> {
    let asked = std::process::Command::new("/bin/launchctl").args(["getenv", AGENT]).output();
    let socket = String::from_utf8(asked.ok()?.stdout).ok()?;
    Some(socket.trim()).filter(|socket| !socket.is_empty()).map(OsString::from)
}
