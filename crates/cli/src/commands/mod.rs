//! Declares the commands and runs the one that was typed. No other module imports a command.

mod add;
mod archive;
mod assign;
mod backup;
mod brief;
mod completions;
mod config;
mod conflicts;
mod create;
mod decide;
mod demo;
mod diff;
mod doctor;
mod done;
mod export;
mod graph;
mod history;
mod import;
mod install;
mod link;
mod list;
mod merge;
mod next;
mod run;
mod search;
mod serve;
mod share;
mod show;
mod sync;
mod verify;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use workflow_core::model::Direction;
use workflow_core::run::Worker;
use workflow_core::{Code, Error};
use workflow_replies::ReplyStatus;

use crate::arguments::WorkflowArg;
use crate::cli::Cli;
use crate::help::{self, Help};
use crate::options::{Options, PROGRAM, with_two_dashes};
use crate::output::Printout;

/// Plans that outlive a conversation. With no command, serves MCP on standard input and output.
#[derive(Parser)]
#[command(name = PROGRAM, version, examples = &["help add", "-data-dir ~/shop/.workflow"])]
pub(crate) struct CommandLine {
    #[command(flatten)]
    pub options: Options,

    #[command(subcommand)]
    pub command: Option<Command>,
}

impl CommandLine {
    pub(crate) fn of_process() -> Result<Self, clap::Error> {
        let arguments = || std::env::args_os().map(with_two_dashes);
        // A client waits for the server to start, so that must not pay for building the commands.
        match Options::try_parse_from(arguments()) {
            Ok(options) => Ok(Self { options, command: None }),
            Err(_) => Self::from_arg_matches(
                &help::grouped(Self::command()).try_get_matches_from(arguments())?,
            ),
        }
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Copy this program to ~/.workflow-manager/bin and register it with a client
    #[command(heading = "Set up", examples = &["install claude-desktop --dry-run"])]
    Install(install::Install),

    /// Take back what install wrote to a client. Plans and the installed copy stay
    #[command(heading = "Set up", examples = &["uninstall cursor --scope project"])]
    Uninstall(install::ClientArgs),

    /// Start each client's entry as the client would, check the stores, and give each fault's fix
    #[command(heading = "Set up", examples = &["doctor"])]
    Doctor,

    /// Show a sample workflow. It is kept only if you name a data folder
    #[command(heading = "Set up", examples = &["demo"])]
    Demo,

    /// Show or change the store's settings
    #[command(heading = "Set up", examples = &["config lease_minutes 120"])]
    Config(config::Config),

    /// Print the script that completes commands in a shell
    #[command(heading = "Set up", examples = &["completions bash >> ~/.bash_completion"])]
    Completions(completions::Completions),

    /// Start a workflow: empty, with tasks, or from a template
    #[command(heading = "Plan", examples = &[
        "create Login \"Add the form\" \"Test it\"",
        "create Login - < plan.md",
    ])]
    Create(create::Create),

    /// Add a task, or a list of them from standard input
    #[command(heading = "Plan")]
    #[command(examples = &["add Login \"Ship it\" --after 1,2", "add Login < tasks.md"])]
    Add(Box<add::Add>),

    /// List this project's workflows, newest first
    #[command(heading = "Plan", examples = &["list --status archived"])]
    List(list::List),

    /// Show a workflow's tasks, or one task in full
    #[command(heading = "Plan", examples = &["show Login", "show Login task-3"])]
    Show(show::Show),

    /// Print what waits for what, as text, Mermaid or DOT
    #[command(heading = "Plan", examples = &["graph Login --format dot | dot -Tsvg"])]
    Graph(graph::Graph),

    /// Hide a workflow, and keep everything in it
    #[command(heading = "Plan", examples = &["archive Login"])]
    Archive(WorkflowArg),

    /// Bring back an archived workflow
    #[command(heading = "Plan", examples = &["unarchive Login"])]
    Unarchive(WorkflowArg),

    /// Show the task that comes next, and the work in flight. It claims nothing
    #[command(heading = "Work", examples = &["next Login"])]
    Next(next::Next),

    /// Complete a task, and record what was done
    #[command(override_usage = "workflow-manager done [OPTIONS] [WORKFLOW] <TASK>")]
    #[command(heading = "Work", examples = &["done Login 3 --notes \"Uses bcrypt\""])]
    Done(done::Done),

    /// Print a few lines on this project's unfinished work, or nothing if there is none
    #[command(heading = "Work", examples = &["brief --project ~/shop"])]
    Brief,

    /// Search tasks, notes, decisions and context
    #[command(heading = "Work", examples = &["search password hash"])]
    Search(search::Search),

    /// Show who changed what, newest first
    #[command(heading = "Work", examples = &["history Login --limit 5"])]
    History(history::History),

    /// Take back this project's latest change, or one from the history
    #[command(heading = "Work", examples = &["undo", "undo 42"])]
    Undo(history::Reverse),

    /// Make a change again that was undone
    #[command(heading = "Work", examples = &["redo"])]
    Redo(history::Reverse),

    /// Have agents work the plan in parallel. Only checked work lands, on a branch of its own
    #[command(heading = "Run", examples = &[
        "run Login --agents 4 --budget 20",
        "run --setup \"npm ci\"",
        "run --tell task-3 \"Use bcrypt.\"",
    ])]
    Run(Box<run::Run>),

    /// Merge a run's branch into yours, or open a pull request for it
    #[command(heading = "Run", examples = &["merge Login", "merge Login --pr"])]
    Merge(merge::Merge),

    /// Print what a task really changed, as a patch
    #[command(override_usage = "workflow-manager diff [OPTIONS] [WORKFLOW] <TASK>")]
    #[command(heading = "Decide", examples = &["diff Login task-3"])]
    Diff(diff::Diff),

    /// Run this project's checks, or edit them. They gate an agent's completion
    #[command(heading = "Decide", examples = &["verify --add test \"npm test\"", "verify"])]
    Verify(verify::Verify),

    #[command(flatten)]
    Decide(decide::Decision),

    /// Bring in a plan from another tool, a checklist, a spreadsheet or an export
    #[command(heading = "Import and export")]
    #[command(examples = &["import .taskmaster/tasks/tasks.json --dry-run"])]
    Import(import::Import),

    /// Write a workflow as JSON, a report, a spreadsheet or a graph
    #[command(heading = "Import and export", examples = &[
        "export Login -o report.html",
        "export Login --format markdown",
        "export --all -o plans.json",
    ])]
    Export(export::Export),

    /// Publish a workflow to the team, through the project's git remote
    #[command(heading = "Share", examples = &["share Login --dry-run"])]
    Share(share::Share),

    /// Send and fetch the changes of shared workflows, and bring in those that others shared
    #[command(heading = "Share", examples = &["sync"])]
    Sync(sync::Sync),

    /// Stop syncing a workflow. It stays whole, here and on the remote
    #[command(heading = "Share", examples = &["unshare Login"])]
    Unshare(WorkflowArg),

    /// Leave a task of a shared workflow to one person and their agents
    #[command(override_usage = "workflow-manager assign [OPTIONS] [WORKFLOW] <TASK> [PERSON]")]
    #[command(heading = "Share", examples = &["assign Login task-3 me"])]
    Assign(assign::Assign),

    /// Show the changes that a sync could not merge, with both sides
    #[command(heading = "Share", examples = &["conflicts Login"])]
    Conflicts(conflicts::Conflicts),

    /// Settle a conflict, for the whole team
    #[command(heading = "Share", examples = &["settle 3f2a91c0 take"])]
    Settle(conflicts::Settle),

    /// Back up the whole store, or list its backups
    #[command(heading = "Look after the store", examples = &["backup -o plans.db"])]
    Backup(backup::Backup),

    /// Replace the whole store with a backup. What it holds is backed up first
    #[command(heading = "Look after the store", examples = &["restore plans.db"])]
    Restore(backup::Restore),

    /// Read the whole store, and fail if it is damaged
    #[command(heading = "Look after the store", examples = &["check"])]
    Check,

    /// Put a workflow in a project's folder. If its own is gone, its whole project follows
    #[command(heading = "Look after the store", examples = &["link Login ~/code/shop"])]
    Link(link::Link),

    /// Erase an archived workflow for good, with its history. It asks first
    #[command(heading = "Look after the store", examples = &["purge Login"])]
    Purge(archive::Purge),
}

impl Command {
    fn works_in_project(&self) -> bool {
        use Command::*;
        let is_for_store = matches!(self, Backup(_) | Restore(_) | Check | Config(_) | Link(_));
        !is_for_store
            && !matches!(
                self,
                Install(_) | Uninstall(_) | Doctor | Demo | Completions(_) | Verify(_)
            )
    }

    /// Anything else would let a run's agent get round its checks, or speak for the person.
    fn is_open_to_worker(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Brief
                | List(_)
                | Show(_)
                | Next(_)
                | Add(_)
                | Diff(_)
                | Graph(_)
                | Search(_)
                | History(_)
        )
    }

    fn run(&self, cli: &Cli) -> Result<Printout> {
        let Cli { options, launch, .. } = cli;
        let _store = self.works_in_project().then(|| link::enter_project(launch)).transpose()?;
        match self {
            Self::List(request) => list::run(request, cli),
            Self::Show(request) => show::run(request, cli),
            Self::Next(request) => next::run(request, cli),
            Self::Create(request) => create::run(request, cli),
            Self::Add(request) => add::run(request, cli),
            Self::Done(request) => done::run(request, cli),
            Self::Decide(decision) => decide::run(decision, cli),
            Self::Diff(request) => diff::run(request, cli),
            Self::Run(request) => run::run(request, cli),
            Self::Merge(request) => merge::run(request, cli),
            Self::Verify(request) => verify::run(request, cli),
            Self::Graph(request) => graph::run(request, cli),
            Self::Search(request) => search::run(request, cli),
            Self::History(request) => history::run(request, cli),
            Self::Undo(request) => history::reverse(request, Direction::Undo, cli),
            Self::Redo(request) => history::reverse(request, Direction::Redo, cli),
            Self::Archive(on) => archive::run(on, cli),
            Self::Unarchive(on) => archive::unarchive(on, cli),
            Self::Purge(request) => archive::purge(request, cli),
            Self::Link(request) => link::run(request, cli),
            Self::Import(request) => import::run(request, cli),
            Self::Export(request) => export::run(request, cli),
            Self::Share(request) => share::run(request, cli),
            Self::Sync(request) => sync::run(request, cli),
            Self::Unshare(on) => share::stop(on, cli),
            Self::Assign(request) => assign::run(request, cli),
            Self::Conflicts(request) => conflicts::run(request, cli),
            Self::Settle(request) => conflicts::settle(request, cli),
            Self::Backup(request) => backup::run(request, cli),
            Self::Restore(request) => backup::restore(request, cli),
            Self::Check => backup::check(launch),
            Self::Install(request) => install::run(request, options, launch),
            Self::Uninstall(on) => install::uninstall(on, launch),
            Self::Doctor => Ok(doctor::run(launch)),
            Self::Demo => demo::run(options.data_dir.is_some().then(|| launch.data_folder())),
            Self::Brief => brief::run(launch),
            Self::Config(request) => config::run(request, launch),
            Self::Completions(request) => Ok(completions::run(request, CommandLine::command())),
        }
    }
}

pub(crate) fn run(command: Option<Command>, cli: &Cli) -> Result<ExitCode> {
    let Some(command) = command else { return serve::run(cli, brief::for_hook) };
    if let Command::Run(request) = &command
        && let Some(marker) = &request.guard
    {
        workflow_runner::guard(marker);
        return Ok(ExitCode::SUCCESS);
    }
    if Worker::of_process().is_some() && !command.is_open_to_worker() {
        let reason = "An agent of a run can only read the plan and add tasks. To hand yours in, call \
            workflow_complete_task, or else exit with 0.";
        return Err(Error::new(Code::Conflict, reason).into());
    }
    let printout = command.run(cli)?;
    let has_failed = printout.json.status == Some(ReplyStatus::Error);
    cli.print(printout).map_err(|error| anyhow!("Cannot print: {error}."))?;
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
