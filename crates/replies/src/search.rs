//! What a search found.

use serde::Serialize;
use workflow_base::object;
use workflow_core::views::{Found, Hit, MOST_RESULTS};

use crate::{Audience, those_that_apply};

pub fn reply(found: &Found, limit: usize, audience: Audience) -> impl Serialize {
    let results = found.hits.iter().map(|hit| {
        let Hit { kind, project_wide, stale, missing, .. } = *hit;
        object! {
            kind, workflow_id: &hit.workflow_id, project_wide?, r#ref: &hit.reference,
            snippet: hit.snippet(), stale?, missing?,
        }
    });
    object! { results: Vec::from_iter(results), message?: remarks(found, limit, audience) }
}

pub fn remarks(found: &Found, limit: usize, audience: Audience) -> String {
    let more = match (audience, limit < MOST_RESULTS) {
        (Audience::Agent(_), true) => "More match: add a word, or raise limit.",
        (Audience::Agent(_), false) => "More match than one search lists: add a word.",
        (Audience::Person, true) => "More match: add a word, or raise --limit.",
        (Audience::Person, false) => "More match: add a word.",
    };
    let is_partial = found.is_partial && !found.hits.is_empty();
    those_that_apply(&[
        (is_partial, "Nothing holds every word; these hold some."),
        (found.has_more, more),
    ])
}
