//! What a person can attach to a conversation: each workflow's report, and the templates.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::model::{ListResourcesResult, Resource, ResourceTemplate};
use workflow_base::wording::quote;
use workflow_core::model::Language;
use workflow_core::templates::{Library, TemplateSummary};
use workflow_core::views::WorkflowSummary;
use workflow_core::{Caller, Code, Error, Result, Store, report};
use workflow_replies::advice;

use crate::paging::PAGE_TOKENS;

const REPORTS: &str = "workflow://reports/";
const TEMPLATES: &str = "workflow://templates/";
pub(crate) const MARKDOWN: &str = "text/markdown";
pub(crate) const JSON: &str = "application/json";
const PAGE_RESOURCES: usize = 100;
/// What expanding a URI template encodes.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) enum Address {
    Report { workflow: String },
    Template { name: String, language: Language },
}

impl Address {
    pub(crate) fn parse(uri: &str) -> Result<Self> {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
        if let Some(workflow) = path.strip_prefix(REPORTS) {
            return Ok(Self::Report { workflow: decoded(workflow) });
        }
        let Some(name) = path.strip_prefix(TEMPLATES) else {
            let fix = format!("Use {REPORTS}{{workflow_id}} or {TEMPLATES}{{name}}.");
            let reason = format!("There is no resource {}. {fix}", quote(uri));
            return Err(Error::new(Code::NotFound, reason));
        };
        let name = decoded(name);
        let chosen = query.split('&').find_map(|pair| pair.strip_prefix("language="));
        let language = match chosen.filter(|language| !language.is_empty()) {
            Some(language) => decoded(language).parse().map_err(|e: Error| e.at("language"))?,
            None => Language::of([name.as_str()]),
        };
        Ok(Self::Template { name, language })
    }
}

pub(crate) fn patterns() -> Vec<ResourceTemplate> {
    vec![
        ResourceTemplate::new(format!("{REPORTS}{{workflow_id}}"), "report")
            .with_title("Workflow report")
            .with_description("Progress, results and times of a workflow, by its id or name")
            .with_mime_type(MARKDOWN),
        ResourceTemplate::new(format!("{TEMPLATES}{{name}}{{?language}}"), "template")
            .with_title("Plan template")
            .with_description("A template's variables and tasks. language is en or zh")
            .with_mime_type(JSON),
    ]
}

/// Templates come first, so that a page keeps them however many workflows there are.
pub(crate) fn page(
    library: &Library,
    workflows: Result<Vec<WorkflowSummary>>,
    cursor: Option<&str>,
) -> Result<ListResourcesResult> {
    let start: usize = cursor.map_or(Ok(0), str::parse).map_err(|_| {
        Error::invalid("is not one that resources/list gave. Leave it out to start.").at("cursor")
    })?;
    let listed = library.list(Language::En)?;
    for broken in &listed.broken {
        // Its name and its problem are the user's text.
        tracing::warn!(
            "A template in {} is broken, and left out. Using it says why.",
            listed.folder
        );
        tracing::debug!("{}: {}", broken.file, broken.problem);
    }
    let templates = listed.templates.into_iter().map(template_entry);
    let reports = match workflows {
        Ok(workflows) => workflows.into_iter().map(report_entry).collect(),
        Err(error) => vec![failure_entry(&error)],
    };
    let mut all = templates.chain(reports).skip(start);
    let mut page = ListResourcesResult::with_all_items(all.by_ref().take(PAGE_RESOURCES).collect());
    page.next_cursor = all.next().map(|_| (start + PAGE_RESOURCES).to_string());
    Ok(page)
}

fn template_entry(template: TemplateSummary) -> Resource {
    let uri = format!("{TEMPLATES}{}", utf8_percent_encode(&template.name, RESERVED));
    let entry = Resource::new(uri, template.name)
        .with_title(format!("Template: {}", template.title))
        .with_mime_type(JSON);
    match template.description.is_empty() {
        true => entry,
        false => entry.with_description(template.description),
    }
}

fn report_entry(workflow: WorkflowSummary) -> Resource {
    let title = format!("Report: {}", workflow.feature_name);
    Resource::new(format!("{REPORTS}{}", workflow.workflow_id), workflow.feature_name)
        .with_title(title)
        .with_description("Progress, results and times")
        .with_mime_type(MARKDOWN)
}

/// A client may give up on a server whose list fails, so the failure is an entry in it.
fn failure_entry(error: &Error) -> Resource {
    tracing::warn!("No report is listed: the store cannot be read.");
    Resource::new(format!("{REPORTS}unavailable"), "unavailable")
        .with_title("No reports: the store cannot be read")
        .with_description(advice::error(error))
}

pub(crate) fn report(store: &Store, caller: &Caller, workflow: &str) -> Result<String> {
    let report = report::report(store, caller, Some(workflow))?;
    Ok(workflow_exchange::report::markdown(&report, PAGE_TOKENS))
}
