//! The table of clients: where each keeps its servers, and in what shape.

use std::path::{Path, PathBuf};

use crate::blocking::{self, BlockingSetting};
use crate::format::{ConfigFormat, JsonFormat, Syntax};
use crate::variables::VariableSyntax;
use crate::{InstallTarget, Machine, Problem, System, claude_desktop, detection};

/// One row of the table of clients.
#[derive(Debug, Clone, Copy)]
pub struct Client {
    pub id: &'static str,
    pub name: &'static str,
    pub(crate) format: ConfigFormat,
    config_files: fn(&Machine) -> Vec<PathBuf>,
    /// Those that it has read in the past, and reads no more.
    pub(crate) left_files: fn(&Machine) -> Vec<PathBuf>,
    /// From the project's folder.
    pub(crate) project_file: Option<&'static str>,
    /// Any of these shows that it is on this machine, as a folder of its files does.
    programs: &'static [&'static str],
    /// How the names begin that it gives a server for itself, in lower case.
    callers: &'static [&'static str],
    /// Where it tells why a server did not start: a path, a command or a menu.
    pub(crate) log: fn(&Machine) -> String,
    /// Whether the client is running and so would write its file back from memory.
    would_overwrite: fn(&Machine) -> bool,
    pub(crate) variables: VariableSyntax,
    /// Whether it starts a server in the folder that the entry gives as `cwd`.
    pub(crate) takes_cwd: bool,
    /// The setting, outside the entry, that keeps it from starting the server.
    pub(crate) blocked_by: fn(&InstallTarget, &Machine) -> Option<BlockingSetting>,
}

pub(crate) const fn json(key: &'static str, syntax: Syntax, names_type: bool) -> ConfigFormat {
    ConfigFormat::Json(JsonFormat { key, syntax, names_type })
}

/// What a row has unless it says otherwise.
const USUAL: Client = Client {
    id: "",
    name: "",
    format: json("mcpServers", Syntax::CommentsAndCommas, false),
    config_files: |_| Vec::new(),
    left_files: |_| Vec::new(),
    project_file: None,
    programs: &[],
    callers: &[],
    log: |_| String::new(),
    would_overwrite: |_| false,
    variables: VariableSyntax::None,
    takes_cwd: false,
    blocked_by: |_, _| None,
};

impl Client {
    pub const CLAUDE_DESKTOP: Self = Self {
        id: "claude-desktop",
        name: "Claude Desktop",
        format: json("mcpServers", Syntax::Strict, false),
        config_files: claude_desktop::config_files,
        left_files: claude_desktop::left_files,
        programs: &["claude-desktop"],
        callers: &["claude-ai", "local-agent-mode"],
        log: |machine| claude_desktop::log_file(machine).display().to_string(),
        would_overwrite: claude_desktop::is_running,
        ..USUAL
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
        callers: &["claude-code"],
        log: |_| "claude --debug=mcp".into(),
        variables: VariableSyntax::Shell,
        blocked_by: blocking::of_claude_code,
        ..USUAL
    };
    pub const CURSOR: Self = Self {
        id: "cursor",
        name: "Cursor",
        config_files: |machine| vec![machine.in_home(".cursor/mcp.json")],
        project_file: Some(".cursor/mcp.json"),
        programs: &["cursor"],
        callers: &["cursor"],
        log: |_| "Output › MCP Logs".into(),
        variables: VariableSyntax::Editor,
        ..USUAL
    };
    pub const VS_CODE: Self = Self {
        id: "vscode",
        name: "VS Code",
        format: json("servers", Syntax::CommentsAndCommas, true),
        config_files: |machine| vec![joined(&machine.settings, "Code/User/mcp.json")],
        project_file: Some(".vscode/mcp.json"),
        programs: &["code"],
        callers: &["visual studio code", "copilot", "github-copilot"],
        log: |_| "MCP: List Servers › Show Output".into(),
        variables: VariableSyntax::Editor,
        takes_cwd: true,
        blocked_by: blocking::of_vs_code,
        ..USUAL
    };
    pub const CODEX: Self = Self {
        id: "codex",
        name: "Codex",
        format: ConfigFormat::Toml,
        config_files: |machine| {
            vec![machine.folder_or_home("CODEX_HOME", ".codex").join("config.toml")]
        },
        project_file: Some(".codex/config.toml"),
        programs: &["codex"],
        callers: &["codex"],
        log: |_| "codex › /mcp".into(),
        takes_cwd: true,
        ..USUAL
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
        callers: &["gemini-cli"],
        log: |_| "gemini --debug".into(),
        variables: VariableSyntax::BareShell,
        takes_cwd: true,
        blocked_by: blocking::of_gemini,
        ..USUAL
    };
    pub const WINDSURF: Self = Self {
        id: "windsurf",
        name: "Devin (Windsurf)",
        config_files: windsurf_files,
        project_file: Some(".devin/mcp_config.local.json"),
        programs: &["devin", "devin-desktop", "windsurf"],
        callers: &["devin", "windsurf"],
        log: |machine| {
            let data = match machine.system {
                System::Windows => machine.settings.clone(),
                _ => machine.in_home(".local/share"),
            };
            joined(&data, "devin/cli/logs").display().to_string()
        },
        variables: VariableSyntax::Editor,
        ..USUAL
    };
    const ANTIGRAVITY: Self = Self {
        id: "antigravity",
        name: "Antigravity",
        config_files: |machine| vec![machine.in_home(".gemini/config/mcp_config.json")],
        project_file: Some(".agents/mcp_config.json"),
        programs: &["agy", "antigravity", "antigravity-ide"],
        callers: &["antigravity"],
        log: |_| "agy › /mcp".into(),
        takes_cwd: true,
        ..USUAL
    };
    pub const ALL: &[Self] = &[
        Self::CLAUDE_DESKTOP,
        Self::CLAUDE_CODE,
        Self::CURSOR,
        Self::VS_CODE,
        Self::CODEX,
        Self::GEMINI,
        Self::WINDSURF,
        Self::ANTIGRAVITY,
    ];

    /// The one that gives a server this name for itself.
    pub fn calling_itself(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let is_its = |client: &&Self| client.callers.iter().any(|start| name.starts_with(start));
        Self::ALL.iter().find(is_its).copied()
    }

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

    /// What it reads with `project` open: that project's settings, and then the user's.
    pub(crate) fn targets_in(&self, project: Option<&Path>) -> impl Iterator<Item = InstallTarget> {
        let own = project.and_then(|folder| self.for_project(folder).ok());
        own.into_iter().chain([self.for_user()])
    }

    /// What an install of ours has made does not count.
    pub fn is_found(&self, machine: &Machine) -> bool {
        self.config_files(machine).iter().any(|file| detection::shows_client(file, machine))
            || self.for_user().start_note(true, machine).exists()
            || self.programs.iter().any(|program| machine.find_program(program).is_some())
    }

    pub fn for_user(&self) -> InstallTarget {
        InstallTarget { client: *self, project: None }
    }

    pub fn for_project(&self, folder: &Path) -> Result<InstallTarget, Problem> {
        match self.has_projects() {
            true => Ok(InstallTarget { client: *self, project: Some(folder.to_owned()) }),
            false => Err(Problem::NoProjectScope { client: self.name.to_owned() }),
        }
    }
}

/// With the system's own separator.
pub(crate) fn joined(folder: &Path, path: &str) -> PathBuf {
    path.split('/')
        .filter(|part| !part.is_empty())
        .fold(folder.to_owned(), |path, part| path.join(part))
}

/// Windsurf reads the first and Devin the second, so each whose folder is there is used.
fn windsurf_files(machine: &Machine) -> Vec<PathBuf> {
    let devin = machine.unix_style_settings().join("devin");
    let mut folders = vec![machine.in_home(".codeium/windsurf"), devin.clone()];
    folders.retain(|folder| folder.is_dir());
    folders.extend(folders.is_empty().then_some(devin));
    folders.into_iter().map(|folder| folder.join("mcp_config.json")).collect()
}
