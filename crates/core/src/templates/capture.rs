//! Saves a workflow as a template: its structure, and none of its progress.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::files::TemplateFile;
use super::format::{Template, TemplateGroup, TemplateTask, TextRole, Variable};
use super::placeholders::{FEATURE_NAME, escape, placeholder};
use crate::db::{Rows, Store};
use crate::model::{At, Counted, Error, Invalid, Result, Status, Wanted, Workflow, limits};
use crate::rules::{Snapshot, read_in};
use crate::templates::Library;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(default)]
pub struct NewTemplate {
    /// Its title. The file's name is made from it.
    pub name: String,
    pub description: String,
    pub words: Vec<VariableWord>,
    /// Whether it may take the place of a template of the same name.
    pub replace: bool,
}

/// A word or phrase of the workflow that becomes a variable.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(default)]
pub struct VariableWord {
    pub text: String,
    /// Several words may share one.
    pub variable: String,
    /// Left out, it is the variable's name.
    pub label: Option<String>,
    pub default: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct SavedTemplate {
    pub name: String,
    pub file: String,
    /// To undo the save, restore this, or delete the template if there is none.
    pub replaced: Option<TemplateFile>,
}

/// The workflow's own name becomes `{{feature_name}}`.
pub fn save_template(store: &Store, workflow: &str, new: &NewTemplate) -> Result<SavedTemplate> {
    let (feature, mut template) = read_in(store, workflow, |rows, workflow| {
        Ok((workflow.name.clone(), structure_of(rows, workflow)?))
    })?;
    template.title = limits::name(&new.name).at("name")?;
    template.description = limits::text(&new.description).at("description")?;
    template.variables = variables_of(&new.words);
    replace_words(&mut template, &new.words, &feature)?;
    template.check()?;
    Library::of(store).save(&template, new.replace)
}

fn structure_of(rows: Rows, workflow: Workflow) -> Result<Template> {
    let count = rows.counts(workflow.uuid)?.progress().total as usize;
    limits::check(Counted::TasksInTemplate, count)?;
    if count == 0 {
        return Err(Invalid::NoTasksToSave { workflow: workflow.label() }.into());
    }
    let plan = Snapshot::load(rows, &workflow)?;
    let keys = keys_of(&plan);
    // Without its status, a cancelled task would come back as work.
    let kept =
        |at: usize| (plan.nodes[at].task.status != Status::Cancelled).then(|| keys[at].clone());
    let nodes = plan.nodes.iter().enumerate().filter_map(|(at, node)| Some((node, kept(at)?)));
    let tasks = nodes.map(|(node, key)| {
        let task = node.task.clone();
        TemplateTask {
            key: Some(key),
            name: task.name,
            description: task.description,
            kind: task.kind,
            group: node.group.map(|at| plan.groups[at].name.clone()),
            parent: node.parent.and_then(kept),
            priority: task.priority,
            order: task.order,
            estimated_minutes: task.estimated_minutes,
            dependencies: node.dependencies.iter().copied().filter_map(kept).collect(),
            files: task.files,
            acceptance: task.acceptance,
            needs_review: task.needs_review,
        }
    });
    let groups = plan.groups.iter().map(|group| TemplateGroup {
        name: group.name.clone(),
        description: group.description.clone(),
    });
    Ok(Template {
        workflow_description: workflow.description,
        granularity: workflow.granularity,
        groups: groups.collect(),
        tasks: tasks.collect(),
        ..Template::default()
    })
}

/// A task's own key where no other has it, or else its id, which as a key is not kept.
fn keys_of(plan: &Snapshot) -> Vec<String> {
    let mut uses: HashMap<&String, usize> = HashMap::new();
    for key in plan.nodes.iter().filter_map(|node| node.task.key.as_ref()) {
        *uses.entry(key).or_default() += 1;
    }
    let tasks = plan.nodes.iter().map(|node| &node.task);
    tasks.map(|t| t.key.clone().filter(|key| uses[key] == 1).unwrap_or(t.id.to_string())).collect()
}

fn variables_of(words: &[VariableWord]) -> Vec<Variable> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
    let mut variables: Vec<Variable> = Vec::new();
    for word in words {
        let name = word.variable.trim().to_owned();
        if name != FEATURE_NAME && variables.iter().all(|known| known.name != name) {
            let label = given(&word.label).unwrap_or_else(|| name.clone());
            variables.push(Variable { name, label, default: given(&word.default) });
        }
    }
    variables
}

struct Replacement<'a> {
    text: &'a str,
    placeholder: String,
    is_used: bool,
}

fn replace_words(template: &mut Template, words: &[VariableWord], feature: &str) -> Result<()> {
    if let Some(index) = words.iter().position(|word| word.text.trim().is_empty()) {
        let error = limits::empty(Wanted::Word);
        return Err(error.at(format_args!("words[{index}].text")));
    }
    let pairs = words.iter().map(|word| (word.text.trim(), word.variable.trim()));
    let mut replacements: Vec<Replacement> = (pairs.chain([(feature, FEATURE_NAME)]))
        .map(|(text, name)| Replacement { text, placeholder: placeholder(name), is_used: false })
        .collect();
    for (role, text) in template.texts() {
        *text = match role {
            TextRole::Prose => with_placeholders(text, &mut replacements),
            TextRole::Identifier => escape(text),
        };
    }
    let Some(index) = replacements[..words.len()].iter().position(|word| !word.is_used) else {
        return Ok(());
    };
    let word = replacements[index].text.to_owned();
    let error = Error::from(Invalid::WordNotFound { word });
    Err(error.at(format_args!("words[{index}].text")))
}

/// One pass, in which the longest word wins, and of equals the first.
fn with_placeholders(text: &str, replacements: &mut [Replacement]) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _) in text.char_indices() {
        let found =
            replacements.iter_mut().filter(|word| at >= copied && is_at(text, at, word.text));
        if let Some(word) = found.min_by_key(|word| Reverse(word.text.len())) {
            result.extend([escape(&text[copied..at]).as_str(), &word.placeholder]);
            (copied, word.is_used) = (at + word.text.len(), true);
        }
    }
    result + &escape(&text[copied..])
}

/// `Order` is in `OrderService` and `Orders`, but not in `Ordering`, nor `order` in `border`.
fn is_at(text: &str, at: usize, word: &str) -> bool {
    let Some(after) = text[at..].strip_prefix(word) else { return false };
    let ends_before = |rest: &str| !runs_on(word.chars().next_back(), rest.chars().next());
    !runs_on(text[..at].chars().next_back(), word.chars().next())
        && (ends_before(after) || after.strip_prefix('s').is_some_and(ends_before))
}

/// Chinese has no case and no spaces, so any two of its characters may be two words.
fn runs_on(left: Option<char>, right: Option<char>) -> bool {
    let (Some(left), Some(right)) = (left, right) else { return false };
    (left.is_ascii_digit() && right.is_ascii_digit())
        || (left.is_uppercase() && right.is_uppercase())
        || ((left.is_lowercase() || left.is_uppercase()) && right.is_lowercase())
}
