//! What a report's graph shows: every task if there is room, or else a part that says so.

use std::collections::{BTreeMap, HashMap, HashSet};

use workflow_core::context::TaskView;
use workflow_core::model::{GroupId, Status, TaskId};
use workflow_core::views::Graph;

use crate::graph::{ArrowKind, arrows};
use crate::report::words::Words;

/// Of a plan that has no smaller view.
const FIRST_TASKS: usize = 24;
/// More top-level tasks than this are mostly history, which tells less than what is left to do.
const FEW_PARENTS: usize = 40;
/// So many are easy to follow among any number of nodes.
const FEW_LINKS: usize = 20;

pub(super) struct Sketch {
    pub nodes: Vec<SketchNode>,
    pub links: Vec<SketchLink>,
    /// What is shown, unless it is everything.
    pub caption: Option<String>,
}

/// A task, or a whole group.
pub(super) struct SketchNode {
    /// A task's id, or a group's progress.
    pub tag: String,
    pub name: String,
    pub status: Status,
    pub is_ready: bool,
    pub is_critical: bool,
    /// An index into the graph's groups.
    pub group: Option<usize>,
}

/// Between indexes of nodes.
#[derive(Clone, Copy)]
pub(super) struct SketchLink {
    pub from: usize,
    pub to: usize,
    pub kind: ArrowKind,
    pub is_critical: bool,
}

/// Those with at most `most_nodes`, the most telling first.
pub(super) fn choices(graph: &Graph, most_nodes: usize, words: Words) -> Vec<Sketch> {
    let all: Vec<_> = graph.tasks.iter().collect();
    let tops: Vec<_> = graph.tasks.iter().filter(|task| task.parent.is_none()).collect();
    let open: Vec<_> = graph.tasks.iter().filter(|task| !task.status.is_finished()).collect();
    let fits = |count: usize| (1..=most_nodes).contains(&count);
    let part = |tasks, caption| of_tasks(graph, tasks, &places(tasks), caption);
    let mut choices = Vec::new();
    if fits(all.len()) {
        choices.push(part(&all, None));
    }
    let parents = (fits(tops.len()) && tops.len() < all.len()).then(|| {
        let caption = words.only_parents(words.task_count(tops.len() as u32), all.len());
        of_tasks(graph, &tops, &with_subtasks(graph, places(&tops)), Some(caption))
    });
    let unfinished = (fits(open.len()) && open.len() < all.len())
        .then(|| part(&open, Some(words.only_unfinished(open.len(), all.len()))));
    let both =
        if tops.len() <= FEW_PARENTS { [parents, unfinished] } else { [unfinished, parents] };
    choices.extend(both.into_iter().flatten());
    if graph.groups.len() > 1 && fits(graph.groups.len()) {
        choices.push(of_groups(graph, words));
    }
    let (all_linked, open_linked) = (linked(graph, &all), linked(graph, &open));
    if fits(all_linked.len()) && all_linked.len() < all.len() {
        choices.push(part(&all_linked, Some(words.only_linked(all_linked.len(), all.len()))));
    }
    if fits(open_linked.len()) && open_linked.len() < open.len() {
        let caption = words.only_linked_unfinished(open_linked.len(), all.len());
        choices.push(part(&open_linked, Some(caption)));
    }
    if open.len() > FIRST_TASKS {
        let caption = words.only_first_unfinished(FIRST_TASKS, all.len());
        choices.push(part(&open[..FIRST_TASKS], Some(caption)));
    } else if all.len() > FIRST_TASKS {
        choices.push(part(&all[..FIRST_TASKS], Some(words.only_first(FIRST_TASKS, all.len()))));
    }
    // Boxes with no arrow between them only repeat the list of tasks.
    choices.sort_by_key(|sketch| sketch.caption.is_some() && sketch.links.is_empty());
    choices.into_iter().map(|sketch| sketch.thinned(words)).collect()
}

/// Those of `tasks` that an arrow joins to another of them.
fn linked<'a>(graph: &Graph, tasks: &[&'a TaskView]) -> Vec<&'a TaskView> {
    let among = places(tasks);
    let ends = arrows(graph).map(|arrow| [arrow.from, arrow.to]);
    let ends: HashSet<_> =
        ends.filter(|ends| ends.iter().all(|end| among.contains_key(end))).flatten().collect();
    tasks.iter().copied().filter(|task| ends.contains(&task.id)).collect()
}

impl Sketch {
    /// A crowded sketch loses each dependency that a longer path implies. The node limit bounds
    /// the work.
    fn thinned(mut self, words: Words) -> Self {
        let count = self.links.len();
        if 2 * count <= 3 * self.nodes.len() || count <= FEW_LINKS {
            return self;
        }
        let mut leaving = vec![Vec::new(); self.nodes.len()];
        self.links.iter().for_each(|link| leaving[link.from].push(*link));
        // One at a time, since the links of a circle of groups may imply each other.
        for link in &self.links {
            if !link.is_critical && link.kind != ArrowKind::Subtask && is_implied(link, &leaving) {
                leaving[link.from].retain(|other| other.to != link.to);
            }
        }
        self.links = leaving.concat();
        if self.links.len() < count {
            let note = words.implied_left_out();
            self.caption = Some(match self.caption {
                Some(caption) => words.sentences(caption, note),
                None => note,
            });
        }
        self
    }
}

/// What is only inferred implies nothing that is stated.
fn is_implied(link: &SketchLink, leaving: &[Vec<SketchLink>]) -> bool {
    let (mut is_reached, mut waiting) = (vec![false; leaving.len()], vec![link.from]);
    while let Some(node) = waiting.pop().filter(|_| !is_reached[link.to]) {
        for step in &leaving[node] {
            let counts = [ArrowKind::Stated, link.kind].contains(&step.kind);
            if counts && (step.from, step.to) != (link.from, link.to) && !is_reached[step.to] {
                is_reached[step.to] = true;
                waiting.push(step.to);
            }
        }
    }
    is_reached[link.to]
}

/// The index of the node that stands for each task that is drawn.
type NodeIndexes = HashMap<TaskId, usize>;

fn places(tasks: &[&TaskView]) -> NodeIndexes {
    tasks.iter().enumerate().map(|(at, task)| (task.id, at)).collect()
}

/// Puts each subtask, however deep, in its parent's place.
fn with_subtasks(graph: &Graph, mut places: NodeIndexes) -> NodeIndexes {
    let mut subtasks: HashMap<_, Vec<_>> = HashMap::new();
    for task in &graph.tasks {
        subtasks.entry(task.parent).or_default().push(task.id);
    }
    let mut waiting: Vec<_> = places.keys().copied().collect();
    while let Some(parent) = waiting.pop() {
        for subtask in subtasks.remove(&Some(parent)).unwrap_or_default() {
            places.insert(subtask, places[&parent]);
            waiting.push(subtask);
        }
    }
    places
}

fn of_tasks(
    graph: &Graph,
    tasks: &[&TaskView],
    places: &NodeIndexes,
    caption: Option<String>,
) -> Sketch {
    let (groups, critical) = (group_places(graph), critical_nodes(graph, places));
    let node = |(at, task): (usize, &&TaskView)| SketchNode {
        tag: task.id.to_string(),
        name: task.name.clone(),
        status: task.status,
        is_ready: graph.ready.contains(&task.id),
        is_critical: critical.contains(&at),
        group: task.group.map(|group| groups[&group]),
    };
    let nodes = tasks.iter().enumerate().map(node).collect();
    Sketch { nodes, links: links(graph, places), caption }
}

fn of_groups(graph: &Graph, words: Words) -> Sketch {
    let groups = group_places(graph);
    let mut members = vec![Vec::new(); groups.len() + 1];
    let mut places = HashMap::new();
    for task in &graph.tasks {
        let at = task.group.map_or(groups.len(), |group| groups[&group]);
        members[at].push(task);
        places.insert(task.id, at);
    }
    let critical = critical_nodes(graph, &places);
    let node = |(name, tasks): (String, &Vec<&TaskView>)| {
        let count = |status| tasks.iter().filter(|task| task.status == status).count();
        let (done, total) = (count(Status::Completed), tasks.len() - count(Status::Cancelled));
        let status = match total {
            0 => Status::Cancelled,
            _ if done == total => Status::Completed,
            _ if count(Status::Deferred) == total => Status::Deferred,
            _ if count(Status::Pending) + count(Status::Deferred) == total => Status::Pending,
            _ => Status::InProgress,
        };
        let is_critical = critical.contains(&places[&tasks[0].id]);
        let tag = format!("{done}/{total}");
        SketchNode { tag, name, status, is_ready: false, is_critical, group: None }
    };
    let names = graph.groups.iter().map(|(_, name)| name.clone()).chain([words.no_group()]);
    let nodes = names.zip(&members).filter(|(_, tasks)| !tasks.is_empty()).map(node).collect();
    let caption = Some(words.only_groups(graph.tasks.len()));
    Sketch { nodes, links: links(graph, &places), caption }
}

/// One for each pair of nodes. It is inferred only if all that it stands for are.
fn links(graph: &Graph, places: &NodeIndexes) -> Vec<SketchLink> {
    let steps: HashSet<_> = graph.critical_path.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let mut links = BTreeMap::new();
    for arrow in arrows(graph) {
        if let (Some(&from), Some(&to)) = (places.get(&arrow.from), places.get(&arrow.to))
            && from != to
        {
            let new = SketchLink { from, to, kind: arrow.kind, is_critical: false };
            let link = links.entry((from, to)).or_insert(new);
            link.kind = link.kind.min(arrow.kind);
            link.is_critical |= steps.contains(&(arrow.from, arrow.to));
        }
    }
    links.into_values().collect()
}

pub(super) fn group_places(graph: &Graph) -> HashMap<GroupId, usize> {
    graph.groups.iter().enumerate().map(|(at, (id, _))| (*id, at)).collect()
}

fn critical_nodes(graph: &Graph, places: &NodeIndexes) -> HashSet<usize> {
    graph.critical_path.iter().filter_map(|task| places.get(task).copied()).collect()
}

pub(super) fn state(status: Status, is_ready: bool, words: Words) -> String {
    if is_ready { words.ready() } else { words.status(status) }
}
