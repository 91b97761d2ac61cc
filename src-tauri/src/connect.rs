//! Commands that register the sidecar with clients and check that it works.

use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, State};
use workflow_base::Home;
use workflow_base::home::LastCall;
use workflow_clients::{
    Client, ClientStatus, InstallOptions, InstallTarget, InstallWarning, Installation, Machine,
    NotStarted, Problem, SearchPath, ServerCommand, ServerInfo, statuses,
};
use workflow_core::Timestamp;
use workflow_core::project::ProjectFolder;

use crate::pool::name_of;
use crate::sidecar;

/// A client, for the user or for one project.
#[derive(Serialize, Deserialize, Type)]
pub(crate) struct ClientTarget {
    client: String,
    project: Option<String>,
}

#[derive(Serialize, Type)]
pub(crate) struct ClientListing {
    place: ClientTarget,
    name: String,
    is_found: bool,
    is_installed: bool,
    takes_projects: bool,
    takes_hook: bool,
    has_hook: bool,
    /// What its entries run. A check holds for as long as this does.
    commands: Vec<String>,
    tools: Option<String>,
    problem: Option<Problem>,
    /// The problem lies in a setting that only the person can change.
    is_beyond_repair: bool,
    started_at: Option<Timestamp>,
    silence: Option<NotStarted>,
}

/// What is null stays as the entry has it.
#[derive(Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum ClientRequest {
    Install { tools: Option<String>, data_folder: Option<String>, hook: Option<bool> },
    Remove,
}

#[derive(Serialize, Type)]
pub(crate) struct ClientChange {
    files: Vec<FileChange>,
    cautions: Vec<InstallWarning>,
}

#[derive(Serialize, Type)]
pub(crate) struct FileChange {
    file: String,
    is_changed: bool,
    before: Option<String>,
    after: Option<String>,
    backup: Option<String>,
}

#[derive(Serialize, Type)]
pub(crate) struct ToolSets {
    standard: ServerInfo,
    lean: ServerInfo,
}

impl ClientTarget {
    fn target(&self, machine: &Machine) -> Result<InstallTarget, Problem> {
        let unknown =
            || Problem::NoHandshake { detail: format!("no client is called {}", self.client) };
        let client = Client::with_id(&self.client).ok_or_else(unknown)?;
        let Some(written) = &self.project else { return Ok(client.for_user()) };
        let folder = ProjectFolder::named(written, &machine.home)
            .map_err(|_| Problem::NotAProject { folder: written.clone() })?;
        client.for_project(folder.root())
    }
}

impl From<ClientStatus> for ClientListing {
    fn from(status: ClientStatus) -> Self {
        let ClientStatus { target, entries, problem, .. } = status;
        let (client, project) = (target.client, target.project.as_deref().map(name_of));
        Self {
            place: ClientTarget { client: client.id.to_owned(), project },
            name: client.name.to_owned(),
            is_found: status.is_found,
            is_installed: status.is_installed,
            takes_projects: client.has_projects(),
            takes_hook: client.has_hook(),
            has_hook: status.has_hook,
            commands: entries.iter().map(|entry| entry.command_line()).collect(),
            tools: entries.iter().find_map(|entry| entry.option("--tools")),
            is_beyond_repair: problem.as_ref().is_some_and(Problem::outlasts_install),
            problem,
            started_at: status.started_at,
            silence: status.silence,
        }
    }
}

impl From<Installation> for ClientChange {
    fn from(Installation { files, warnings, .. }: Installation) -> Self {
        let files = files.into_iter().map(|change| FileChange {
            file: name_of(&change.file),
            is_changed: change.changed,
            before: change.before,
            after: change.after,
            backup: change.backup.as_deref().map(name_of),
        });
        Self { files: files.collect(), cautions: warnings }
    }
}

async fn off_the_ui_thread<T: Send + 'static>(
    home: &Home,
    work: impl FnOnce(&Machine) -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let machine = Machine::current(home.clone());
    let task = tauri::async_runtime::spawn_blocking(move || work(&machine));
    task.await.map_err(|fault| Problem::NoHandshake { detail: fault.to_string() })?
}

#[tauri::command(async)]
#[specta::specta]
pub(crate) fn last_call(home: State<'_, Home>) -> Option<LastCall> {
    home.last_call()
}

/// It only reads files, and so is cheap enough to ask again and again.
#[tauri::command]
#[specta::specta]
pub(crate) async fn list_clients(home: State<'_, Home>) -> Result<Vec<ClientListing>, Problem> {
    off_the_ui_thread(&home, |machine| {
        Ok(statuses(machine, None).into_iter().map(Into::into).collect())
    })
    .await
}

/// Starts each of the client's entries and shakes hands with it. Null if there is none.
#[tauri::command]
#[specta::specta]
pub(crate) async fn check_client(
    app: AppHandle,
    home: State<'_, Home>,
    place: ClientTarget,
) -> Result<Option<ServerInfo>, Problem> {
    let starts = move |machine: &Machine| place.target(machine)?.status(machine).starts(machine);
    let mut greeting = None;
    for start in off_the_ui_thread(&home, starts).await? {
        greeting = Some(sidecar::probe(&app, start).await?);
    }
    Ok(greeting)
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn change_client(
    home: State<'_, Home>,
    place: ClientTarget,
    request: ClientRequest,
    is_dry_run: bool,
) -> Result<ClientChange, Problem> {
    off_the_ui_thread(&home, move |machine| {
        let target = place.target(machine)?;
        let plan = match request {
            ClientRequest::Remove => target.uninstall(machine)?,
            ClientRequest::Install { tools, data_folder, hook } => {
                let mut wanted = InstallOptions { hook, ..InstallOptions::default() };
                for (option, value) in [("--tools", tools), ("--data-dir", data_folder)] {
                    wanted.options.extend(value.map(|value| (option.to_owned(), value)));
                }
                target.install(machine, &wanted)?
            }
        };
        match is_dry_run {
            true => Ok(plan.preview().clone().into()),
            false => plan.apply(machine, &sidecar::bundled(machine)).map(Into::into),
        }
    })
    .await
}

/// As the sidecar itself lists them.
#[tauri::command]
#[specta::specta]
pub(crate) async fn tool_sets(app: AppHandle, home: State<'_, Home>) -> Result<ToolSets, Problem> {
    let machine = Machine::current(home.inner().clone());
    let ask = |set| {
        let mut start =
            ServerCommand::of_program(&sidecar::bundled(&machine), &["--tools", set], &machine);
        start.has_store = false;
        sidecar::probe(&app, start)
    };
    Ok(ToolSets { standard: ask("standard").await?, lean: ask("lean").await? })
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn search_path(home: State<'_, Home>) -> Result<SearchPath, Problem> {
    off_the_ui_thread(&home, SearchPath::of).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn set_search_path(home: State<'_, Home>, is_wanted: bool) -> Result<(), Problem> {
    off_the_ui_thread(&home, move |machine| {
        SearchPath::set(machine, &sidecar::bundled(machine), is_wanted)
    })
    .await
}
