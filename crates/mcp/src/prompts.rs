//! Prompts that ask the caller, already a language model, to plan, sum up or carry on.

mod task;

use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::{Map, Value};
use workflow_base::wording::{list, quote};
use workflow_core::model::Granularity;
use workflow_core::{Caller, Code, Error, Result, Store};

use crate::arguments::{Arguments, Field, Kind, Prose, field, word};

struct PromptDefinition {
    name: &'static str,
    about: &'static str,
    fields: &'static [Field],
    write: PromptWriter,
}

#[derive(Clone, Copy)]
pub(crate) enum PromptWriter {
    Alone(fn(&Arguments) -> Result<String>),
    FromStore(fn(&Store, &PromptRequest) -> Result<String>),
}

pub(crate) struct PromptRequest {
    pub caller: Caller,
    pub arguments: Arguments,
}

const WORKFLOW: Field =
    field("workflow_id", Kind::Name).about("Its id or name, if there are several");
/// It comes first, since some clients pass a prompt's arguments by position.
const TASK: Field = field("task_id", Kind::Name).required().about("The task's id, key or name");

const TEMPLATES: &[PromptDefinition] = &[
    PromptDefinition {
        name: "generate_tasks",
        about: "Break a feature into tasks and save them as a workflow",
        fields: &[
            field("feature_name", Kind::Title).required().about("What to build"),
            field("description", Kind::Text).about("Goals, limits and anything already decided"),
            field("granularity", word!(Granularity))
                .about("Task size: coarse, medium (default) or fine"),
        ],
        write: PromptWriter::Alone(|arguments| {
            let (feature, description) =
                (arguments.text("feature_name"), arguments.text("description"));
            Ok(generate_tasks(feature, description, arguments.get("granularity")?))
        }),
    },
    PromptDefinition {
        name: "resume_work",
        about: "Take up a saved plan where it stopped",
        fields: &[WORKFLOW],
        write: PromptWriter::Alone(|arguments| Ok(resume_work(arguments.optional(WORKFLOW.name)))),
    },
    PromptDefinition {
        name: "expand_task",
        about: "Split a task into subtasks and save them",
        fields: &[TASK, WORKFLOW, field("count", Kind::Count).about("How many subtasks")],
        write: PromptWriter::FromStore(task::expand),
    },
    PromptDefinition {
        name: "summarize_task",
        about: "Write a task's summary and decisions for the tasks that follow it",
        fields: &[TASK, WORKFLOW],
        write: PromptWriter::FromStore(task::summarize),
    },
];

pub(crate) fn listing() -> Vec<Prompt> {
    let argument = |field: &Field| {
        PromptArgument::new(field.name)
            .with_description(field.about)
            .with_required(field.is_required)
    };
    let prompt = |PromptDefinition { name, about, fields, .. }: &PromptDefinition| {
        Prompt::new(*name, Some(*about), Some(fields.iter().map(argument).collect()))
    };
    TEMPLATES.iter().map(prompt).collect()
}

pub(crate) fn find(name: &str, arguments: Map<String, Value>) -> Result<(PromptWriter, Arguments)> {
    let Some(template) = TEMPLATES.iter().find(|template| template.name == name) else {
        let known = list(TEMPLATES.iter().map(|template| template.name));
        let reason = format!("There is no prompt {}. Use one of: {known}.", quote(name));
        return Err(Error::new(Code::NotFound, reason));
    };
    Ok((template.write, Arguments::read(template.fields, Prose::Refused, arguments)?))
}

pub(crate) fn message(text: String) -> GetPromptResult {
    GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
}

fn resume_work(workflow: Option<&str>) -> String {
    let arguments = workflow.map_or("no arguments".to_owned(), |workflow| {
        format!("workflow_id {}", Value::from(workflow))
    });
    format!(
        "Carry on with my Workflow Manager plan.\n\n\
         1. Call workflow_get_current_task with {arguments}. If it lists other_workflows, name \
         them to me, and pass its workflow_id when you claim.\n\
         2. Tell me in a few lines where the plan stands. Put to me any question that waits, and \
         pass on each reply as the answer of workflow_update_progress. Name any \
         review that waits: only I can approve it.\n\
         3. Call workflow_claim_task: it gives you a task whose agent has stopped, or else the \
         next one. For a task still held by a conversation of mine that has ended, add its \
         task_id and takeover: true. If you cannot tell whether it has ended, ask me.\n\
         4. Read the checkpoints and answers in the briefing, and check what is already in the \
         files before you redo anything.\n\
         5. Save a checkpoint with workflow_update_progress after each real step. Finish with \
         workflow_complete_task, giving notes, your agent handle and claim_next: true. Go on \
         until no task is left."
    )
}

fn generate_tasks(feature: &str, description: &str, granularity: Granularity) -> String {
    let each = match granularity {
        Granularity::Coarse => "a whole part of the feature",
        Granularity::Medium => "one reviewable change",
        Granularity::Fine => "one function, file or test",
    };
    let (fewest, most) = granularity.task_count().into_inner();
    let (shortest, longest) = granularity.minutes();
    let size = format!("{fewest} to {most} tasks of {shortest} to {longest} minutes, each {each}");
    let brief = format!("Plan this feature: {feature}\n\n{description}");
    format!(
        "{}\n\n\
         Look at the project first if you can. Then break the work into {size}. \
         Write in the language of the request. Give each task:\n\
         - name, and a description that is enough for someone who has not seen this conversation\n\
         - key: a short handle, such as \"users-table\"\n\
         - dependencies: the keys of the tasks that must be finished before it starts. \
         Name only real needs, so that independent tasks can run side by side\n\
         - estimated_minutes\n\
         - type (such as database, backend, frontend, test or docs), and priority where it is not medium\n\
         - group: a name shared by 3 to 5 tasks that suit one conversation\n\
         - files that it will touch and acceptance checks, where you know them\n\n\
         Save the whole plan in one workflow_create call, with feature_name, description, \
         granularity \"{granularity}\" and tasks. Then sum it up in a few lines.",
        brief.trim_end()
    )
}
