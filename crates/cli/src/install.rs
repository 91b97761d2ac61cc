//! `workflow-manager install`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use workflow_clients::{Installation, Machine, Problem, SERVER_NAME};
use workflow_core::project::Launch;

use crate::Report;
use crate::options::{Install, Options};

const QUIT_POLL: Duration = Duration::from_millis(300);

pub(crate) fn run(request: &Install, options: &Options, launch: &Launch) -> Result<Report> {
    let (client, machine) = (request.client, Machine::current(launch.home().clone()));
    let project = options.project.as_ref().and_then(|_| launch.project(&[]));
    let settings = [
        ("--data-dir", options.data_dir.as_ref().map(|_| launch.data_folder())),
        ("--project", project.as_ref().map(|folder| folder.root())),
        ("--tools", options.tools.as_ref().map(Path::new)),
    ];
    let settings: Vec<_> =
        settings.into_iter().filter_map(|(option, folder)| Some((option, folder?))).collect();
    let plan = || client.plan(&machine, &settings);
    if request.dry_run {
        return Ok(report(request, plan()?.outline()));
    }

    let sidecar = std::env::current_exe()?;
    let installation = match plan()?.carry_out(&machine, &sidecar) {
        Err(Problem::ClientRunning { .. }) if request.wait || io::stderr().is_terminal() => {
            eprintln!(
                "{} is running, and would overwrite the change. Quit it fully, from its tray or \
                 menu bar icon too. Waiting…",
                client.name
            );
            while client.must_quit_first(&machine) {
                std::thread::sleep(QUIT_POLL);
            }
            plan()?.carry_out(&machine, &sidecar)?
        }
        result => result?,
    };
    Ok(report(request, &installation))
}

fn report(request: &Install, installation: &Installation) -> Report {
    let mut lines = Vec::new();
    for change in &installation.files {
        let verb = match (change.changed, request.dry_run) {
            (false, _) => "Already registered",
            (true, true) => "Would register",
            (true, false) => "Registered",
        };
        lines.push(format!("{verb} in {}:", change.file.display()));
        lines.push(format!("  \"{SERVER_NAME}\": {}", json!(change.entry)));
        lines.extend(
            change.backup.iter().map(|old| format!("The old file is kept as {}", old.display())),
        );
    }
    lines.extend(installation.warnings.iter().map(|warning| format!("warning: {warning}")));
    if !request.dry_run {
        lines.push(format!(
            "Open {} and say: \"Use Workflow Manager to plan a login page for my project, then \
             work through the tasks.\"",
            request.client.name
        ));
    }
    let mut json = json!(installation);
    json["status"] = "success".into();
    json["dry_run"] = request.dry_run.into();
    Report { text: lines.join("\n"), json }
}
