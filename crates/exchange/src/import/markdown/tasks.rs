//! What the three formats share: an item as a task, and headings as a title and groups.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use workflow_base::wording::quote;
use workflow_core::model::{Finding, FindingKind, SourceFormat, Status};
use workflow_core::transfer::{Plan, PlanGroup, PlanTask, Reference};

use super::lines::{Kind, is_status_word, joined};
use super::outline::{ListItem, Outline};
use super::{front_matter, name, pattern};
use crate::import::values::TaskFiller;

/// Headings that every plan has.
pub(in crate::import) fn says_nothing(heading: &str) -> bool {
    let usual = pattern!(
        r"(?i)^\W*(implementation (plan|tasks)|tasks?( list)?|to[- ]?do( list)?|checklist",
        r"|任务(列表|清单)?|实[施现]计划)\W*$"
    );
    heading.is_empty() || usual.is_match(heading)
}

/// Without the stars of bold text, which a name would show as they are.
pub(in crate::import) fn plain(text: &str) -> Cow<'_, str> {
    match text.contains("**") {
        true => pattern!(r"(`[^`]*`)|(^|[ (\[])\*\*([^*]+)\*\*").replace_all(text, "$1$2$3"),
        false => text.into(),
    }
}

/// A text that is struck through, and the remark after it.
pub(in crate::import) fn struck(text: &str) -> Option<(&str, &str)> {
    let struck = text.strip_prefix("~~")?.split_once("~~");
    // `~~Old~~ new` is a correction, and `~~Old~~ (why)` is not.
    struck.filter(|(_, rest)| !rest.trim_start().starts_with(char::is_alphanumeric))
}

/// The section whose heading is the title: the first, if no other is of its level.
pub(super) fn title_section(outline: &Outline) -> Option<usize> {
    let is_first_level = |at: &usize| outline.sections[*at].level == 1;
    let is_alone = (2..outline.sections.len()).all(|at| !is_first_level(&at));
    let lies_under = |item: &ListItem| outline.enclosing(item.section).any(|at| at == 1);
    let is_on_top = outline.items.first().is_some_and(lies_under);
    Some(1).filter(|at| is_on_top && is_alone && is_first_level(at))
}

/// A plan with its title, and no tasks yet.
pub(super) fn begin(outline: &Outline, format: SourceFormat) -> Plan {
    let mut fields = front_matter::fields(outline.front_matter);
    let title = match title_section(outline) {
        Some(at) => plain(outline.sections[at].heading).into_owned(),
        None => fields.text(&["title"]),
    };
    let own = title.split_once([':', '：']).filter(|(start, _)| says_nothing(start));
    let title = own.map_or(title.as_str(), |(_, own)| own);
    let mut plan = Plan::from_tool(format, if says_nothing(title) { "" } else { title });
    add_paragraph(&mut plan.description, &fields.text(&["description"]));
    for (label, text) in fields.rest() {
        add_paragraph(&mut plan.description, &format!("{label}: {text}"));
    }
    for (line, kind, text) in &outline.hidden {
        let kind = if *kind == Kind::Comment { "comment" } else { "code example" };
        pass_over(&mut plan, *line, text, kind);
    }
    plan
}

pub(super) fn pass_over(plan: &mut Plan, line: usize, text: &str, kind: &str) {
    plan.note(FindingKind::NotWork, &at_line(line, text), kind);
}

pub(super) fn at_line(line: usize, text: &str) -> String {
    Finding::label(Some(&format!("line {line}")), text)
}

fn add_paragraph(text: &mut String, paragraph: &str) {
    if !paragraph.is_empty() {
        text.extend([if text.is_empty() { "" } else { "\n\n" }, paragraph]);
    }
}

/// Each section's group: its headings from the outermost in, since inner ones repeat.
pub(super) fn groups_by_heading(outline: &Outline) -> Vec<Option<String>> {
    let title = title_section(outline);
    let mut names: Vec<Option<String>> = Vec::new();
    for (at, section) in outline.sections.iter().enumerate() {
        let own = plain(section.heading);
        let own = Some(own.trim_end_matches([':', '：']))
            .filter(|own| title != Some(at) && !says_nothing(own));
        names.push(match (section.parent.and_then(|parent| names[parent].clone()), own) {
            (Some(above), Some(own)) => Some(format!("{above} / {own}")),
            (above, own) => above.or(own.map(str::to_owned)),
        });
    }
    names
}

/// Gives the prose of each section to its group, or to the plan if no task is in that.
pub(super) fn describe_sections(plan: &mut Plan, outline: &Outline, groups: &[Option<String>]) {
    let mut listed: HashMap<String, usize> = HashMap::new();
    for name in plan.tasks.iter().filter_map(|task| task.group.as_ref()) {
        listed.entry(name.to_ascii_lowercase()).or_insert_with(|| {
            plan.groups.push(PlanGroup { name: name.clone(), ..PlanGroup::default() });
            plan.groups.len() - 1
        });
    }
    let title = title_section(outline);
    let with_items: HashSet<usize> =
        outline.items.iter().flat_map(|item| outline.enclosing(item.section)).collect();
    for (at, section) in outline.sections.iter().enumerate() {
        let group = groups[at].as_ref().and_then(|name| listed.get(&name.to_ascii_lowercase()));
        let is_named_by_it = section.parent.is_none_or(|parent| groups[parent] != groups[at]);
        let (text, shows_heading) = match group {
            Some(group) => (&mut plan.groups[*group].description, !is_named_by_it),
            None => (&mut plan.description, at > 0 && title != Some(at)),
        };
        let prose = joined(&section.prose);
        if shows_heading && !(prose.is_empty() && with_items.contains(&at)) {
            add_paragraph(text, &format!("{} {}", "#".repeat(section.level), section.heading));
        }
        add_paragraph(text, &prose);
    }
}

/// Adds an item as a task. `text` is its own, without the id and the tags. A mark that is neither
/// blank nor a tick is unknown, unless `status` says what it means.
pub(super) fn add<'a>(
    plan: &'a mut Plan,
    item: &ListItem,
    id: Option<&str>,
    text: &str,
    status: Option<Status>,
) -> &'a mut PlanTask {
    let mut task = PlanTask { id: id.map(str::to_owned), ..PlanTask::default() };
    let struck = struck(text);
    let (text, remark) = struck.unwrap_or((text, ""));
    name::give(&mut task, &plain(text));
    task.describe(remark);
    task.describe(&joined(&item.details));
    let mut values = TaskFiller { task: &mut task, findings: &mut plan.findings };
    match item.checkbox.mark {
        _ if item.checkbox.is_ticked() => values.task.status = Some(Status::Completed),
        _ if struck.is_some() || item.checkbox.is_struck => {
            values.task.status = Some(Status::Cancelled);
        }
        mark if is_status_word(mark) => values.status(mark),
        mark if mark.is_empty() || status.is_some() => values.task.status = status,
        mark => {
            values.task.describe_as("Status in the source", &format!("[{mark}]"));
            values.note(FindingKind::UnknownStatus, &quote(&format!("[{mark}]")));
        }
    }
    plan.tasks.push_mut(task)
}

/// The number with which a text begins, such as `2.` or `2.1`, and the rest.
pub(super) fn numbered(text: &str) -> Option<(&str, Cow<'_, str>)> {
    let number = pattern!(
        r"^(\*\*)?(?:Task )?([0-9]{1,6}(?:(?:\.[0-9]{1,6})+[a-z]?[.:)]?|\\?[.):]))",
        r"(\*\*)?\*?\s+"
    );
    let found = number.captures(text)?;
    let rest = &text[found.get(0)?.end()..];
    let is_bold = found.get(1).is_some() && found.get(3).is_none();
    let id = found.get(2)?.as_str().trim_end_matches(['.', ':', ')', '\\']);
    Some((id, if is_bold { format!("**{rest}").into() } else { rest.into() }))
}

/// For a plan with one task to an item. `2.1` is under the latest `2`, however it is indented.
pub(super) fn nest_by_number(plan: &mut Plan, outline: &Outline) {
    let mut latest: HashMap<String, usize> = HashMap::new();
    for (at, (task, item)) in plan.tasks.iter_mut().zip(&outline.items).enumerate() {
        let above = task.id.as_deref().and_then(|id| latest.get(id.rsplit_once('.')?.0));
        task.parent = above.copied().or(item.parent).map(Reference::At);
        latest.extend(task.id.clone().map(|id| (id, at)));
    }
}
