//! Tells a text's format by its content, and hands it to that format's reader.

use std::path::Path;

use serde_json::Value;
use workflow_core::Result;
use workflow_core::model::{Finding, Invalid, Language, NoPlan};
use workflow_core::transfer::Plan;

use super::object::{self, field, has_any};
use super::table::{self, TableHeader};
use super::{ReadOptions, backlog_md, beads, go_server, markdown, shrimp, task_master};
use crate::json;
use crate::report::words::Words;

/// `findings` gets what belongs to none of the plans.
pub(super) fn plans_in(
    text: &str,
    file: &Path,
    options: ReadOptions,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Plan>> {
    let text = unfenced(text).unwrap_or(text);
    if text.trim().is_empty() {
        let is_beads = file.extension().is_some_and(|extension| extension == "jsonl");
        return Err(if is_beads { NoPlan::EmptyBeads } else { NoPlan::EmptyFile }.at(file));
    }
    if let Some(plans) = json::read(text, file)? {
        return Ok(plans);
    }
    let mut json_error = None;
    if may_be_json(text) {
        match object::parse(text) {
            Ok(document) if document.is_object() || document.is_array() => {
                return from_json(document, file, findings);
            }
            Ok(_) => {}
            Err(error) => json_error = Some(error.to_string()),
        }
    }
    if let Some(plan) = beads::read_lines(text) {
        return Ok(vec![plan]);
    }
    let not_json = |detail| Invalid::NotJson { file: file.display().to_string(), detail }.into();
    if let Some(error) = json_error.take_if(|_| !text.trim_start().starts_with('[')) {
        return Err(not_json(error));
    }

    let cleaned = markdown::cleaned(text);
    if is_our_report(&cleaned) {
        return Err(NoPlan::Report.at(file));
    }
    if let Some(plan) = backlog_md::read_task(&cleaned, file) {
        return Ok(vec![plan]);
    }

    // A cell may hold a checklist, and a checklist may follow a table.
    let outline = markdown::Outline::of(&cleaned);
    let line_of = |header: &TableHeader| text[..header.offset].matches('\n').count() + 1;
    let header = TableHeader::find(text).filter(|header| match outline.first_item() {
        Some(line) => {
            line_of(header) < line && header.is_of_spreadsheet() && may_be_in_row(text, line)
        }
        None => header.has_several_columns() || header.is_near_top(),
    });
    if let Some(header) = header {
        return Ok(vec![table::read(text, &header, file)?]);
    }
    match (markdown::read(outline, file, options).transpose()?, json_error) {
        (Some(mut plan), _) => {
            table::list_unread(&cleaned, &mut plan);
            Ok(vec![plan])
        }
        (_, Some(error)) => Err(not_json(error)),
        _ if table::has_rows(text) => Err(NoPlan::NoHeader.at(file)),
        _ => Err(NoPlan::OtherText.at(file)),
    }
}

/// Its table of tasks could be read, but has no dependencies and may be cut short.
fn is_our_report(text: &str) -> bool {
    let is_page = text.get(..14).is_some_and(|start| start.eq_ignore_ascii_case("<!doctype html"));
    [Language::En, Language::Zh].map(Words).into_iter().any(|words| {
        let label = format!("- **{}** ", words.label(words.progress()));
        let is_progress = |line: &str| {
            let figures = line.strip_prefix(&label).unwrap_or_default();
            markdown::pattern!("^([0-9]+ of [0-9]+ tasks? completed|共 [0-9]+ 个任务，已完成)")
                .is_match(figures)
        };
        // It comes after the title and the goal.
        text.lines().filter(|line| !line.trim().is_empty()).take(3).any(is_progress)
            || (is_page && text.contains(&words.report()))
    })
}

/// What is inside, if the whole text is one code block, as when it was copied from a chat.
fn unfenced(text: &str) -> Option<&str> {
    let block = text.trim().strip_prefix("```")?.strip_suffix("```")?;
    // Its first line break stays, so that lines keep their numbers.
    Some(&block[block.find('\n')?..]).filter(|inside| !inside.contains("\n```"))
}

/// Whether a line has cells of its own, or lies in a quoted one.
fn may_be_in_row(text: &str, line: usize) -> bool {
    let mut lines = text.lines();
    let quotes: usize = lines.by_ref().take(line - 1).map(|line| line.matches('"').count()).sum();
    quotes % 2 == 1 || lines.next().is_some_and(|own| own.contains([',', ';', '\t', '|', '，']))
}

fn may_be_json(text: &str) -> bool {
    ["{", "[", "//", "/*"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Editors and build tools have `tasks` too, which are commands to run.
fn are_work(tasks: &Value) -> bool {
    let is_work = |task: &Value| {
        let is_tracked = has_any(task, &["status"]);
        let is_named = has_any(task, &["name", "title"])
            || (has_any(task, &["description"]) && (is_tracked || has_any(task, &["id"])));
        is_named && (is_tracked || !has_any(task, &["command", "cmd", "script"]))
    };
    match tasks {
        Value::Array(tasks) => tasks.iter().any(|task| task.is_string() || is_work(task)),
        Value::Object(tasks) => tasks.values().any(is_work),
        _ => false,
    }
}

fn from_json(document: Value, file: &Path, findings: &mut Vec<Finding>) -> Result<Vec<Plan>> {
    if field(&document, "format").is_some_and(|format| format == json::FORMAT) {
        let text = document.to_string();
        return json::read(&text, file)?.map_or_else(|| json::workflows(&text, file), Ok);
    }
    let mut as_go_server = |workflows: Vec<Value>| {
        workflows.into_iter().filter_map(|workflow| go_server::read(workflow, findings)).collect()
    };
    Ok(match document {
        document if go_server::holds_workflows(&document) => {
            as_go_server(go_server::workflows_in(document))
        }
        document if task_master::is_legacy(&document) => vec![task_master::read_legacy(document)],
        document if shrimp::is_plan(&document) => vec![shrimp::read(document)],
        document if task_master::is_tagged(&document) => task_master::read_tagged(document),
        document if field(&document, "tasks").is_some_and(are_work) => as_go_server(vec![document]),
        issue if beads::is_issue(&issue) => vec![beads::read(vec![issue])],
        Value::Array(records) if task_master::is_plain_list(&records) => {
            vec![task_master::read_plain_list(records)]
        }
        Value::Array(issues) if issues.iter().any(beads::is_issue) => vec![beads::read(issues)],
        Value::Array(tasks) if tasks.iter().any(|task| has_any(task, &["name", "title"])) => {
            return from_json(serde_json::json!({ "tasks": tasks }), file, findings);
        }
        _ => return Err(NoPlan::OtherJson.at(file)),
    })
}
