//! Reads other tools' plans, one file for each format. The content decides which.

mod backlog_md;
mod beads;
mod detect;
mod folder;
mod go_server;
mod markdown;
mod object;
mod ranges;
mod shrimp;
mod table;
mod task_master;
mod times;
mod values;

use std::io::Read;
use std::path::{Path, PathBuf};

use workflow_base::home::OWN_DATA_FOLDER;
use workflow_core::model::{Finding, FindingKind, Invalid, NoPlan, SourceFormat};
use workflow_core::transfer::{self, Import, Plan, SourceFiles};
use workflow_core::{Code, Result, Store};

use detect::plans_in;
use folder::DataFolder;

#[derive(Debug, Clone, Copy, Default)]
pub struct ReadOptions {
    /// Whether tasks wait for those before them, in a source that does not say what waits for
    /// what. Left out, it is as [`infers_order`] says.
    pub infer_order: Option<bool>,
}

/// Whether order is inferred unless the person chooses. `None` where the format leaves no choice.
pub fn infers_order(format: SourceFormat) -> Option<bool> {
    match format {
        SourceFormat::Kiro | SourceFormat::SpecKit => Some(true),
        SourceFormat::Checklist => Some(false),
        _ => None,
    }
}

impl ReadOptions {
    fn infers_order_in(self, format: SourceFormat) -> bool {
        infers_order(format).is_some_and(|usual| self.infer_order.unwrap_or(usual))
    }
}

/// A file, or a folder that holds plans where their tools keep them.
pub fn read(files: &SourceFiles, path: &Path, options: ReadOptions) -> Result<Import> {
    let (path, mut findings) = (files.resolve(path)?, Vec::new());
    let plans = match path.is_dir() {
        true => read_folder(files, &path, options, &mut findings)?,
        false => read_file(files, &path, options, &mut findings)?,
    };
    with_tasks(plans, findings, &path)
}

/// The same from a pipe. Errors call it `name`, and so is a plan with no title of its own.
pub fn read_stream(stream: impl Read, name: &str, options: ReadOptions) -> Result<Import> {
    let (name, mut findings) = (Path::new(name), Vec::new());
    let text = SourceFiles::anywhere().text_from(stream, name)?;
    let plans = plans_in(&text, name, options, &mut findings)?;
    with_tasks(plans.into_iter().map(|plan| named_after(plan, name)).collect(), findings, name)
}

/// The Go server's files in a data folder, until its store has a workflow. Reading the folder
/// imports them.
pub fn go_server_files_to_offer(data_folder: &Path, store: Option<&Store>) -> Result<Vec<PathBuf>> {
    if store.map_or(Ok(false), transfer::has_workflows)? {
        return Ok(Vec::new());
    }
    Ok(DataFolder::read(&SourceFiles::anywhere(), data_folder)
        .map_or(Vec::new(), |read| read.files()))
}

fn read_file(
    files: &SourceFiles,
    file: &Path,
    options: ReadOptions,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Plan>> {
    let plans = plans_in(&files.text(file)?, file, options, findings)?;
    Ok(plans.into_iter().map(|plan| named_after(plan, file)).collect())
}

fn read_folder(
    files: &SourceFiles,
    folder: &Path,
    options: ReadOptions,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Plan>> {
    let (mut plans, mut first_error) = (Vec::new(), None);
    for file in folder::plan_files(files, folder) {
        match read_file(files, &file, options, findings) {
            Ok(more) => plans.extend(more),
            Err(error) if error.code() == Code::TooLarge => return Err(error),
            Err(error) => {
                let name = file.strip_prefix(folder).unwrap_or(&file).to_string_lossy();
                findings.push(Finding::new(FindingKind::Unreadable, &name, &error.to_string()));
                first_error.get_or_insert(error);
            }
        }
    }
    plans.extend(backlog_md::read_folder(files, folder)?);
    // A project that has other plans is not searched for JSON, of which it may hold a lot.
    for data_folder in [folder.join(OWN_DATA_FOLDER), folder.to_owned()] {
        if data_folder != folder || plans.is_empty() {
            plans.extend(DataFolder::read(files, &data_folder)?.into_plans(findings));
        }
    }
    if !plans.is_empty() || (first_error.is_none() && !findings.is_empty()) {
        return Ok(plans);
    }
    let has_beads = folder.ends_with(".beads") || folder.join(".beads").is_dir();
    let found = if has_beads { NoPlan::UnexportedBeads } else { NoPlan::OtherFolder };
    Err(first_error.unwrap_or_else(|| found.at(folder)))
}

/// Tools give every plan's file and folder the same names.
const SAYS_NOTHING: [&str; 9] =
    ["tasks", "issues", "backlog", "specs", "data", "workflows", "workflow", "changes", "todo"];

/// Notes where a plan of another tool came from, and names it after that if it has no name.
fn named_after(mut plan: Plan, path: &Path) -> Plan {
    if let Some(source) = plan.source.as_mut().filter(|_| plan.uuid.is_none() && path.is_absolute())
    {
        source.path = path.to_string_lossy().into_owned();
    }
    if plan.feature_name.trim().is_empty() {
        let own = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let names = own.into_iter().chain(path.ancestors().skip(1).filter_map(Path::file_name));
        let says_something = |name: &String| {
            !name.starts_with('.') && !SAYS_NOTHING.contains(&&*name.to_lowercase())
        };
        let name = names.map(|name| name.to_string_lossy().into_owned()).find(says_something);
        plan.feature_name = name.unwrap_or_else(|| plan.format().name().to_owned());
    }
    plan
}

/// Only our own export of a workflow may have no tasks.
fn with_tasks(plans: Vec<Plan>, mut findings: Vec<Finding>, path: &Path) -> Result<Import> {
    let has_work =
        |plan: &Plan| plan.uuid.is_some() || plan.tasks.iter().any(|task| task.has_text());
    let (plans, empty): (Vec<_>, Vec<_>) = plans.into_iter().partition(has_work);
    for mut plan in empty {
        findings.append(&mut plan.findings);
        let nameless = plan.tasks.iter().map(|task| task.label());
        findings.extend(nameless.map(|label| Finding::new(FindingKind::Nameless, &label, "")));
        if !plans.is_empty() {
            let label = Finding::label(None, &plan.feature_name);
            findings.push(Finding::new(FindingKind::NoTasks, &label, ""));
        }
    }
    if plans.is_empty() {
        findings.retain(|finding| finding.kind.is_passed_over());
        let file = path.display().to_string();
        return Err(Invalid::NoTasksInPlan { file, passed_over: findings }.into());
    }
    Ok(Import { plans, findings, ..Import::default() })
}
