//! A template as its file has it. People edit these, so a field that is not known is an error
//! and not passed over.

use std::collections::HashSet;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::names::fold;
use super::placeholders::{FEATURE_NAME, is_name, placeholder, variables_in};
use crate::model::{
    At, Counted, Error, Granularity, Invalid, Priority, Result, Wanted, limits, parse_minutes,
};
use crate::rules::TaskFields;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with a list of tasks")]
pub(crate) struct Template {
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub variables: Vec<Variable>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub workflow_description: String,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "word")]
    pub granularity: Option<Granularity>,
    /// Only needed to describe groups or to order them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<TemplateGroup>,
    pub tasks: Vec<TemplateTask>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    /// What to ask the person for.
    #[serde(default)]
    pub label: String,
    /// It may hold `{{feature_name}}`. Without one, a value must be given.
    pub default: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a group, such as {\"name\": \"API\"}")]
pub(crate) struct TemplateGroup {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a task, such as {\"name\": \"Add login\"}")]
pub(crate) struct TemplateTask {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "word")]
    pub priority: Option<Priority>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "minutes")]
    pub estimated_minutes: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_review: bool,
}

fn word<'de, D: Deserializer<'de>, T: FromStr<Err = Error>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let written = Option::<String>::deserialize(deserializer)?;
    written.map(|word| word.parse()).transpose().map_err(D::Error::custom)
}

fn minutes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    let written = Option::<Value>::deserialize(deserializer)?;
    let minutes = written.map(|value| parse_minutes(&workflow_base::wording::plain(&value)));
    minutes.transpose().map_err(D::Error::custom)
}

/// Whether a text is for people to read, or is what tasks are linked and classed by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextRole {
    Prose,
    Identifier,
}

impl Template {
    pub(super) fn parse(json: &str) -> Result<Self> {
        let mut template: Self = serde_json::from_str(json)
            .map_err(|error| Invalid::BadJson { detail: error.to_string() })?;
        template.check()?;
        for variable in template.variables.iter_mut().filter(|variable| variable.label.is_empty()) {
            variable.label = variable.name.clone();
        }
        Ok(template)
    }

    pub(super) fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// Every text in which variables are replaced.
    pub(super) fn texts(&mut self) -> impl Iterator<Item = (TextRole, &mut String)> {
        let groups = self.groups.iter_mut().flat_map(|g| [&mut g.name, &mut g.description]);
        let own =
            groups.chain([&mut self.workflow_description]).map(|text| (TextRole::Prose, text));
        own.chain(self.tasks.iter_mut().flat_map(TemplateTask::texts))
    }

    /// Links between tasks are checked when a workflow is made, by the rules of any plan.
    pub(super) fn check(&mut self) -> Result<()> {
        if self.tasks.is_empty() {
            return Err(limits::empty(Wanted::Tasks).at("tasks"));
        }
        limits::check(Counted::TasksInTemplate, self.tasks.len())?;
        if let Some(index) = self.tasks.iter().position(|task| task.name.trim().is_empty()) {
            return Err(limits::empty(Wanted::Name).at(format_args!("tasks[{index}].name")));
        }
        let mut declared = HashSet::from([fold(FEATURE_NAME)]);
        for (index, variable) in self.variables.iter().enumerate() {
            variable.check(&mut declared).at(format_args!("variables[{index}]"))?;
        }
        let mut used = self.texts().flat_map(|(_, text)| variables_in(text));
        match used.find(|name| !declared.contains(&fold(name))) {
            Some(name) => {
                Err(Invalid::UndeclaredVariable { placeholder: placeholder(name) }.into())
            }
            None => Ok(()),
        }
    }
}

impl Variable {
    fn check(&self, declared: &mut HashSet<String>) -> Result<()> {
        let name = self.name.clone();
        if !is_name(&name) {
            return Err(Error::from(Invalid::NotAVariableName { name }).at("name"));
        }
        if !declared.insert(fold(&name)) {
            return Err(Invalid::VariableTaken { name }).at("name");
        }
        let mut used = variables_in(self.default.as_deref().unwrap_or_default());
        match used.find(|name| fold(name) != fold(FEATURE_NAME)) {
            Some(other) => Err(Invalid::VariableInDefault { name: other.to_owned() }).at("default"),
            None => Ok(()),
        }
    }
}

impl TemplateTask {
    fn texts(&mut self) -> impl Iterator<Item = (TextRole, &mut String)> {
        let lists = self.group.iter_mut().chain(&mut self.files).chain(&mut self.acceptance);
        let prose = [&mut self.name, &mut self.description].into_iter().chain(lists);
        let identifiers = [&mut self.key, &mut self.kind, &mut self.parent].into_iter().flatten();
        let identifiers = identifiers.chain(&mut self.dependencies);
        prose
            .map(|text| (TextRole::Prose, text))
            .chain(identifiers.map(|t| (TextRole::Identifier, t)))
    }
}

impl From<TemplateTask> for TaskFields {
    fn from(task: TemplateTask) -> Self {
        Self {
            key: task.key,
            name: Some(task.name),
            description: Some(task.description),
            kind: task.kind,
            group: task.group,
            parent: task.parent,
            priority: task.priority,
            order: task.order,
            estimated_minutes: task.estimated_minutes,
            dependencies: Some(task.dependencies),
            files: Some(task.files),
            acceptance: Some(task.acceptance),
            needs_review: Some(task.needs_review),
            ..Self::default()
        }
    }
}
