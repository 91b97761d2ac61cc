//! Where each client's entry goes, on each system.

use serde_json::{Value, json};
use workflow_clients::{Client, InstallOptions, Problem, System};

use crate::support::Scratch;

#[test]
fn each_client_has_its_file_on_each_system_and_an_uninstall_leaves_no_trace() {
    let systems = [
        (System::Linux, ".config"),
        (System::MacOs, "Library/Application Support"),
        (System::Windows, "AppData/Roaming"),
    ];
    for (system, settings) in systems {
        let scratch = Scratch::on(system);
        let files = [
            &format!("{settings}/Claude/claude_desktop_config.json"),
            ".claude.json",
            "shop/.mcp.json",
            ".cursor/mcp.json",
            "shop/.cursor/mcp.json",
            &format!("{settings}/Code/User/mcp.json"),
            "shop/.vscode/mcp.json",
            ".codex/config.toml",
            "shop/.codex/config.toml",
            ".gemini/settings.json",
            "shop/.gemini/settings.json",
            &format!(
                "{}/devin/mcp_config.json",
                if system == System::Windows { settings } else { ".config" }
            ),
            "shop/.devin/mcp_config.local.json",
            ".gemini/config/mcp_config.json",
            "shop/.agents/mcp_config.json",
        ];
        assert_eq!(scratch.targets().len(), files.len());
        let untouched = scratch.tree();
        for (target, file) in scratch.targets().iter().zip(files) {
            scratch.add(target, None).unwrap();
            let (command, text) = (scratch.machine.installed_sidecar(), scratch.text(file));
            let (key, mut entry) = (
                match target.client.id {
                    "vscode" => "servers",
                    "codex" => "mcp_servers",
                    _ => "mcpServers",
                },
                json!({ "command": command, "args": [] }),
            );
            if ["vscode", "claude-code"].contains(&target.client.id) {
                entry["type"] = "stdio".into();
            }
            if target.client.id == "codex" {
                entry["env_vars"] = json!(["SSH_AUTH_SOCK"]);
            }
            let written: Value = match file.ends_with(".toml") {
                true => toml_edit::de::from_str(&text).unwrap(),
                false => serde_json::from_str(&text).unwrap(),
            };
            assert_eq!(written, json!({ key: { "workflow-manager": entry } }), "{file}");
            scratch.remove(target).unwrap();
            assert_eq!(scratch.tree(), untouched, "{file}");
        }
    }
}

#[test]
fn a_client_that_was_moved_by_a_variable_is_followed() {
    let cases = [
        (Client::CLAUDE_CODE, "CLAUDE_CONFIG_DIR", "moved/.claude.json"),
        (Client::CODEX, "CODEX_HOME", "moved/config.toml"),
        (Client::GEMINI, "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
        (Client::VS_CODE, "XDG_CONFIG_HOME", "moved/Code/User/mcp.json"),
    ];
    for (client, variable, file) in cases {
        let scratch = Scratch::with_variables(System::Linux, &[(variable, "moved")]);
        assert_eq!(client.config_files(&scratch.machine), [scratch.path(file)]);
    }
}

#[test]
fn windsurf_is_served_under_either_of_its_names() {
    for (system, new) in
        [(System::MacOs, ".config/devin"), (System::Windows, "AppData/Roaming/devin")]
    {
        let scratch = Scratch::on(system);
        let files =
            [".codeium/windsurf", new].map(|folder| scratch.path(folder).join("mcp_config.json"));
        scratch.write(&files[1], "");
        assert_eq!(Client::WINDSURF.config_files(&scratch.machine), files[1..]);
        scratch.write(&files[0], "");
        assert_eq!(Client::WINDSURF.config_files(&scratch.machine), files);
    }
}

#[test]
fn a_client_is_found_by_its_folder_or_its_program() {
    let scratch = Scratch::with_variables(System::Windows, &[("PATH", "tools")]);
    let found = || -> Vec<_> {
        Client::ALL
            .iter()
            .filter(|client| client.is_found(&scratch.machine))
            .map(|c| c.id)
            .collect()
    };
    assert_eq!(found(), [""; 0]);
    scratch.write("tools/claude.cmd", "");
    scratch.write(".cursor/argv.json", "");
    scratch.write(".gemini/config/.migrated", "");
    assert_eq!(found(), ["claude-code", "cursor", "antigravity"]);
}

#[test]
fn an_install_is_no_trace_of_its_client() {
    for variables in [&[][..], &[("CLAUDE_CONFIG_DIR", "claude")]] {
        for client in Client::ALL {
            let scratch = Scratch::with_variables(System::Linux, variables);
            let (target, is_found) = (client.for_user(), || client.is_found(&scratch.machine));
            scratch.add(&target, client.has_hook().then_some(true)).unwrap();
            assert!(!is_found(), "{}", client.id);

            // This one leaves a backup beside the file.
            let options = vec![("--data-dir".into(), scratch.path("shop").display().to_string())];
            let again = target.install(&scratch.machine, &InstallOptions { options, hook: None });
            let again = again.unwrap().apply(&scratch.machine, &scratch.path("bundled"));
            assert!(
                again.unwrap().warnings[0].to_string().contains("was not found"),
                "{}",
                client.id
            );
            assert!(!is_found(), "{}", client.id);

            let file = scratch.file_of(&target);
            scratch.write(&file, scratch.text(&file) + "\n");
            assert!(is_found(), "{} has saved its file", client.id);
        }
    }
}

#[test]
fn a_client_that_came_before_or_after_the_install_is_found() {
    let (before, after) = (Scratch::on(System::Linux), Scratch::on(System::Linux));
    std::fs::create_dir(before.path(".cursor")).unwrap();
    for scratch in [&before, &after] {
        scratch.add(&Client::CURSOR.for_user(), None).unwrap();
    }
    after.write(".cursor/argv.json", "");
    assert!(Client::CURSOR.is_found(&before.machine));
    assert!(Client::CURSOR.is_found(&after.machine));
}

#[test]
fn a_client_without_projects_says_so() {
    let refused = Client::CLAUDE_DESKTOP.for_project("shop".as_ref());
    assert!(matches!(refused, Err(Problem::NoProjectScope { .. })));
}
