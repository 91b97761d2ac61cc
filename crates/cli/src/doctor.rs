//! `workflow-manager doctor`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use workflow_clients::{Diagnosis, Health, Machine, diagnose};
use workflow_core::Store;
use workflow_core::project::Launch;

use crate::output::{Report, Text};

const INDENT: &str = "               ";

pub(crate) fn run(launch: &Launch) -> Report {
    let (home, project) = (launch.home(), launch.project(&[]));
    let clients = diagnose(&Machine::current(home.clone()), project.as_ref().map(|p| p.root()));
    let mut lines: Vec<String> = clients.iter().flat_map(describe).collect();
    let mut faults = clients.iter().filter(|client| client.health == Health::Broken).count();

    let (known, used) = (home.stores(), home.other_stores());
    let mut folders: BTreeSet<&Path> = known.iter().map(AsRef::as_ref).collect();
    folders.insert(launch.data_folder());
    folders.extend(clients.iter().flat_map(|client| &client.stores).map(|folder| folder.as_path()));
    let mut stores: Vec<Value> = Vec::new();
    for folder in folders {
        let (health, problem) = match Store::check(folder) {
            Ok(true) => ("sound", None),
            // It may have been given up. An entry that still needs it has the fault.
            Ok(false) if used.iter().any(|used| used == folder) => ("missing", None),
            Ok(false) => ("not_made_yet", None),
            Err(error) => ("broken", Some(error.to_string())),
        };
        faults += usize::from(problem.is_some());
        lines.push(heading(health, &format!("Store {}", folder.display())));
        lines.extend(problem.iter().map(|problem| format!("{INDENT}{problem}")));
        stores.push(json!({ "folder": folder, "health": health, "problem": problem }));
    }

    lines.push(match faults {
        0 => "No faults.".to_owned(),
        1 => "1 fault.".to_owned(),
        _ => format!("{faults} faults."),
    });
    let status = if faults == 0 { "success" } else { "error" };
    let json = json!({ "status": status, "faults": faults, "clients": clients, "stores": stores });
    Report::new(Text::from_iter(lines), json)
}

fn heading(health: &str, subject: &str) -> String {
    format!("{:width$}{subject}", health.replace('_', " "), width = INDENT.len())
}

fn describe(client: &Diagnosis) -> Vec<String> {
    let mut subject = client.name.to_owned();
    subject.extend(client.project.iter().map(|folder| format!(" in {}", folder.display())));
    subject.extend(client.greeting.iter().map(|greeting| {
        let hook = if client.has_hook { ", with the hook" } else { "" };
        format!(": version {}, {} tools{hook}", greeting.version, greeting.tool_count)
    }));
    let details = client.problem.iter().chain(&client.fix).flat_map(|text| text.lines());
    let mut lines = vec![heading(json!(client.health).as_str().unwrap_or_default(), &subject)];
    lines.extend(details.map(|line| format!("{INDENT}{line}")));
    if client.health == Health::Working && !client.is_found {
        lines.push(format!(
            "{INDENT}The entry works, but the client was not found on this machine."
        ));
    }
    lines
}
