//! Token counts without a tokenizer, by following how byte-pair encoders split text.

mod lexicon;
mod usual;
mod worst;

use serde::Serialize;

/// Costs are summed in hundredths of a token.
type Cost = usize;
const TOKEN: Cost = 100;

/// One rare name can throw out the count of a short text, where a long one averages it away.
const SHORT_TEXT_MARGIN: usize = 6;

/// For budgets. It is tuned to be at most 10% under o200k on English, Chinese and code.
pub fn estimate(text: &str) -> usize {
    let tokens = usual::cost(text).div_ceil(TOKEN);
    tokens + SHORT_TEXT_MARGIN.min(tokens / 3)
}

/// [`estimate`] for a value sent as compact JSON.
pub fn estimate_json(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| estimate(&json))
}

/// For hard limits: what a value's JSON could cost if its words are in any language, or none.
pub fn worst_case_json(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| worst_case(&json))
}

fn worst_case(text: &str) -> usize {
    worst::cost(text).div_ceil(TOKEN)
}

/// Whether a value's JSON costs at most `tokens`, whatever its language.
pub fn surely_fits(value: &impl Serialize, tokens: usize) -> bool {
    fits(value, tokens, worst_case)
}

/// The same by the estimate, for budgets.
pub fn likely_fits(value: &impl Serialize, tokens: usize) -> bool {
    fits(value, tokens, estimate)
}

/// No token is shorter than a byte, so most replies need no counting.
fn fits(value: &impl Serialize, tokens: usize, count: fn(&str) -> usize) -> bool {
    let json = serde_json::to_string(value).unwrap_or_default();
    json.len() <= tokens || count(&json) <= tokens
}

/// How many bytes at the start belong together.
fn run(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().position(|byte| !belongs(byte)).unwrap_or(bytes.len())
}

/// A capital after a small letter starts a new word.
fn first_word(bytes: &[u8]) -> &[u8] {
    let capitals = run(bytes, u8::is_ascii_uppercase);
    &bytes[..capitals + run(&bytes[capitals..], u8::is_ascii_lowercase)]
}
