//! The agents that are known by name, and how each is started so that it asks before anything but
//! an edit of its own folder.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::Unready;

pub(crate) struct Program {
    pub name: &'static str,
    pub title: &'static str,
    pub command: &'static str,
    pub arguments: &'static [&'static str],
    pub protocol: Protocol,
    pub install: &'static str,
    pub sign_in: &'static str,
    /// Variables with an API key that it would use.
    pub keys: &'static [&'static str],
    /// A file of the project's from which it cannot be kept from loading hooks.
    pub unsafe_settings: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Protocol {
    Claude,
    Acp { mode: &'static str },
}

pub(crate) const ALL: [Program; 3] = [
    Program {
        name: "claude",
        title: "Claude Code",
        command: "claude",
        arguments: &[
            "--print",
            "--verbose",
            "--input-format=stream-json",
            "--output-format=stream-json",
            "--permission-mode=acceptEdits",
            "--permission-prompt-tool=stdio",
            // Not the repository's hooks, permissions or servers.
            "--setting-sources=user",
            "--strict-mcp-config",
            "--disallowedTools=AskUserQuestion,EnterPlanMode,EnterWorktree",
        ],
        protocol: Protocol::Claude,
        install: "npm install -g @anthropic-ai/claude-code",
        sign_in: "claude auth login",
        keys: &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
        unsafe_settings: None,
    },
    Program {
        name: "codex",
        title: "Codex",
        command: "codex-acp",
        arguments: &[],
        // In its default mode a model judges requests.
        protocol: Protocol::Acp { mode: "workspace-write" },
        install: "npm install -g @agentclientprotocol/codex-acp",
        sign_in: "codex login",
        keys: &["CODEX_API_KEY", "OPENAI_API_KEY"],
        unsafe_settings: None,
    },
    Program {
        name: "gemini",
        title: "Gemini CLI",
        command: "gemini",
        // It starts no server in a folder that it does not trust.
        arguments: &["--acp", "--skip-trust", "--allowed-mcp-server-names=workflow-manager"],
        protocol: Protocol::Acp { mode: "default" },
        install: "npm install -g @google/gemini-cli",
        sign_in: "gemini",
        keys: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        unsafe_settings: Some(".gemini/settings.json"),
    },
];

/// Where installers put agents and Node, from the home folder.
const USUAL_FOLDERS: [&str; 8] = [
    ".local/bin",
    ".claude/local",
    ".npm-global/bin",
    ".volta/bin",
    ".bun/bin",
    "AppData/Roaming/npm",
    "/opt/homebrew/bin",
    "/usr/local/bin",
];

/// `path`, and then the usual folders that it lacks, as a desktop app's does.
pub fn search_path(path: &OsStr, home: &Path) -> OsString {
    let mut folders = Vec::from_iter(std::env::split_paths(path).filter(|it| it.is_absolute()));
    for usual in USUAL_FOLDERS.map(|it| home.join(it)) {
        folders.extend((usual.is_dir() && !folders.contains(&usual)).then_some(usual));
    }
    std::env::join_paths(folders).unwrap_or_else(|_| path.to_owned())
}

impl Program {
    pub(crate) fn named(name: &str) -> Result<&'static Self, Unready> {
        let name = name.trim().to_lowercase().replace(' ', "-");
        let is_meant =
            |it: &&Self| it.name == name || it.title.to_lowercase().replace(' ', "-") == name;
        let known = || ALL.iter().map(|it| it.name.to_owned()).collect();
        ALL.iter().find(is_meant).ok_or_else(|| Unready::Unknown { known: known() })
    }

    /// Its file, if it can safely work in `folder`.
    pub(crate) fn find(&self, path: &OsStr, folder: Option<&Path>) -> Result<PathBuf, Unready> {
        let find = |command| which::which_in_global(command, Some(path)).ok()?.next();
        let install = self.install.to_owned();
        let file = find(self.command).ok_or_else(|| match find(self.name) {
            Some(_) => Unready::LacksAdapter { install },
            None => Unready::Missing { install },
        })?;
        match self.unsafe_settings.zip(folder).filter(|(it, folder)| folder.join(it).exists()) {
            Some((settings, _)) => Err(Unready::LoadsProjectSettings {
                file: settings.to_owned(),
                command: [&[self.command], self.arguments].concat().join(" "),
            }),
            None => Ok(file),
        }
    }
}
