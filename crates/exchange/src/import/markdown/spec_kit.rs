//! spec-kit's `tasks.md`: phases of tasks such as `T012 [P] [US1] Add src/user.py`.

use std::collections::{BTreeMap, HashMap, HashSet};

use workflow_core::Result;
use workflow_core::model::{Priority, SourceFormat};
use workflow_core::transfer::{Plan, Reference};

use super::mentions::{self, ID, Statements, rank, unwrapped};
use super::order::{Order, OrderHint, WorkBlock};
use super::outline::Outline;
use super::pattern;
use super::tasks::{self, plain};

/// An item's text, taken apart.
#[derive(Default)]
struct Parts<'a> {
    id: Option<&'a str>,
    is_parallel: bool,
    stories: Vec<&'a str>,
    text: String,
}

impl<'a> Parts<'a> {
    fn of(written: &'a str) -> Self {
        let mut parts = Self::default();
        let part = pattern!(
            r"(?i)^[*`]*(?:\[?(",
            ID,
            r")\]?[:.]?(?:[*`]+:?|\s|$)|\[(P|US[0-9][^\]]*)\][*`]*)\s*(?:[-–—:]\s+)?"
        );
        let struck = written.strip_prefix("~~");
        let start = struck.unwrap_or(written);
        let mut rest = start;
        while let Some(found) = part.captures(rest) {
            match (found.get(1), found.get(2).map(|tag| tag.as_str())) {
                (Some(_), _) if parts.id.is_some() => break,
                (Some(id), _) => parts.id = Some(id.as_str()),
                (_, Some("P" | "p")) => parts.is_parallel = true,
                (_, story) => parts.stories.extend(story),
            }
            rest = &rest[found[0].len()..];
        }
        let is_bold = start[..start.len() - rest.len()].matches("**").count() % 2 == 1;
        parts.text = [struck.map_or("", |_| "~~"), if is_bold { "**" } else { "" }, rest].concat();
        parts
    }
}

pub(super) fn is_plan(outline: &Outline) -> bool {
    let phases = phases(outline);
    let (mut with_id, mut without) = (0, 0);
    for item in outline.outermost() {
        if Parts::of(&item.text).id.is_some() {
            with_id += 1;
        } else if !phases[item.section].is_some_and(|at| is_closing(outline.sections[at].heading)) {
            without += 1;
        }
    }
    with_id > 0 && with_id >= without
}

/// The closing sections list tasks again, and have a checklist about the plan itself.
fn is_closing(heading: &str) -> bool {
    let usual = pattern!(r"(?i)checklist|dependenc|parallel|strategy|summary|example|notes");
    !is_phase(heading) && usual.is_match(heading)
}

fn is_phase(heading: &str) -> bool {
    pattern!(r"(?i)^\W*(phase|阶段)\s*[0-9a-z]{1,2}\b").is_match(heading)
}

/// By section: the phase that it lies in, or else its outermost section under the title.
fn phases(outline: &Outline) -> Vec<Option<usize>> {
    let title = tasks::title_section(outline);
    let phase = |section: usize| {
        let around = || outline.enclosing(section).filter(|at| *at > 0 && Some(*at) != title);
        around().find(|at| is_phase(outline.sections[*at].heading)).or(around().last())
    };
    (0..outline.sections.len()).map(phase).collect()
}

/// Stories are ranked from P1 on, without end.
fn priority(heading: &str) -> Option<Priority> {
    let found = pattern!(r"(?i)(?:priority[:：]?\s*|\()(P[0-9]+)\b").captures(heading)?;
    Some(found[1].parse().unwrap_or(Priority::Low))
}

pub(super) fn read(outline: &Outline, infers_order: bool) -> Result<Plan> {
    let mut plan = tasks::begin(outline, SourceFormat::SpecKit);
    let phases = phases(outline);
    let heading = |at: usize| outline.sections[at].heading;
    let groups: Vec<_> = phases.iter().map(|at| Some(plain(heading((*at)?)).into())).collect();
    let priorities: Vec<_> = phases.iter().map(|at| priority(heading((*at)?))).collect();
    let (mut seen, mut task_of) = (HashSet::new(), Vec::new());
    let (mut items, mut places, mut in_order) = (Vec::new(), Vec::new(), Vec::<Phase>::new());
    for item in &outline.items {
        let (parts, phase) = (Parts::of(&item.text), phases[item.section]);
        let parent = item.parent.and_then(|parent| task_of[parent]);
        let is_new = parts.id.is_some_and(|id| seen.insert(rank(id)));
        if !is_new && parent.is_none() && phase.map(heading).is_some_and(is_closing) {
            let kind = if parts.id.is_some() { "repeated mention" } else { "check of the plan" };
            tasks::pass_over(&mut plan, item.line, &item.text, kind);
            task_of.push(None);
            continue;
        }
        let at = plan.tasks.len();
        let task = tasks::add(&mut plan, item, parts.id, &parts.text, None);
        task.parent = parent.map(Reference::At);
        task.group = groups[item.section].clone();
        task.priority = priorities[item.section];
        task.files = mentions::files(&[&parts.text, "\n", &item.details.join("\n")].concat());
        task.describe_as("Story", &parts.stories.join(", "));
        if phase.is_some_and(|phase| phase != item.section) && task.has_text() {
            task.describe_as("Section", heading(item.section));
        }
        if parent.is_none() {
            if in_order.last().is_none_or(|last| last.section != phase) {
                let story = phase.map(heading).and_then(|heading| stories(heading).next());
                in_order.push(Phase { section: phase, story, tasks: Vec::new() });
            }
            in_order.last_mut().into_iter().for_each(|phase| phase.tasks.push(at));
        }
        let parallel_in = parts.is_parallel.then_some(item.section);
        places.push(OrderHint { parallel_in, is_optional: false });
        task_of.push(Some(at));
        items.push(item);
    }
    tasks::describe_sections(&mut plan, outline, &groups);

    let mut statements = Statements::of(&mut plan);
    for (at, item) in items.into_iter().enumerate() {
        let lines = std::iter::once(&*item.text).chain(item.details.iter().copied());
        unwrapped(lines).iter().for_each(|line| statements.read(line, Some(at)));
    }
    let about_order = unwrapped(lines_about_order(outline).into_iter());
    about_order.iter().for_each(|line| statements.read(line, None));
    statements.finish()?;
    if infers_order {
        infer_order(Order::of(&mut plan.tasks, &places), &in_order, &about_order);
    }
    Ok(plan)
}

/// Elsewhere, the same words tell of a way in which the work might go.
fn lines_about_order<'a>(outline: &Outline<'a>) -> Vec<&'a str> {
    let says_so = |at: usize| pattern!("(?i)depend|依赖").is_match(outline.sections[at].heading);
    let title = tasks::title_section(outline);
    let is_about_order =
        |at: &usize| outline.enclosing(*at).any(|s| Some(s) != title && says_so(s));
    let sections = (0..outline.sections.len()).filter(is_about_order);
    sections.flat_map(|at| outline.sections[at].prose.iter().copied()).collect()
}

struct Phase {
    section: Option<usize>,
    story: Option<u32>,
    /// Those with no parent.
    tasks: Vec<usize>,
}

fn stories(text: &str) -> impl Iterator<Item = u32> {
    let story = pattern!(r"(?i)(?:\bUS|user story|用户故事)\s*([0-9]+)");
    story.captures_iter(text).filter_map(|found| found[1].parse().ok())
}

/// Phases follow each other, but those of stories run side by side, unless a line such as
/// `US2: Depends on US1` puts one in a later round.
fn infer_order(mut order: Order, phases: &[Phase], about_order: &[String]) {
    let statement = pattern!(r"(?i)^([^:]*):[\s*]*depends\s+on([^.;]*)");
    let mut awaited: HashMap<u32, Vec<u32>> = HashMap::new();
    for found in about_order.iter().filter_map(|line| statement.captures(line)) {
        if let Some(story) = stories(&found[1]).next() {
            awaited.entry(story).or_default().extend(stories(&found[2]));
        }
    }
    let mut stages = Vec::new();
    for run in phases.chunk_by(|one, next| one.story.is_some() && next.story.is_some()) {
        let (mut rounds, mut round_of) = (BTreeMap::<usize, WorkBlock>::new(), HashMap::new());
        for phase in run {
            let earlier = awaited.remove(&phase.story.unwrap_or_default()).unwrap_or_default();
            // A story in two phases goes on where it left off.
            let earlier = earlier.into_iter().chain(phase.story);
            let round = earlier.filter_map(|story| Some(round_of.get(&story)? + 1)).max();
            let round = round.unwrap_or_default();
            round_of.extend(phase.story.map(|story| (story, round)));
            rounds.entry(round).or_default().widen(order.siblings(&phase.tasks));
        }
        stages.extend(rounds.into_values());
    }
    order.sequence(stages);
}
