//! Settings outside the entry that keep a client from running it.

use std::fs;

use serde_json::{Value, json};
use workflow_clients::{Client, InstallTarget, InstallWarning, Problem, System};

use crate::support::Scratch;

const US: &str = "workflow-manager";

/// Adds settings to a file, which may hold the entry too.
fn set(scratch: &Scratch, file: &str, settings: &Value) {
    let text = fs::read(scratch.path(file)).unwrap_or_else(|_| b"{}".to_vec());
    let mut root: Value = serde_json::from_slice(&text).unwrap();
    root.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    scratch.write(file, root.to_string());
}

fn installed(client: Client, is_in_project: bool) -> (Scratch, InstallTarget) {
    let scratch = Scratch::on(System::Linux);
    let in_project = is_in_project.then(|| client.for_project(&scratch.path("shop")).unwrap());
    let target = in_project.unwrap_or_else(|| client.for_user());
    scratch.add(&target, client.has_hook().then_some(true)).unwrap();
    (scratch, target)
}

#[test]
fn each_is_named_with_its_file_and_an_install_warns_of_it_and_leaves_it() {
    let (gemini, claude, code) = (Client::GEMINI, Client::CLAUDE_CODE, Client::VS_CODE);
    let (of_gemini, switches) = (".gemini/settings.json", ".gemini/mcp-server-enablement.json");
    let (of_claude, of_code) = (".claude/settings.json", ".config/Code/User/settings.json");
    let (shared, local) = ("shop/.claude/settings.json", "shop/.claude/settings.local.json");
    let cases = [
        (
            gemini,
            false,
            of_gemini,
            json!({ "mcp": { "excluded": ["Workflow-Manager"] } }),
            "mcp.excluded",
        ),
        (gemini, true, of_gemini, json!({ "mcp": { "allowed": [] } }), "mcp.allowed"),
        (gemini, false, switches, json!({ US: { "enabled": false } }), US),
        (
            claude,
            false,
            of_claude,
            json!({ "deniedMcpServers": [{ "serverName": US }] }),
            "deniedMcpServers",
        ),
        (claude, true, local, json!({ "disabledMcpjsonServers": [US] }), "disabledMcpjsonServers"),
        (claude, false, of_claude, json!({ "disableAllHooks": true }), "disableAllHooks"),
        (claude, true, shared, json!({ "disableAllHooks": true }), "disableAllHooks"),
        (code, true, of_code, json!({ "chat.mcp.access": "none" }), "chat.mcp.access"),
    ];
    for (client, is_in_project, name, settings, setting) in cases {
        let (scratch, target) = installed(client, is_in_project);
        set(&scratch, name, &settings);
        let (file, setting) = (
            scratch.path(name).components().collect::<std::path::PathBuf>().display().to_string(),
            setting.to_owned(),
        );
        let warning = InstallWarning::Barred {
            client: client.name.to_owned(),
            file: file.clone(),
            setting: setting.clone(),
        };
        assert!(scratch.add(&target, None).unwrap().warnings.contains(&warning), "{setting}");
        let problem = match &*setting {
            "disableAllHooks" => Problem::HookBarred { file, setting },
            _ => Problem::ServerBarred { file, setting },
        };
        assert!(problem.outlasts_install());
        assert_eq!(target.status(&scratch.machine).problem, Some(problem));
    }
}

#[test]
fn one_that_spares_the_server_or_is_overridden_is_no_problem() {
    let (scratch, target) = installed(Client::GEMINI, false);
    for lists in [json!({ "excluded": ["other"] }), json!({ "allowed": [US] }), json!(7)] {
        set(&scratch, ".gemini/settings.json", &json!({ "mcp": lists }));
        assert_eq!(target.status(&scratch.machine).problem, None, "{lists}");
    }

    let (scratch, target) = installed(Client::CLAUDE_CODE, true);
    set(&scratch, ".claude/settings.json", &json!({ "disableAllHooks": true }));
    set(&scratch, "shop/.claude/settings.json", &json!({ "disableAllHooks": false }));
    assert_eq!(target.status(&scratch.machine).problem, None);
}

#[test]
fn a_server_switched_off_in_one_project_is_a_problem_of_that_project_alone() {
    let (scratch, target) = installed(Client::CLAUDE_CODE, true);
    let user = Client::CLAUDE_CODE.for_user();
    scratch.add(&user, None).unwrap();
    let shop = scratch.path("shop").display().to_string();
    set(&scratch, ".claude.json", &json!({ "projects": { shop: { "disabledMcpServers": [US] } } }));
    let problem = |target: &InstallTarget| target.status(&scratch.machine).problem;
    assert!(matches!(
        (problem(&target), problem(&user)),
        (Some(Problem::ServerBarred { .. }), None)
    ));
}
