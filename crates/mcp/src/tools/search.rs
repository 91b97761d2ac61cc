//! The tool that finds things by their words.

use serde_json::{Value, json};
use workflow_core::views::{self, DEFAULT_RESULTS, HitView, MOST_RESULTS};
use workflow_core::{Result, Store};

use super::{CURSOR, Call, Reach, Run, Tool, WORKFLOW};
use crate::arguments::{Kind, field};
use crate::reply::without_empty;

pub(super) const TOOLS: &[Tool] = &[Tool {
    name: "workflow_search",
    about: "Search the project's tasks, notes, decisions, file summaries, schemas and standards.",
    fields: &[
        field("query", Kind::Title).required().also(&["q", "text", "keyword", "keywords"]),
        WORKFLOW,
        field("limit", Kind::Count),
        CURSOR.not_in_lean(),
    ],
    example: r#"{"query":"password"}"#,
    is_lean: true,
    run: Run::Read(Reach::Plan, search),
}];

fn search(store: &Store, call: &Call) -> Result<Value> {
    let limit: Option<usize> = call.arguments.get("limit")?;
    let (query, limit) = (call.arguments.text("query"), limit.unwrap_or(DEFAULT_RESULTS));
    let found = views::search(store, &call.caller, call.workflow(), query, limit)?;
    let remarks = [
        (found.is_partial, "Nothing holds every word; these hold some."),
        (found.has_more && limit < MOST_RESULTS, "More match: add a word, or raise limit."),
        (found.has_more && limit >= MOST_RESULTS, "More match than one search lists: add a word."),
    ];
    let message: Vec<_> =
        remarks.iter().filter(|(holds, _)| *holds).map(|(_, text)| *text).collect();
    let results: Vec<HitView> = found.hits.iter().map(HitView::from).collect();
    Ok(without_empty(json!({ "results": results, "message": message.join(" ") }), &["message"]))
}
