//! A run, before it starts, while it goes on and when it has ended.

use workflow_base::wording::{age, list, quote};
use workflow_core::model::TaskId;
use workflow_core::{Store, Timestamp, views};
use workflow_runner::{
    Act, ActKind, AgentChoice, AgentStatus, Decision, Outcome, Phase, Run, RunOptions, RunPreview,
    RunTask, Runs, Stage, TranscriptEntry,
};

use crate::cli::{Cli, shell_word};
use crate::output::{Text, Tone, counted, in_words, local_time};

const QUIET_MILLISECONDS: i64 = 2 * 60 * 1000;

/// What the person agrees to.
pub(crate) fn account(
    preview: &RunPreview,
    options: &RunOptions,
    agent: &AgentStatus,
    cli: &Cli,
) -> Text {
    let RunPreview { name, branch, from, .. } = preview;
    let (mut text, from) = (Text::default(), from.as_deref().unwrap_or_default());
    let (tasks, verb) = (
        counted(preview.tasks as usize, "task"),
        if preview.resumes { "go on with" } else { "work" },
    );
    text.line(Tone::Strong.of(format!(
        "{} will {verb} {tasks} of {}, {} at a time.",
        agent.title,
        quote(name),
        options.agents
    )));
    text.line(format!(
        "Work lands on the branch {branch}, made from {from}. Your checkout is not touched."
    ));
    let checks = Vec::from_iter(
        preview.checks.iter().flat_map(|it| &it.checks).map(|it| format!("`{}`", it.command)),
    );
    if !checks.is_empty() {
        text.line(format!("Each task must first pass {}.", list(checks.iter())));
    }
    preview.set_up.iter().for_each(|it| text.line(format!("Each worktree is set up with `{it}`.")));
    if preview.reviews > 0 {
        text.line(format!(
            "{} will wait for your approval.",
            counted(preview.reviews as usize, "task")
        ));
    }
    text.line(match options.agent {
        AgentChoice::Named(_) => "Agents run under your own account and its terms. They may edit their worktree and run the checks, and ask before more.",
        AgentChoice::Acp(_) => "The agent runs under your own account, and its own settings say what it asks you first.",
        AgentChoice::Command(_) => "The command runs with your rights, and asks you nothing.",
    });
    let mut warn = |line: String| text.line(Tone::Attention.of(format!("! {line}")));
    match options.budget_usd {
        Some(_) if !agent.reports_cost => warn(
            "The budget holds only if the agent reports its cost, and this one may not.".to_owned(),
        ),
        Some(budget) => warn(format!("It stops at ${budget:.2}.")),
        None => {}
    }
    agent.billed_key.iter().for_each(|key| {
        warn(format!("{key} is set, so that API key may be billed instead of a subscription."))
    });
    if preview.imported || preview.shared {
        let source = if preview.shared {
            "is shared, so teammates write"
        } else {
            "was imported, so others may have written"
        };
        warn(format!("This plan {source} what the agents are told to do. Read it first."));
    }
    if preview.uncommitted > 0 {
        warn(format!(
            "Agents will not see your {}.",
            counted(preview.uncommitted as usize, "uncommitted change")
        ));
    }
    if let Some(command) = &preview.proposed_set_up {
        let set_up = cli.suggest(&format!("run --setup {}", shell_word(command)));
        warn(format!(
            "A new worktree has none of your installed packages. To install them: {set_up}"
        ));
    }
    if checks.is_empty() {
        warn("The project has no checks, so work will land unchecked. To add one:".to_owned());
        let proposed =
            preview.checks.iter().flat_map(|it| &it.proposed).map(|it| (&*it.name, &*it.command));
        let proposed = Vec::from_iter(proposed);
        for (name, command) in
            if proposed.is_empty() { vec![("test", "make test")] } else { proposed }
        {
            text.line(format!(
                "  {}",
                cli.suggest(&format!("verify --add {} {}", shell_word(name), shell_word(command)))
            ));
        }
    }
    text
}

pub(crate) fn act(Act { kind, subject }: &Act) -> String {
    let verb = match kind {
        ActKind::Read => "read",
        ActKind::Search => "search",
        ActKind::Edit => "edit",
        ActKind::Command => "run",
        ActKind::Fetch => "fetch",
        ActKind::Report | ActKind::Other => "call",
    };
    format!("{verb} {subject}")
}

pub(crate) fn doing(task: &RunTask) -> String {
    let now = Timestamp::now();
    match task.stage {
        Stage::Working if task.permission.is_some() => "asks for permission".to_owned(),
        Stage::Working if now.0 - task.active_at.0 > QUIET_MILLISECONDS => {
            format!("quiet for {}", age(task.active_at, now))
        }
        Stage::Working => task.act.as_ref().map_or("working".to_owned(), act),
        Stage::Queued => "in the merge queue".to_owned(),
        Stage::Checking => "merging and checking".to_owned(),
        Stage::Blocked => "waits for you".to_owned(),
        Stage::Review => "waits for your review".to_owned(),
        Stage::Failed => "cannot land".to_owned(),
        Stage::Interrupted => "waits to go on".to_owned(),
        Stage::Dropped => "left the run, and has not landed".to_owned(),
        Stage::Landed if task.commit.is_none() => "done, with no changes".to_owned(),
        stage => in_words(stage),
    }
}

/// Where it stands, and what the person can do about that. `can_type` says that they can reply by typing.
pub(crate) fn news_of_task(
    run: &Run,
    task: &RunTask,
    store: Option<&Store>,
    can_type: bool,
    cli: &Cli,
) -> Text {
    let (mut text, id, workflow) = (Text::default(), task.task_id, &run.workflow_id);
    let (tone, mark) = match task.stage {
        Stage::Landed => (Tone::Good, "✓"),
        Stage::Blocked | Stage::Review | Stage::Failed => (Tone::Attention, "!"),
        _ if task.permission.is_some() => (Tone::Attention, "!"),
        Stage::Interrupted | Stage::Dropped => (Tone::Faint, "-"),
        _ => (Tone::Busy, "●"),
    };
    let facts = format!(" {} · {}{}", task.name, doing(task), task.usage.figures(" · "));
    text.line(tone.of(format!("{mark} {id}")).and(facts));
    let command = |verb: &str, rest: &str| {
        format!("`{}`", cli.suggest(format!("{verb} {workflow} {rest}").trim_end()))
    };
    match (&task.permission, task.stage) {
        (Some(asked), _) => {
            text.indented(&act(&asked.act));
            text.indented(&match can_type {
                true => {
                    "Reply y to allow it once, a for this run, or else n or what to do instead."
                        .to_owned()
                }
                false => {
                    format!("Answer with {}, or --deny.", command("run", &format!("--allow {id}")))
                }
            });
        }
        (_, Stage::Blocked | Stage::Failed) => {
            let needs = store.and_then(|store| views::needs(store).ok()).unwrap_or_default();
            let need = needs.into_iter().find(|it| it.workflow_id == *workflow && it.task_id == id);
            text.indented(&need.and_then(|it| it.text).unwrap_or_default());
            let how = if can_type { "Reply here, or" } else { "Reply" };
            text.indented(&format!("{how} with {}.", command("answer", &format!("{id} TEXT"))));
        }
        (_, Stage::Review) => {
            let [diff, approve] = ["diff", "approve"].map(|verb| command(verb, &id.to_string()));
            text.indented(&match can_type {
                true => format!("See {diff}. Then reply y to approve it, or else what to change."),
                false => format!("See {diff}, then {approve} or send-back."),
            });
        }
        (_, Stage::Working) => {
            let why = task.setback.as_ref().map(ToString::to_string).unwrap_or_default();
            why.lines()
                .take(1)
                .for_each(|line| text.indented(&format!("Try {}. {line}", task.tries + 1)));
        }
        (_, Stage::Interrupted | Stage::Dropped)
            if run.phase != Phase::Running || task.stage == Stage::Dropped =>
        {
            task.worktree
                .iter()
                .for_each(|folder| text.indented(&format!("Its work is kept in {folder}")));
        }
        _ => {}
    }
    text
}

pub(crate) fn news_of_run(run: &Run, cli: &Cli) -> Vec<String> {
    let paused = run.paused_until.map(|until| {
        let stop = cli.suggest(&format!("run {} --stop", run.workflow_id));
        format!(
            "A usage limit was reached. The run goes on at {}, unless you stop it with `{stop}`.",
            local_time(until)
        )
    });
    let held = run.held.iter().map(|held| {
        let commands: String = held.commands.iter().map(|it| format!("\n  {it}")).collect();
        format!(
            "{} is held: the run lacks the code of {}. Once that is committed on {}, the run takes it in.{commands}",
            held.task_id, list(&held.lacks), held.branch
        )
    });
    paused.into_iter().chain(held).chain(run.problem.as_ref().map(ToString::to_string)).collect()
}

pub(crate) fn summary(
    Outcome { run, completed, waiting, failed }: &Outcome,
    runs: &Runs,
    store: &Store,
    cli: &Cli,
) -> Text {
    let (mut text, workflow) = (Text::default(), &run.workflow_id);
    let phase = match run.phase {
        Phase::Running => "is going on",
        Phase::Finished => "has finished",
        Phase::Waiting => "has done what it can without you",
        Phase::Stopped => "was stopped",
        Phase::OverBudget => "has stopped at its budget",
        Phase::Failed => "has failed",
        Phase::CutOff => "was cut off",
        Phase::Merged => "was merged",
    };
    let (landed, left) = (counted(completed.len(), "task"), waiting.len() + failed.len());
    text.heading(format!(
        "The run {phase}: {landed} landed, {left} left{}.",
        run.usage.figures(", ")
    ));
    run.tasks.iter().for_each(|task| text.append(news_of_task(run, task, Some(store), false, cli)));
    news_of_run(run, cli).iter().for_each(|line| text.append(Text::of_lines(line)));
    let mut next = Vec::new();
    if left > 0 && run.phase != Phase::Running {
        let budget = if run.phase == Phase::OverBudget { " --budget USD" } else { "" };
        next.push(format!(
            "`{}` takes it up again.",
            cli.suggest(&format!("run {workflow}{budget}"))
        ));
    }
    if let Ok(changes) = runs.changes(store) {
        let (total, into, branch) = (changes.total, changes.into, &run.branch);
        let files = counted(total.files as usize, "file");
        next.push(format!(
            "{branch} changes {files}, +{} −{}. See `git diff {}...{branch}`.",
            total.added,
            total.removed,
            shell_word(&into)
        ));
        next.push(format!(
            "`{}` merges it into {into}. With --pr it opens a pull request.",
            cli.suggest(&format!("merge {workflow}"))
        ));
    }
    if !next.is_empty() {
        text.gap();
    }
    next.into_iter().for_each(|line| text.line(line));
    text
}

pub(crate) fn transcript(task: TaskId, entries: &[TranscriptEntry]) -> Text {
    let mut text = Text::default();
    if entries.is_empty() {
        text.line(format!("No agent of this run has worked on {task}."));
    }
    for entry in entries {
        let (title, body) = match entry {
            TranscriptEntry::Prompt { text } => (Tone::Strong.of("Prompt"), text.clone()),
            TranscriptEntry::Told { text } => (Tone::Strong.of("You"), text.clone()),
            TranscriptEntry::Said { text } => (Tone::Strong.of("Agent"), text.clone()),
            TranscriptEntry::Act { act: it } => {
                (Tone::Busy.of(format!("● {}", act(it))), String::new())
            }
            TranscriptEntry::Output { text: output, .. } => {
                text.indented(output);
                continue;
            }
            TranscriptEntry::Decided { act: it, decision } => {
                let verb = if *decision == Decision::Denied { "Denied" } else { "Allowed" };
                (Tone::Attention.of(format!("{verb}: {}", act(it))), String::new())
            }
            TranscriptEntry::Setback { setback } => {
                (Tone::Attention.of("Sent back"), setback.to_string())
            }
            TranscriptEntry::Reached { stage } => {
                (Tone::Faint.of(format!("({})", in_words(stage))), String::new())
            }
        };
        text.line(title);
        text.indented(&body);
    }
    text
}
