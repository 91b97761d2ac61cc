//! Splits a long read into pages. Every page has the reply's own shape: lists and texts go
//! on where the last page stopped, and the fields that name a record are repeated.

mod readings;
mod writes;

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value};
use workflow_base::tokens::{surely_fits, worst_case_json, worst_case_up_to};
use workflow_core::{Error, Result};
use workflow_replies::Envelope;

pub(crate) use readings::{Reading, Readings};
pub(crate) use writes::{cut_task, shorten_beside_briefing, shorten_write};

/// The promise is 8,000 tokens; the gap covers the error of counting without a tokenizer.
pub(crate) const PAGE_TOKENS: usize = 6_500;

/// Short fields that say which record a fragment belongs to, and how it stands.
const LABELS: &[&str] = &[
    "workflow_id",
    "feature_name",
    "id",
    "task_id",
    "name",
    "file_path",
    "status",
    "progress",
    "counts",
    "updated_at",
    "project",
    "granularity",
];
/// Objects keyed by the user's names. Entries off the page are left out, not emptied.
const KEYED: [&str; 2] = ["file_summaries", "task_outputs"];
/// The same, where all that lies beneath is the user's too.
const FREE_FORM: [&str; 2] = ["db_schemas", "code_standards"];

/// A text is split between runs of this many characters.
const RUN_CHARACTERS: usize = 128;
/// So much of the text before a cursor must be as it was.
const MARKED_BYTES: usize = 4096;

/// `reply` with a page of `reading` for its fields.
pub(crate) fn page(
    reply: Envelope,
    reading: &mut Reading,
    cursor: Option<&str>,
) -> Result<Envelope> {
    let mut reply = Envelope { fields: reading.fields.take(), ..reply };
    if cursor.is_none() && surely_fits(&reply, PAGE_TOKENS) {
        return Ok(reply);
    }
    reading.fields = reply.fields.take();
    let from = cursor.map_or(Some(Vec::new()), decode);
    let mut page = Page { room: PAGE_TOKENS, is_blank: true };
    if !reply.warnings.is_empty() {
        page.spend(worst_case_json(&("warnings", &reply.warnings)));
    }
    if !reply.other_workflows.is_empty() {
        page.spend(worst_case_json(&(&reply.workflow_id, &reply.other_workflows)));
    }
    let Some(Slice { value, rest }) =
        from.and_then(|from| page.take(&reading.fields, Shape::Record, &from))
    else {
        let reason = "does not fit this call, or what it pointed at has changed. Pass next_cursor \
                      with the same tool and arguments, or leave it out to start again.";
        return Err(Error::invalid(reason).at("cursor"));
    };
    let next_cursor = (!rest.is_empty()).then(|| format!("{:x}{}", reading.id, encode(&rest)));
    Ok(Envelope { fields: value, next_cursor, ..reply })
}

/// The id of the reading that a cursor points into.
pub(crate) fn reading_of(cursor: &str) -> Option<u32> {
    u32::from_str_radix(cursor.trim().split('p').next()?, 16).ok()
}

/// As much of `value` as fits in `room`, and whether that is all of it.
pub(crate) fn first_page(value: Value, room: usize) -> (Value, bool) {
    if surely_fits(&value, room) {
        return (value, true);
    }
    let part = Page { room, is_blank: true }.take(&value, Shape::Record, &[]);
    part.map_or((value, true), |part| (part.value, part.rest.is_empty()))
}

/// One level of a cursor. The mark finds the place again when earlier items have moved.
#[derive(Clone, Copy)]
struct Level {
    index: usize,
    mark: u32,
}

fn encode(steps: &[Level]) -> String {
    steps.iter().map(|step| format!("p{}-{:x}", step.index, step.mark)).collect()
}

fn decode(cursor: &str) -> Option<Vec<Level>> {
    let step = |text: &str| {
        let (index, mark) = text.split_once('-')?;
        Some(Level { index: index.parse().ok()?, mark: u32::from_str_radix(mark, 16).ok()? })
    };
    cursor.trim().split_once('p')?.1.split('p').map(step).collect()
}

fn mark(identity: &(impl Hash + ?Sized)) -> u32 {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    hasher.finish() as u32
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Record,
    Keyed,
    FreeForm,
}

/// A field of an object, or an item of a list.
struct Member<'a> {
    name: Option<&'a str>,
    value: &'a Value,
}

impl Member<'_> {
    fn mark(&self) -> u32 {
        let first_field = self.value.as_object().and_then(|fields| fields.values().next());
        self.name.map_or_else(|| mark(&first_field.unwrap_or(self.value).to_string()), mark)
    }

    fn shape_within(&self, outer: Shape) -> Shape {
        match (outer, self.name) {
            (Shape::FreeForm, _) => Shape::FreeForm,
            (Shape::Record, Some(name)) if FREE_FORM.contains(&name) => Shape::FreeForm,
            (Shape::Record, Some(name)) if KEYED.contains(&name) => Shape::Keyed,
            _ => Shape::Record,
        }
    }

    fn is_repeated_within(&self, outer: Shape) -> bool {
        let is_atom = matches!(self.value, Value::Null | Value::Bool(_) | Value::Number(_));
        outer == Shape::Record && self.name.is_some_and(|name| is_atom || LABELS.contains(&name))
    }

    /// Its name and the comma after it.
    fn overhead(&self) -> usize {
        1 + self.name.map_or(0, |name| worst_case_json(&name))
    }
}

/// What fitted of a value, and where the rest starts; `rest` is empty if all of it fitted.
struct Slice {
    value: Value,
    rest: Vec<Level>,
}

/// Some members, what fitted of each, and where the rest starts.
type Taken<'a> = (Vec<Member<'a>>, Vec<Option<Value>>, Vec<Level>);

struct Page {
    room: usize,
    /// Nothing but repeated fields yet. A blank page takes something, whatever it costs.
    is_blank: bool,
}

impl Page {
    fn spend(&mut self, tokens: usize) {
        self.room = self.room.saturating_sub(tokens);
    }

    /// `None` when the cursor does not fit the value.
    fn take(&mut self, value: &Value, shape: Shape, from: &[Level]) -> Option<Slice> {
        match value {
            Value::String(text) => self.take_text(text, from),
            Value::Array(items) => {
                let members = items.iter().map(|value| Member { name: None, value });
                let (_, taken, rest) = self.take_members(members, false, shape, from)?;
                Some(Slice { value: taken.into_iter().flatten().collect(), rest })
            }
            Value::Object(fields) => {
                let members = fields.iter().map(|(name, value)| Member { name: Some(name), value });
                let (seen, taken, rest) =
                    self.take_members(members, shape == Shape::Record, shape, from)?;
                Some(Slice { value: assemble(&seen, taken, shape).into(), rest })
            }
            atom => from.is_empty().then(|| Slice { value: atom.clone(), rest: Vec::new() }),
        }
    }

    /// A record is on every page with all its fields. Of any other collection, no more members are
    /// looked at than could fit.
    fn take_members<'a>(
        &mut self,
        members: impl Iterator<Item = Member<'a>> + Clone,
        is_record: bool,
        shape: Shape,
        from: &[Level],
    ) -> Option<Taken<'a>> {
        let (first, mut from) = match from.split_first() {
            Some((step, deeper)) => (locate(members.clone(), *step)?, deeper),
            None => (0, from),
        };
        let (passed, most) = if is_record { (0, usize::MAX) } else { (first, self.room / 2 + 2) };
        let entries: Vec<Member> = members.skip(passed).take(most).collect();
        let mut taken = vec![None; entries.len()];
        for (entry, slot) in
            entries.iter().zip(&mut taken).filter(|(e, _)| e.is_repeated_within(shape))
        {
            self.spend(entry.overhead() + worst_case_json(entry.value));
            *slot = Some(entry.value.clone());
        }
        for (index, entry) in entries.iter().enumerate().skip(first - passed) {
            let from = std::mem::take(&mut from);
            if taken[index].is_some() {
                continue;
            }
            let here = || Level { index: passed + index, mark: entry.mark() };
            let tokens = match from {
                [] => entry.overhead() + worst_case_up_to(entry.value, PAGE_TOKENS),
                _ => usize::MAX,
            };
            if tokens <= self.room {
                self.spend(tokens);
                taken[index] = Some(entry.value.clone());
            } else if self.is_blank || self.is_worth_splitting(entry, shape, tokens) {
                self.spend(entry.overhead());
                let part = self.take(entry.value, entry.shape_within(shape), from)?;
                taken[index] = Some(part.value);
                if !part.rest.is_empty() {
                    let rest = [vec![here()], part.rest].concat();
                    return Some((entries, taken, rest));
                }
            } else {
                let rest = vec![here()];
                return Some((entries, taken, rest));
            }
            self.is_blank = false;
        }
        Some((entries, taken, Vec::new()))
    }

    /// A record or a text is kept whole if the next page could hold it.
    fn is_worth_splitting(&self, entry: &Member, outer: Shape, tokens: usize) -> bool {
        let is_collection = entry.value.is_array() || entry.shape_within(outer) != Shape::Record;
        (outer == Shape::Record && entry.name.is_some() && is_collection)
            || (self.room >= PAGE_TOKENS / 2 && tokens > PAGE_TOKENS)
    }

    fn take_text(&mut self, text: &str, from: &[Level]) -> Option<Slice> {
        let mark_at = |end: usize| {
            let before = text.get(..end)?.as_bytes();
            Some(mark(&before[end.saturating_sub(MARKED_BYTES)..]))
        };
        let start = match from {
            [] => 0,
            [step] if mark_at(step.index)? == step.mark => step.index,
            _ => return None,
        };
        let mut end = start;
        while end < text.len() {
            let rest = &text[end..];
            let run = rest.char_indices().nth(RUN_CHARACTERS).map_or(rest, |(at, _)| &rest[..at]);
            let tokens = worst_case_json(&run);
            if tokens > self.room && end > start {
                break;
            }
            self.spend(tokens);
            end += run.len();
        }
        let rest = (end < text.len()).then_some(Level { index: end, mark: mark_at(end)? });
        Some(Slice { value: text[start..end].into(), rest: rest.into_iter().collect() })
    }
}

fn locate<'a>(mut members: impl Iterator<Item = Member<'a>> + Clone, step: Level) -> Option<usize> {
    let is_marked = |member: Member| member.mark() == step.mark;
    if members.clone().nth(step.index).is_some_and(is_marked) {
        return Some(step.index);
    }
    members.position(is_marked)
}

/// A record keeps all its fields on every page: those off the page are empty.
fn assemble(entries: &[Member], taken: Vec<Option<Value>>, shape: Shape) -> Map<String, Value> {
    let emptied = |value: &Value| match value {
        Value::Array(_) => Value::Array(Vec::new()),
        Value::Object(_) => Value::Object(Map::new()),
        _ => Value::from(""),
    };
    let field = |(entry, taken): (&Member, Option<Value>)| {
        let value = taken.or_else(|| (shape == Shape::Record).then(|| emptied(entry.value)))?;
        Some((entry.name?.to_owned(), value))
    };
    entries.iter().zip(taken).filter_map(field).collect()
}
