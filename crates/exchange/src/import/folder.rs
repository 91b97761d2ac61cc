//! Finds the plans in a folder, where their tools keep them.

use std::path::{Path, PathBuf};

use serde_json::Value;
use workflow_core::Result;
use workflow_core::model::{Finding, FindingKind};
use workflow_core::transfer::{Plan, SourceFiles};

use super::object::{self, field, text_of};
use super::times::time;
use super::{go_server, named_after};

/// Seen from a project, or from a folder on the way down. `*` is any one folder.
const PLACES: [&str; 13] = [
    ".taskmaster/tasks/tasks.json",
    ".beads/issues.jsonl",
    ".shrimp/tasks.json",
    ".kiro/specs/*/tasks.md",
    ".spec-workflow/specs/*/tasks.md",
    ".specify/specs/*/tasks.md",
    "specs/*/tasks.md",
    "openspec/changes/*/tasks.md",
    "tasks/tasks.json",
    "tasks.json",
    "issues.jsonl",
    "tasks.md",
    "todo.md",
];
/// The folders of a data folder that hold no live workflow, the Go server's or ours.
const NOT_WORKFLOWS: [&str; 6] = ["backup", "backups", "history", "templates", "clients", "bin"];

pub(super) fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| name == "*" || own.eq_ignore_ascii_case(name))
}

pub(super) fn plan_files(files: &SourceFiles, folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for place in PLACES {
        let steps: Vec<&str> = place.split('/').collect();
        let inside = steps.iter().position(|step| *step != "*" && is_called(folder, step));
        let mut paths = vec![folder.to_owned()];
        for step in &steps[inside.map_or(0, |at| at + 1)..] {
            paths = paths.iter().flat_map(|path| files.list(path)).collect();
            paths.retain(|path| is_called(path, step));
        }
        paths.retain(|path| path.is_file() && !found.contains(path));
        found.extend(paths);
    }
    found
}

/// JSON files in a data folder and one level down.
fn json_files(files: &SourceFiles, folder: &Path) -> Vec<PathBuf> {
    let mut paths = files.list(folder);
    let is_other = |path: &Path| NOT_WORKFLOWS.iter().any(|name| is_called(path, name));
    let deeper = paths.iter().filter(|path| !is_other(path)).flat_map(|path| files.list(path));
    let mut deeper: Vec<PathBuf> = deeper.collect();
    // Each workflow may have a folder of its own.
    let own = deeper.iter().filter(|path| path.parent().is_some_and(|p| is_called(p, "workflows")));
    let own: Vec<PathBuf> = own.flat_map(|path| files.list(path)).collect();
    deeper.extend(own);
    paths.extend(deeper);
    paths.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")));
    paths
}

/// What a data folder of the Go server holds.
#[derive(Default)]
pub(super) struct DataFolder {
    workflows: Vec<(PathBuf, Value)>,
    contexts: Vec<(PathBuf, Value)>,
    unreadable: Vec<Finding>,
}

impl DataFolder {
    pub(super) fn read(files: &SourceFiles, folder: &Path) -> Result<Self> {
        let mut found = Self::default();
        for file in json_files(files, folder) {
            let parsed = match files.text(&file) {
                Err(error) if error.code() == workflow_core::Code::TooLarge => return Err(error),
                Err(error) => Err(error.to_string()),
                Ok(text) => object::parse(&text).map_err(|error| error.to_string()),
            };
            match parsed {
                Ok(context) if go_server::is_context(&context) => {
                    found.contexts.push((file, context))
                }
                Ok(document) => {
                    let workflows = go_server::workflows_in(document).into_iter();
                    found.workflows.extend(workflows.map(|workflow| (file.clone(), workflow)));
                }
                Err(problem) => {
                    let name = file.strip_prefix(folder).unwrap_or(&file).to_string_lossy();
                    found.unreadable.push(Finding::new(FindingKind::Unreadable, &name, &problem));
                }
            }
        }
        Ok(found)
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.workflows.iter().map(|(file, _)| file.clone()).collect();
        files.dedup();
        files
    }

    /// A workflow may also stand in an index or a copy. The latest that has tasks counts.
    pub(super) fn into_plans(mut self, findings: &mut Vec<Finding>) -> Vec<Plan> {
        if !self.workflows.is_empty() {
            findings.append(&mut self.unreadable);
        }
        let has_tasks = |workflow: &Value| field(workflow, "tasks").is_some();
        let rank = |workflow: &Value| {
            let updated = field(workflow, "updated_at").and_then(|at| time(&text_of(at.clone())));
            (has_tasks(workflow), updated)
        };
        let mut kept: Vec<(String, PathBuf, Value)> = Vec::new();
        for (mut file, mut workflow) in self.workflows {
            let id = go_server::id_of(&workflow);
            let Some(twin) = kept.iter_mut().find(|(other, ..)| !id.is_empty() && *other == id)
            else {
                kept.push((id, file, workflow));
                continue;
            };
            if rank(&workflow) > rank(&twin.2) {
                std::mem::swap(&mut twin.1, &mut file);
                std::mem::swap(&mut twin.2, &mut workflow);
            }
            if has_tasks(&workflow) {
                findings.push(Finding::new(FindingKind::OlderCopy, &file.to_string_lossy(), &id));
            }
        }
        for (file, context) in self.contexts {
            let (own, path) = (go_server::id_of(&context), file.to_string_lossy());
            let fits = |id: &String| !id.is_empty() && (*id == own || path.contains(id.as_str()));
            let owner = kept.iter_mut().filter(|(id, ..)| fits(id)).max_by_key(|(id, ..)| id.len());
            match owner {
                Some((.., workflow)) => workflow["shared_context"] = context,
                None => {
                    let problem = "it is the context of no workflow here";
                    findings.push(Finding::new(FindingKind::Unreadable, &path, problem));
                }
            }
        }
        let plan = |(_, file, workflow): (_, PathBuf, _)| {
            go_server::read(workflow, findings).map(|plan| named_after(plan, &file))
        };
        kept.into_iter().filter_map(plan).collect()
    }
}
