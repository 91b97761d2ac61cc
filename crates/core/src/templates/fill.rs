//! Fills in a template's variables for a new workflow.

use std::collections::HashMap;
use std::path::PathBuf;

use super::format::{Template, Variable};
use super::library::{Library, broken_at};
use super::names::fold;
use super::placeholders::{FEATURE_NAME, TextPart, pieces};
use crate::db::Store;
use crate::model::{At, Code, Counted, Error, Invalid, Language, Result, Warning, limits};
use crate::rules::NewWorkflow;

/// A template with no variable left in it.
pub(crate) struct Filled {
    pub template: Template,
    pub warning: Option<Warning>,
    pub source: TemplatePath,
}

/// A saved template's file.
pub(crate) struct TemplatePath(Option<PathBuf>);

impl TemplatePath {
    /// Lays the refusal of a template's task at the template, not at the caller's own `tasks`.
    pub(crate) fn blame(&self, error: Error) -> Error {
        let Some(path) = self.0.as_ref().filter(|_| error.code() != Code::Storage) else {
            return error.at("template");
        };
        broken_at(path, &error, error.code()).at(error.argument()).at("template")
    }
}

/// `None` if `new` names no template.
pub(crate) fn plan_for(store: &Store, new: &NewWorkflow) -> Result<Option<Filled>> {
    let Some(name) = new.template.as_deref() else {
        return match new.variables.is_empty() {
            true => Ok(None),
            false => Err(Invalid::VariablesWithoutTemplate).at("variables"),
        };
    };
    let language = new.language.unwrap_or_else(|| language_of(name, new));
    let (mut template, file) =
        Library::in_data_folder(store.folder()).find(name, language).at("template")?;
    let mut values = VariableValues::of(&template.variables, new)?;
    for (_, text) in template.texts() {
        *text = values.fill(text).at("variables")?;
    }
    let warning = unknown_variables(&template.variables, new);
    Ok(Some(Filled { template, warning, source: TemplatePath(file) }))
}

/// Variables' values are left out: they are often identifiers and commands.
fn language_of(template: &str, new: &NewWorkflow) -> Language {
    match Language::of([template]) {
        Language::Zh => Language::Zh,
        Language::En => {
            let tasks = new.tasks.iter().filter_map(|task| task.name.as_deref());
            Language::of([new.feature_name.as_str(), &new.description].into_iter().chain(tasks))
        }
    }
}

struct VariableValues {
    by_folded_name: HashMap<String, String>,
    /// A long value in many places could otherwise outgrow the memory.
    bytes_written: usize,
}

impl VariableValues {
    fn of(variables: &[Variable], new: &NewWorkflow) -> Result<Self> {
        let feature = limits::name(&new.feature_name).at("feature_name")?;
        let by_folded_name = HashMap::from([(fold(FEATURE_NAME), feature)]);
        let mut values = Self { by_folded_name, bytes_written: 0 };
        let given = new.variables.iter().filter(|(_, value)| !value.trim().is_empty());
        let given: HashMap<_, _> = given.map(|(name, value)| (fold(name), value)).collect();
        let mut missing = Vec::new();
        for variable in variables {
            let name = fold(&variable.name);
            let value = match (given.get(&name), &variable.default) {
                (Some(value), _) => limits::text(value).at(&variable.name).at("variables")?,
                (None, Some(default)) => values.fill(default).at("template")?,
                (None, None) => {
                    missing.push(variable);
                    continue;
                }
            };
            values.by_folded_name.insert(name, value);
        }
        if missing.is_empty() { Ok(values) } else { Err(lacking(&missing, variables, new)) }
    }

    /// One pass, so that a value is never read as a template.
    fn fill(&mut self, text: &str) -> Result<String> {
        let mut filled = String::with_capacity(text.len());
        for piece in pieces(text) {
            let part = match piece {
                TextPart::Text(text) => text,
                // The template was checked to use only variables that it declares.
                TextPart::Variable(name) => &self.by_folded_name[&fold(name)],
            };
            self.bytes_written += part.len();
            limits::check(Counted::TemplateBytes, self.bytes_written)?;
            filled.push_str(part);
        }
        Ok(filled)
    }
}

fn lacking(missing: &[&Variable], variables: &[Variable], new: &NewWorkflow) -> Error {
    let (names, labels) = missing.iter().map(|it| (it.name.clone(), it.label.clone())).unzip();
    let error = Error::from(Invalid::MissingVariables { names, labels }).at("variables");
    unknown_variables(variables, new).into_iter().fold(error, Error::followed_by)
}

fn unknown_variables(variables: &[Variable], new: &NewWorkflow) -> Option<Warning> {
    let is_known = |name: &str| variables.iter().any(|known| fold(&known.name) == fold(name));
    let names: Vec<_> = new.variables.keys().filter(|name| !is_known(name)).cloned().collect();
    let known = variables.iter().map(|known| known.name.clone()).collect();
    (!names.is_empty()).then_some(Warning::UnknownVariables { names, known })
}
