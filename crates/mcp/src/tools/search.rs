//! The tool that finds things by their words.

use workflow_core::views::{self, DEFAULT_RESULTS};
use workflow_replies::search;

use crate::arguments::{Kind, field};
use crate::tool::{CURSOR, Extent, Run, Tool, WORKFLOW};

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
    run: Run::Read(Extent::Plan, |store, call| {
        let limit: Option<usize> = call.arguments.get("limit")?;
        let (query, limit) = (call.arguments.text("query"), limit.unwrap_or(DEFAULT_RESULTS));
        let found = views::search(store, &call.caller, call.workflow(), query, limit)?;
        call.page(search::reply(&found, limit, call.audience()))
    }),
}];
