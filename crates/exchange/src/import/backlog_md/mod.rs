//! Backlog.md: a folder with one Markdown file for each task.

mod body;
mod statuses;
mod task;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use workflow_core::model::{FindingKind, SourceFormat};
use workflow_core::transfer::{Plan, PlanGroup, Reference, SourceFiles};
use workflow_core::{Code, Result};

use super::folder::is_called;
use super::markdown::{cleaned, front_matter, pattern};
use super::named_after;
use super::object::Object;
use body::TaskBody;
use statuses::Statuses;
use task::{Id, TaskFile, TaskFolder};

/// Of two tasks with one id, references mean the one in the earlier folder.
const TASK_FOLDERS: [(&str, TaskFolder); 5] = [
    ("tasks", TaskFolder::Live),
    ("completed", TaskFolder::Completed),
    ("drafts", TaskFolder::Drafts),
    ("archive/tasks", TaskFolder::Archive),
    ("archive/drafts", TaskFolder::Archive),
];
const USUAL_NAMES: [&str; 2] = ["backlog", ".backlog"];
const PROJECT_CONFIG: &str = "backlog.config.yml";

/// `None` unless the text is one task's file.
pub(super) fn read_task(text: &str, path: &Path) -> Option<Plan> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if !task::is_task(text, &stem) {
        return None;
    }
    let file = TaskFile::of(text, &stem).ok()?;
    let mut plan = Plan::from_tool(SourceFormat::BacklogMd, &file.task.name);
    file.add_to(&mut plan, TaskFolder::Live, &Statuses::default());
    Some(plan)
}

/// `folder` is a project, its backlog, or a folder of task files. `None` if it is none of them.
pub(super) fn read_folder(files: &SourceFiles, folder: &Path) -> Result<Option<Plan>> {
    let finder = Finder { files };
    let (root, task_folders) = match finder.backlog_of(folder) {
        Some(root) => {
            let place =
                |(name, place): &(&str, TaskFolder)| Some((finder.at(&root, name)?, *place));
            let task_folders = TASK_FOLDERS.iter().filter_map(place).collect();
            (root, task_folders)
        }
        None if finder.holds_tasks(folder) => {
            (folder.to_owned(), vec![(folder.to_owned(), TaskFolder::Live)])
        }
        None => return Ok(None),
    };
    let mut config = finder.config(&root, folder);
    let mut plan = Plan::from_tool(SourceFormat::BacklogMd, &config.text(&["project_name"]));
    let columns = config.texts(&["statuses"]);
    let statuses = Statuses { columns, default: config.text(&["default_status"]) };
    for (folder, place) in task_folders {
        for path in finder.markdown_in(&folder) {
            let text = match finder.text(&path) {
                Err(error) if error.code() == Code::TooLarge => return Err(error),
                text => text.map_err(|error| error.to_string()),
            };
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            match text.as_deref().map_err(String::as_str).and_then(|t| TaskFile::of(t, &stem)) {
                Ok(file) => file.add_to(&mut plan, place, &statuses),
                Err(problem) => {
                    let name = path.strip_prefix(&root).unwrap_or(&path).to_string_lossy();
                    plan.note(FindingKind::Unreadable, &name, problem);
                }
            }
        }
    }
    plan.tasks.sort_by_cached_key(|task| task.id.as_deref().map(Id::of));
    resolve_ids(&mut plan);
    name_milestones(&mut plan, &finder, &root);
    Ok(Some(named_after(plan, &root)))
}

struct Finder<'a> {
    files: &'a SourceFiles,
}

impl Finder<'_> {
    fn text(&self, path: &Path) -> Result<String> {
        Ok(cleaned(&self.files.text(path)?).into_owned())
    }

    /// In whatever letter case.
    fn at(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        relative.split('/').try_fold(folder.to_owned(), |folder, step| {
            self.files.list(&folder).into_iter().find(|path| is_called(path, step))
        })
    }

    /// With those in folders one level down, into which people sort them.
    fn markdown_in(&self, folder: &Path) -> Vec<PathBuf> {
        let is_markdown = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"))
        };
        let (mut paths, others): (Vec<_>, Vec<_>) =
            self.files.list(folder).into_iter().partition(is_markdown);
        paths.extend(others.iter().flat_map(|other| self.files.list(other)).filter(is_markdown));
        // macOS leaves a `._` file beside each on other disks.
        let is_hidden = |name: &std::ffi::OsStr| name.to_string_lossy().starts_with('.');
        paths.retain(|p| !is_called(p, "readme.md") && !p.file_name().is_some_and(is_hidden));
        paths
    }

    fn holds_tasks(&self, folder: &Path) -> bool {
        let name = pattern!(r"(?i)^\p{L}+-[0-9].*\.md$");
        self.files.list(folder).iter().any(|path| {
            path.file_name().is_some_and(|own| name.is_match(&own.to_string_lossy()))
                && self.text(path).is_ok_and(|text| task::is_task(&text, ""))
        })
    }

    fn settings(&self, folder: &Path, name: &str) -> Option<Object> {
        Some(front_matter::fields(&self.text(&self.at(folder, name)?).ok()?))
    }

    fn own_config(&self, root: &Path) -> Option<Object> {
        self.settings(root, "config.yml").or_else(|| self.settings(root, "config.yaml"))
    }

    fn config(&self, root: &Path, given: &Path) -> Object {
        let of_project = |folder: &Path| self.settings(folder, PROJECT_CONFIG);
        let found = of_project(given).or_else(|| of_project(root.parent()?));
        found.or_else(|| self.own_config(root)).unwrap_or_default()
    }

    fn is_backlog(&self, folder: &Path) -> bool {
        let mut task_folders = TASK_FOLDERS.iter().filter_map(|(name, _)| self.at(folder, name));
        task_folders.any(|place| self.holds_tasks(&place))
            || USUAL_NAMES.iter().any(|name| is_called(folder, name))
                && self.own_config(folder).is_some()
    }

    /// `tasks/` stands for its whole backlog, since its tasks refer to those in `completed/`.
    fn backlog_of(&self, folder: &Path) -> Option<PathBuf> {
        let configured = self.settings(folder, PROJECT_CONFIG).and_then(|mut config| {
            self.files.resolve(&folder.join(config.optional(&["backlog_directory"])?)).ok()
        });
        let usual = USUAL_NAMES.iter().filter_map(|name| self.at(folder, name));
        let above = folder.parent().filter(|_| is_called(folder, "tasks"));
        let own = [Some(folder), above].into_iter().flatten().map(Path::to_owned);
        configured.into_iter().chain(usual).chain(own).find(|folder| self.is_backlog(folder))
    }
}

/// A reference may differ from its id in case, padding and prefix, and `4.1` is under `4`.
fn resolve_ids(plan: &mut Plan) {
    let mut by_id: HashMap<Id, usize> = HashMap::new();
    for (at, task) in plan.tasks.iter().enumerate() {
        if let Some(id) = &task.id {
            by_id.entry(Id::of(id)).or_insert(at);
        }
    }
    for task in &mut plan.tasks {
        let own = Id::of(task.id.as_deref().unwrap_or_default());
        for reference in task.dependencies.iter_mut().chain(&mut task.parent) {
            if let Reference::Id(written) = reference
                && let Some(at) = by_id.get(&Id::of(written).seen_from(&own))
            {
                *reference = Reference::At(*at);
            }
        }
        let above = || by_id.get(&own.above()?).copied().map(Reference::At);
        task.parent = task.parent.take().or_else(above);
    }
}

/// Newer tasks name their milestone by its id, and its title is in a file of its own.
fn name_milestones(plan: &mut Plan, finder: &Finder, root: &Path) {
    let folders = ["milestones", "archive/milestones"].map(|name| finder.at(root, name));
    let mut titles: HashMap<Id, String> = HashMap::new();
    for path in folders.iter().flatten().flat_map(|folder| finder.markdown_in(folder)) {
        let text = finder.text(&path).unwrap_or_default();
        let Some((matter, body)) = front_matter::split(&text) else { continue };
        let mut fields = front_matter::fields(matter);
        let Some(title) = fields.optional(&["title"]) else { continue };
        titles.entry(Id::of(&fields.text(&["id"]))).or_insert(title.clone());
        let description = TaskBody::of(body).description;
        plan.groups.push(PlanGroup { name: title, description, ..PlanGroup::default() });
    }
    for group in plan.tasks.iter_mut().filter_map(|task| task.group.as_mut()) {
        titles.get(&Id::of(group)).inspect(|title| group.clone_from(title));
    }
}
