//! An entry is tried as its own client would start it.

use std::path::Path;

use serde_json::{Value, json};
use workflow_clients::{Client, Problem, ServerCommand, System};

use crate::support::Scratch;

fn write_entry(scratch: &Scratch, client: Client, name: &str, entry: &Value) {
    let fields = entry.as_object().unwrap().iter();
    let text = match client.id {
        "codex" => fields.fold(format!("[mcp_servers.{name}]\n"), |text, (field, value)| {
            format!("{text}{field} = {value}\n")
        }),
        "vscode" => json!({ "servers": { name: entry } }).to_string(),
        _ => json!({ "mcpServers": { name: entry } }).to_string(),
    };
    scratch.write(scratch.file_of(&client.for_user()), text);
}

fn start(scratch: &Scratch, client: Client, entry: Value) -> Result<ServerCommand, Problem> {
    write_entry(scratch, client, "workflow-manager", &entry);
    Ok(client.for_user().status(&scratch.machine).starts(&scratch.machine)?.remove(0))
}

#[test]
fn each_client_fills_in_its_own_spellings_of_a_variable() {
    let scratch = Scratch::on(System::Linux);
    let spellings =
        ["${HOME}", "$HOME", "${env:HOME}", "${userHome}", "${UNSET:-x}", "${UNSET}", "$"];
    let cases = [
        (Client::CLAUDE_DESKTOP, "${HOME} $HOME ${env:HOME} ${userHome} ${UNSET:-x} ${UNSET} $"),
        (Client::CODEX, "${HOME} $HOME ${env:HOME} ${userHome} ${UNSET:-x} ${UNSET} $"),
        (Client::CLAUDE_CODE, "~ $HOME ${env:HOME} ${userHome} x ${UNSET} $"),
        (Client::GEMINI, "~ ~ ${env:HOME} ${userHome} x ${UNSET} $"),
        (Client::CURSOR, "~ $HOME ~ ~ x ${UNSET} $"),
    ];
    for (client, expected) in cases {
        let entry = json!({ "command": scratch.path("bundled"), "args": spellings });
        let filled = start(&scratch, client, entry).unwrap().args.join(" ");
        assert_eq!(filled.replace(scratch.home.path().to_str().unwrap(), "~"), expected);
    }
    let unfilled = start(&scratch, Client::CODEX, json!({ "command": "${HOME}/bundled" }));
    assert!(matches!(unfilled, Err(Problem::PointsNowhere { .. })));
}

#[test]
fn a_cwd_is_where_the_server_starts_in_the_clients_that_take_one() {
    let scratch = Scratch::on(System::Linux);
    let (shop, args) = (scratch.path("shop"), ["--data-dir", ".workflow"]);
    for client in [Client::CODEX, Client::GEMINI, Client::VS_CODE] {
        let entry = json!({ "command": "../bundled", "args": args, "cwd": shop });
        let tried = start(&scratch, client, entry).unwrap();
        assert_eq!(
            (tried.folder, tried.args, tried.has_store),
            (shop.clone(), args.map(String::from).into(), true)
        );

        let entry = json!({ "command": scratch.path("bundled"), "cwd": scratch.path("gone") });
        assert!(matches!(start(&scratch, client, entry), Err(Problem::NoWorkingFolder { .. })));
    }
    let ignored = json!({ "command": scratch.path("bundled"), "cwd": scratch.path("gone") });
    assert_eq!(
        start(&scratch, Client::CLAUDE_CODE, ignored).unwrap().folder.parent(),
        None::<&Path>
    );

    let of_open_project = ["--data-dir", "${workspaceFolder}/.workflow"];
    for (cwd, args) in [(json!(shop), of_open_project), (json!("${workspaceFolder}"), args)] {
        let entry = json!({ "command": scratch.path("bundled"), "args": args, "cwd": cwd });
        assert!(!start(&scratch, Client::VS_CODE, entry).unwrap().has_store);
    }
}

#[test]
fn the_go_servers_cwd_comes_along_with_the_data_folder_that_is_counted_from_it() {
    let scratch = Scratch::on(System::Linux);
    let shop = scratch.path("shop");
    for client in [Client::CODEX, Client::GEMINI] {
        let entry = json!({ "command": "/opt/mcp-workflow-manager", "args": ["-data-dir", "plans"], "cwd": shop });
        write_entry(&scratch, client, "plans", &entry);
        scratch.add(&client.for_user(), None).unwrap();
        let starts = client.for_user().status(&scratch.machine).starts(&scratch.machine);
        assert_eq!(starts.unwrap()[0].folder, shop);
    }
}
