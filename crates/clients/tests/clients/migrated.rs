//! Entries that VS Code has moved to the files that it shares with other clients.

use serde_json::{Value, json};
use workflow_clients::{Client, InstallOptions, InstallTarget, InstallWarning, System};

use crate::support::Scratch;

fn migrate(scratch: &Scratch, target: &InstallTarget, to: &str) {
    let old: Value = serde_json::from_str(&scratch.text(scratch.file_of(target))).unwrap();
    scratch.write(to, json!({ "mcpServers": old["servers"] }).to_string());
    scratch.write(scratch.file_of(target), r#"{ "servers": {} }"#);
}

#[test]
fn a_moved_entry_is_found_changed_and_removed_where_it_is() {
    let scratch = Scratch::on(System::Linux);
    let project = Client::VS_CODE.for_project(&scratch.path("shop")).unwrap();
    for (target, to) in
        [(Client::VS_CODE.for_user(), ".copilot/mcp-config.json"), (project, "shop/.mcp.json")]
    {
        scratch.add(&target, None).unwrap();
        migrate(&scratch, &target, to);
        let status = || target.status(&scratch.machine);
        assert_eq!((status().problem, status().entries.len()), (None, 1));

        let lean = InstallOptions { options: vec![("--tools".into(), "lean".into())], hook: None };
        let plan = target.install(&scratch.machine, &lean).unwrap();
        plan.apply(&scratch.machine, &scratch.path("bundled")).unwrap();
        assert!(scratch.text(to).contains("lean"));
        assert_eq!(scratch.text(scratch.file_of(&target)), r#"{ "servers": {} }"#);

        scratch.remove(&target).unwrap();
        assert!(!scratch.text(to).contains("workflow-manager"));
        assert_eq!((status().problem, status().is_installed), (None, false));
    }
}

#[test]
fn claude_codes_entry_in_a_project_is_not_vs_codes_to_list_or_remove() {
    let scratch = Scratch::on(System::Linux);
    let [code, claude] = [Client::VS_CODE, Client::CLAUDE_CODE]
        .map(|client| client.for_project(&scratch.path("shop")).unwrap());
    scratch.add(&claude, None).unwrap();
    assert!(code.status(&scratch.machine).entries.is_empty());

    scratch.add(&code, None).unwrap();
    migrate(&scratch, &code, "shop/.mcp.json");
    assert_eq!(code.status(&scratch.machine).problem, None);
    let warnings = scratch.remove(&code).unwrap().warnings;
    assert!(matches!(warnings[..], [InstallWarning::SharedEntry { .. }]));
    assert!(!code.status(&scratch.machine).is_installed);
    assert_eq!(claude.status(&scratch.machine).entries.len(), 1);
}
