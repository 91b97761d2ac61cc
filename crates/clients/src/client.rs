//! The table of clients: where each keeps its servers, and in what shape.

use std::path::{Path, PathBuf};

use crate::format::{Format, Json, Syntax};
use crate::switches::{self, Switch};
use crate::variables::Variables;
use crate::{Machine, Problem, claude_desktop, trace};

/// One row of the table of clients.
#[derive(Debug, Clone, Copy)]
pub struct Client {
    pub id: &'static str,
    pub name: &'static str,
    pub(crate) format: Format,
    config_files: fn(&Machine) -> Vec<PathBuf>,
    /// From the project's folder.
    project_file: Option<&'static str>,
    /// Any of these shows that it is on this machine, as a folder of its files does.
    programs: &'static [&'static str],
    /// Whether the client is running and so would write its file back from memory.
    would_overwrite: fn(&Machine) -> bool,
    pub(crate) variables: Variables,
    /// Whether it starts a server in the folder that the entry gives as `cwd`.
    pub(crate) takes_cwd: bool,
    /// The setting, outside the entry, that keeps it from starting the server.
    pub(crate) bar: fn(&Target, &Machine) -> Option<Switch>,
}

/// A client, for the user or for one project.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Target {
    pub client: Client,
    pub project: Option<PathBuf>,
}

const fn json(key: &'static str, syntax: Syntax, names_type: bool) -> Format {
    Format::Json(Json { key, syntax, names_type })
}

impl Client {
    pub const CLAUDE_DESKTOP: Self = Self {
        id: "claude-desktop",
        name: "Claude Desktop",
        format: json("mcpServers", Syntax::Strict, false),
        config_files: claude_desktop::config_files,
        project_file: None,
        programs: &["claude-desktop"],
        would_overwrite: claude_desktop::is_running,
        variables: Variables::None,
        takes_cwd: false,
        bar: |_, _| None,
    };
    pub const CLAUDE_CODE: Self = Self {
        id: "claude-code",
        name: "Claude Code",
        format: json("mcpServers", Syntax::Strict, true),
        config_files: |machine| {
            vec![machine.folder_or_home("CLAUDE_CONFIG_DIR", "").join(".claude.json")]
        },
        project_file: Some(".mcp.json"),
        programs: &["claude"],
        would_overwrite: |_| false,
        variables: Variables::Shell,
        takes_cwd: false,
        bar: switches::of_claude_code,
    };
    pub const CURSOR: Self = Self {
        id: "cursor",
        name: "Cursor",
        format: json("mcpServers", Syntax::CommentsAndCommas, false),
        config_files: |machine| vec![machine.in_home(".cursor/mcp.json")],
        project_file: Some(".cursor/mcp.json"),
        programs: &["cursor"],
        would_overwrite: |_| false,
        variables: Variables::Editor,
        takes_cwd: false,
        bar: |_, _| None,
    };
    pub const VS_CODE: Self = Self {
        id: "vscode",
        name: "VS Code",
        format: json("servers", Syntax::CommentsAndCommas, true),
        config_files: |machine| vec![joined(&machine.settings, "Code/User/mcp.json")],
        project_file: Some(".vscode/mcp.json"),
        programs: &["code"],
        would_overwrite: |_| false,
        variables: Variables::Editor,
        takes_cwd: true,
        bar: switches::of_vs_code,
    };
    pub const CODEX: Self = Self {
        id: "codex",
        name: "Codex",
        format: Format::Toml,
        config_files: |machine| {
            vec![machine.folder_or_home("CODEX_HOME", ".codex").join("config.toml")]
        },
        project_file: Some(".codex/config.toml"),
        programs: &["codex"],
        would_overwrite: |_| false,
        variables: Variables::None,
        takes_cwd: true,
        bar: |_, _| None,
    };
    pub const GEMINI: Self = Self {
        id: "gemini",
        name: "Gemini CLI",
        format: json("mcpServers", Syntax::Comments, false),
        config_files: |machine| {
            vec![joined(&machine.folder_or_home("GEMINI_CLI_HOME", ""), ".gemini/settings.json")]
        },
        project_file: Some(".gemini/settings.json"),
        programs: &["gemini"],
        would_overwrite: |_| false,
        variables: Variables::BareShell,
        takes_cwd: true,
        bar: switches::of_gemini,
    };
    pub const WINDSURF: Self = Self {
        id: "windsurf",
        name: "Windsurf",
        format: json("mcpServers", Syntax::CommentsAndCommas, false),
        config_files: windsurf_files,
        project_file: None,
        programs: &["windsurf"],
        would_overwrite: |_| false,
        variables: Variables::Editor,
        takes_cwd: false,
        bar: |_, _| None,
    };
    pub const ALL: &[Self] = &[
        Self::CLAUDE_DESKTOP,
        Self::CLAUDE_CODE,
        Self::CURSOR,
        Self::VS_CODE,
        Self::CODEX,
        Self::GEMINI,
        Self::WINDSURF,
    ];

    pub fn with_id(id: &str) -> Option<Self> {
        Self::ALL.iter().find(|client| client.id == id).copied()
    }

    /// The user's own.
    pub fn config_files(&self, machine: &Machine) -> Vec<PathBuf> {
        (self.config_files)(machine)
    }

    pub fn must_quit_first(&self, machine: &Machine) -> bool {
        (self.would_overwrite)(machine)
    }

    pub fn has_projects(&self) -> bool {
        self.project_file.is_some()
    }

    /// Whether it can run `brief` when a conversation starts.
    pub fn has_hook(&self) -> bool {
        self.id == Self::CLAUDE_CODE.id
    }

    /// What an install of ours has made does not count.
    pub fn is_found(&self, machine: &Machine) -> bool {
        self.config_files(machine).iter().any(|file| trace::is_around(file, machine))
            || self.programs.iter().any(|program| machine.find_program(program).is_some())
    }

    pub fn for_user(&self) -> Target {
        Target { client: *self, project: None }
    }

    pub fn for_project(&self, folder: &Path) -> Result<Target, Problem> {
        match self.has_projects() {
            true => Ok(Target { client: *self, project: Some(folder.to_owned()) }),
            false => Err(Problem::NoProjectScope { client: self.name.to_owned() }),
        }
    }
}

impl Target {
    pub fn files(&self, machine: &Machine) -> Vec<PathBuf> {
        match self.project.as_deref().zip(self.client.project_file) {
            Some((folder, file)) => vec![joined(folder, file)],
            None => self.client.config_files(machine),
        }
    }

    /// What follows `install` or `uninstall` on the command line.
    pub fn as_arguments(&self) -> String {
        match &self.project {
            Some(folder) => {
                let folder = folder.display().to_string();
                // Shells fill these in between double quotes, and cmd.exe knows no others.
                let quote = if folder.contains(['$', '`', '"', '!']) { '\'' } else { '"' };
                let folder = folder.replace(quote, "'\\''");
                format!("{} --scope project --project {quote}{folder}{quote}", self.client.id)
            }
            None => self.client.id.to_owned(),
        }
    }
}

/// With the system's own separator.
pub(crate) fn joined(folder: &Path, path: &str) -> PathBuf {
    path.split('/')
        .filter(|part| !part.is_empty())
        .fold(folder.to_owned(), |path, part| path.join(part))
}

/// Renamed Devin Desktop, it may read either file, so each whose folder is there is used.
fn windsurf_files(machine: &Machine) -> Vec<PathBuf> {
    let old = machine.in_home(".codeium/windsurf");
    let mut folders = vec![old.clone(), machine.unix_style_settings().join("devin")];
    folders.retain(|folder| folder.is_dir());
    folders.extend(folders.is_empty().then_some(old));
    folders.into_iter().map(|folder| folder.join("mcp_config.json")).collect()
}
