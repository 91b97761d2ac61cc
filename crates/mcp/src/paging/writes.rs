//! A write cannot be asked for a second page, so what is too long is cut, and says so.

use serde_json::{Value, json};
use workflow_base::tokens::{surely_fits, worst_case_json};
use workflow_core::model::TaskId;
use workflow_replies::workflows::shortened;
use workflow_replies::{Envelope, ToolSet};

use super::{PAGE_TOKENS, first_page};

/// What one list may take of a write's reply, when the whole does not fit.
const LIST_TOKENS: usize = PAGE_TOKENS / 4;
/// The same beside a briefing, which is already cut to a page.
const LIST_TOKENS_BESIDE_BRIEFING: usize = 200;

pub(crate) fn shorten_write(reply: &mut Envelope) {
    shorten_lists(reply, LIST_TOKENS, true);
}

/// A claim's own lists are the briefing's, and stay. Those of a completion before it do not.
pub(crate) fn shorten_beside_briefing(reply: &mut Envelope, follows_completion: bool) {
    shorten_lists(reply, LIST_TOKENS_BESIDE_BRIEFING, follows_completion);
}

fn shorten_lists(reply: &mut Envelope, room: usize, has_own_lists: bool) {
    if surely_fits(reply, PAGE_TOKENS) {
        return;
    }
    let Envelope { fields: Value::Object(fields), warnings, .. } = reply else { return };
    let warning_count = warnings.len();
    if shorten(warnings, room) {
        warnings.push(format!("… ({warning_count} warnings in all)"));
    }
    let mut counts = Vec::new();
    for (name, value) in fields.iter_mut().filter(|_| has_own_lists) {
        let Value::Array(items) = value else { continue };
        let count = items.len();
        if shorten(items, room) {
            warnings.push(shortened(name, items.len(), count));
            counts.push((format!("{name}_count"), count.into()));
        }
    }
    fields.extend(counts);
}

fn shorten(items: &mut Vec<impl serde::Serialize>, room: usize) -> bool {
    let (count, mut tokens) = (items.len(), 0);
    items.retain(|item| {
        tokens += worst_case_json(item) + 1;
        tokens <= room
    });
    items.len() < count
}

/// In a claim's reply, a huge task gives way to the answers that follow it.
pub(crate) fn cut_task(mut reply: Value, task: TaskId, tools: ToolSet) -> Value {
    if surely_fits(&reply, PAGE_TOKENS) {
        return reply;
    }
    let fields = reply["task"].take();
    let room = PAGE_TOKENS.saturating_sub(worst_case_json(&reply)).max(PAGE_TOKENS / 4);
    let (start, is_whole) = first_page(fields, room);
    reply["task"] = start;
    if !is_whole {
        let reader = tools.choose("workflow_get_task_context", "workflow_get_detail");
        reply["more"][reader] = json!([format!("the rest of {task}")]);
    }
    // Only names of hundreds of characters in `more` can make it too long still.
    first_page(reply, PAGE_TOKENS + PAGE_TOKENS / 20).0
}
