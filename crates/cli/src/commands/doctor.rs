//! `workflow-manager doctor`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;
use workflow_base::object;
use workflow_clients::{Diagnosis, Health, Machine, NotStarted, ServerCommand, diagnose};
use workflow_core::model::Trouble;
use workflow_core::project::Launch;
use workflow_core::{Store, db, sharing};
use workflow_replies::advice;
use workflow_sync::{Variables, try_remote};

use crate::output::{Printout, Text, counted, in_words};

const INDENT: &str = "               ";

pub(crate) fn run(launch: &Launch) -> Printout {
    let (home, project) = (launch.home(), launch.project(&[]));
    let machine = Machine::current(home.clone());
    let clients = diagnose(&machine, project.as_ref().map(|p| p.root()));
    let mut lines: Vec<String> = clients.iter().flat_map(describe).collect();
    let mut faults = clients.iter().filter(|client| client.health == Health::Broken).count();

    let (known, used) = (home.stores(), home.other_stores());
    let mut folders: BTreeSet<&Path> = known.iter().map(AsRef::as_ref).collect();
    folders.insert(launch.data_folder());
    folders.extend(clients.iter().flat_map(|client| &client.stores).map(|folder| folder.as_path()));
    let (mut stores, mut remotes) = (Vec::new(), Vec::new());
    for folder in folders {
        let (health, problem) = match db::check_store(folder) {
            Ok(true) => ("sound", None),
            // It may have been given up. An entry that still needs it has the fault.
            Ok(false) if used.iter().any(|used| used == folder) => ("missing", None),
            Ok(false) => ("not_made_yet", None),
            Err(error) => ("broken", Some(advice::error(&error))),
        };
        faults += usize::from(problem.is_some());
        lines.push(heading(health, &format!("Store {}", folder.display())));
        lines.extend(problem.iter().map(|problem| format!("{INDENT}{problem}")));
        stores.push(json!({ "folder": folder, "health": health, "problem": problem }));
        if health != "sound" {
            continue;
        }
        for (remote, workflows, trouble) in try_remotes(folder, &environments(&clients, &machine)) {
            let health = if trouble.is_some() { "broken" } else { "working" };
            let problem = trouble.as_ref().map(advice::trouble);
            let problem = problem.map(|it| format!("As a client starts the server: {it}"));
            faults += usize::from(problem.is_some());
            lines.push(heading(health, &format!("Remote {remote} of {}", workflows.join(", "))));
            lines.extend(problem.iter().map(|problem| format!("{INDENT}{problem}")));
            remotes.push(json!({
                "store": folder, "remote": remote, "workflow_ids": workflows, "health": health,
                "trouble": trouble, "problem": problem,
            }));
        }
    }

    lines.push(match faults {
        0 => "No faults.".to_owned(),
        _ => format!("{}.", counted(faults, "fault")),
    });
    let fields = object! { faults, clients: &clients, stores, remotes };
    Printout::of_attempt(Text::from_iter(lines), fields, faults > 0)
}

/// Those that the installed clients give a server, or else what any would.
fn environments(clients: &[Diagnosis], machine: &Machine) -> BTreeSet<Variables> {
    let mut all: Vec<_> = clients.iter().flat_map(|client| client.environments.clone()).collect();
    if all.is_empty() {
        all.push(ServerCommand::of_program(Path::new(""), &[], machine).env);
    }
    all.into_iter().map(Variables::from_iter).collect()
}

/// Each remote that a store shares through, with the ids of its workflows and what is wrong.
fn try_remotes(
    folder: &Path,
    environments: &BTreeSet<Variables>,
) -> Vec<(String, Vec<String>, Option<Trouble>)> {
    // Opening a store may upgrade it, which one that has never synced is spared.
    let store = folder.join(Store::SYNC_FOLDER).is_dir().then(|| Store::open_existing(folder));
    let Some(Ok(store)) = store else { return Vec::new() };
    let mut remotes = BTreeMap::new();
    for link in sharing::links(&store).unwrap_or_default() {
        let key = (link.repository.clone(), link.route.remote.clone());
        let (_, workflows, _) = remotes.entry(key).or_insert_with(|| {
            let trouble =
                environments.iter().find_map(|it| try_remote(&store, &link, it.clone()).err());
            (link.route.remote.clone(), Vec::new(), trouble)
        });
        workflows.push(link.workflow_id);
    }
    remotes.into_values().collect()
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
    let mut lines = vec![heading(&in_words(client.health), &subject)];
    lines.extend(details.map(|line| format!("{INDENT}{line}")));
    let waiting = client.silence.iter().flat_map(|silence| explain(client, silence));
    let started =
        client.started_at.iter().map(|time| format!("It last started the server at {time}."));
    lines.extend(waiting.chain(started).map(|line| format!("{INDENT}{line}")));
    lines
}

fn explain(
    Diagnosis { name, is_found, project, .. }: &Diagnosis,
    silence: &NotStarted,
) -> Vec<String> {
    let place = if project.is_some() { " in the project, and trust that if it asks" } else { "" };
    let mut lines = vec![
        match is_found {
            true => format!("The entry works, but {name} has not started it since the install."),
            false => "The entry works, but the client was not found on this machine.".to_owned(),
        },
        format!("Quit {name} fully if it is running, then open it{place}."),
    ];
    if silence.is_long {
        lines.push(format!("If that does not help, see its log: {}", silence.log));
        lines.push(format!("The entry is in {}.", silence.files.join(" and ")));
        lines.push(format!("If {name}'s own settings open another file, add this there:"));
        lines.extend(silence.entry.lines().map(|line| format!("  {line}")));
    }
    lines
}
