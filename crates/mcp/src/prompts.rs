//! Prompts that ask the caller, already a language model, to do the planning.

use rmcp::model::{GetPromptResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::{Map, Value};
use workflow_core::plan::Granularity;
use workflow_core::wording::quote;
use workflow_core::{Code, Error, Result};

use crate::arguments::{Arguments, Field, Kind, Prose, field, word};

const NAME: &str = "generate_tasks";
const FIELDS: &[Field] = &[
    field("feature_name", Kind::Title).required().about("What to build"),
    field("description", Kind::Text).about("Goals, limits and anything already decided"),
    field("granularity", word!(Granularity)).about("Task size: coarse, medium (default) or fine"),
];

pub(crate) fn listing() -> Vec<Prompt> {
    let argument = |field: &Field| {
        PromptArgument::new(field.name)
            .with_description(field.about)
            .with_required(field.is_required)
    };
    let about = "Break a feature into tasks and save them as a workflow";
    vec![Prompt::new(NAME, Some(about), Some(FIELDS.iter().map(argument).collect()))]
}

pub(crate) fn get(name: &str, arguments: Map<String, Value>) -> Result<GetPromptResult> {
    if name != NAME {
        return Err(Error::new(
            Code::NotFound,
            format!("There is no prompt {}. Use {NAME}.", quote(name)),
        ));
    }
    let arguments = Arguments::read(FIELDS, Prose::Refused, arguments)?;
    let text = generate_tasks(
        arguments.text("feature_name"),
        arguments.text("description"),
        arguments.get("granularity")?,
    );
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]))
}

fn generate_tasks(feature: &str, description: &str, granularity: Granularity) -> String {
    let size = match granularity {
        Granularity::Coarse => "3 to 6 tasks of 2 to 4 hours, each a whole part of the feature",
        Granularity::Medium => "6 to 15 tasks of 30 to 90 minutes, each one reviewable change",
        Granularity::Fine => "15 to 30 tasks of 10 to 30 minutes, each one function, file or test",
    };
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
