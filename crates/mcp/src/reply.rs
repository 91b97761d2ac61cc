//! The shape of every reply: one text block of compact JSON.

use rmcp::model::{CallToolResult, ContentBlock};
use workflow_core::Error;
use workflow_replies::{Envelope, advice};

pub(crate) fn success(reply: &Envelope) -> CallToolResult {
    CallToolResult::success(text_of(reply))
}

pub(crate) fn failure(error: &Error) -> CallToolResult {
    CallToolResult::error(text_of(&Envelope::of_error(Some(error.code()), &advice::error(error))))
}

fn text_of(reply: &Envelope) -> Vec<ContentBlock> {
    vec![ContentBlock::text(serde_json::to_string(reply).unwrap_or_default())]
}
