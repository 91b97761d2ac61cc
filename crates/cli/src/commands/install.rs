//! `workflow-manager install` and `uninstall`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use workflow_base::object;
use workflow_clients::{
    Client, ConfigChange, InstallOptions, InstallPlan, InstallTarget, Installation, Machine,
    Problem,
};
use workflow_core::project::Launch;
use workflow_replies::{ReplyStatus, sentences};

use crate::options::Options;
use crate::output::{Printout, Text, eprint_text};

const QUIT_POLL: Duration = Duration::from_millis(300);

#[derive(Args)]
pub(crate) struct Install {
    #[command(flatten)]
    on: ClientArgs,

    /// Claude Code only: also run `brief` when a conversation starts or is compacted
    #[arg(long, conflicts_with = "no_hook")]
    hook: bool,

    /// Take that hook out again
    #[arg(long)]
    no_hook: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Scope {
    /// In every project
    User,
    /// In the project named by --project, or else the one around the working directory
    Project,
}

#[derive(Args)]
pub(crate) struct ClientArgs {
    #[arg(value_parser = client_parser())]
    client: Client,

    /// Where the client is to have the server
    #[arg(long, value_enum, default_value_t = Scope::User)]
    scope: Scope,

    /// Show the change without making it
    #[arg(long)]
    dry_run: bool,

    /// If the client is running, wait for it to quit. In a terminal this is the default
    #[arg(long)]
    wait: bool,
}

fn client_parser() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.iter().map(|client| client.id))
        .try_map(|id| Client::with_id(&id).ok_or("unknown client"))
}

pub(crate) fn run(request: &Install, options: &Options, launch: &Launch) -> Result<Printout> {
    let on = &request.on;
    // A project's own entry is started in the project, wherever that moves.
    let project =
        launch.project(&[]).filter(|_| options.project.is_some() && on.scope == Scope::User);
    let store = options.data_dir.as_ref().map(|_| launch.data_folder().display().to_string());
    let project = project.map(|folder| folder.root().display().to_string());
    let settings =
        [("--data-dir", store), ("--project", project), ("--tools", options.tools.clone())];
    let given = settings.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
    let hook = (request.hook || request.no_hook).then_some(request.hook);
    let wanted = InstallOptions { options: given.collect(), hook };

    let installation = apply(on, launch, |target, machine| target.install(machine, &wanted))?;
    let mut closing_line = format!(
        "Open {} and say: \"Use Workflow Manager to plan a login page for my project, then work \
         through the tasks.\"",
        on.client.name
    );
    if on.scope == Scope::User && options.data_dir.is_some() && on.client.has_projects() {
        let folder = launch.data_folder().display();
        closing_line += &format!(
            " Every project there will use the store in {folder}. For one project alone, \
             install with --scope project."
        );
    }
    Ok(printout(on, &installation, &closing_line))
}

pub(crate) fn uninstall(on: &ClientArgs, launch: &Launch) -> Result<Printout> {
    let removal = apply(on, launch, InstallTarget::uninstall)?;
    Ok(printout(on, &removal, "Your plans are kept."))
}

fn apply(
    on: &ClientArgs,
    launch: &Launch,
    plan: impl Fn(&InstallTarget, &Machine) -> Result<InstallPlan, Problem>,
) -> Result<Installation> {
    let (client, machine) = (on.client, Machine::current(launch.home().clone()));
    let target = match on.scope {
        Scope::User => client.for_user(),
        Scope::Project => client.for_project(
            launch
                .project(&[])
                .context("This folder is not a project. Run it in one, or add --project FOLDER.")?
                .root(),
        )?,
    };
    let plan = || plan(&target, &machine);
    if on.dry_run {
        return Ok(plan()?.preview().clone());
    }

    let sidecar = std::env::current_exe()?;
    match plan()?.apply(&machine, &sidecar) {
        Err(running @ Problem::ClientRunning { .. }) if on.wait || io::stderr().is_terminal() => {
            eprint_text(Text::from_iter([format!("{running} Waiting…")]));
            while client.must_quit_first(&machine) {
                std::thread::sleep(QUIT_POLL);
            }
            Ok(plan()?.apply(&machine, &sidecar)?)
        }
        result => Ok(result?),
    }
}

fn describe(change: &ConfigChange, is_dry_run: bool) -> Vec<String> {
    let (verb, part) = match (change.is_removal, change.changed, is_dry_run) {
        (false, false, _) => ("Already registered in", &change.after),
        (false, true, true) => ("Would register in", &change.after),
        (false, true, false) => ("Registered in", &change.after),
        (true, false, _) => return vec![format!("Nothing to remove in {}", change.file.display())],
        (true, true, true) => ("Would remove from", &change.before),
        (true, true, false) => ("Removed from", &change.before),
    };
    let indented = |part: &Option<String>| -> Vec<String> {
        part.iter().flat_map(|part| part.lines()).map(|line| format!("  {line}")).collect()
    };
    let mut lines = vec![format!("{verb} {}:", change.file.display())];
    lines.extend(indented(part));
    let (heading, other) = match change.is_removal {
        true => ("The earlier entry comes back:", &change.after),
        false => ("In place of:", &change.before),
    };
    if other.is_some() && other != part {
        lines.push(heading.to_owned());
        lines.extend(indented(other));
    }
    lines.extend(
        change.backup.iter().map(|old| format!("The old file is kept as {}", old.display())),
    );
    lines
}

fn printout(on: &ClientArgs, installation: &Installation, closing_line: &str) -> Printout {
    let changes = installation.files.iter();
    let mut lines: Vec<_> = changes.flat_map(|change| describe(change, on.dry_run)).collect();
    lines.extend((!on.dry_run).then(|| closing_line.to_owned()));
    let fields = object! { ..installation, status: ReplyStatus::Success, dry_run: on.dry_run };
    let warnings = sentences(&installation.warnings);
    Printout { warnings, ..Printout::new(Text::from_iter(lines), fields) }
}
