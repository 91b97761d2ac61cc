//! Proposes groups of 3 to 5 ungrouped tasks: by subject, then by kind, then by dependencies.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::RuleOutput;
use super::lexicon::{NameWord, spelled_out};
use super::parts::{self, LARGEST, SMALLEST, is_in_chinese};
use super::profile::{Profile, Profiles};
use super::reachability::ranks;
use super::results::{GroupBasis, SuggestedGroup};
use crate::model::{Event, GroupId, WorkKind};

const NAME_CHARACTERS: usize = 60;

struct Grouper<'a> {
    /// Unfinished top-level tasks with no group yet, by node. Subtasks go with their parents.
    free: BTreeMap<usize, &'a Profile<'a>>,
    ranks: Vec<usize>,
    taken_names: HashSet<String>,
    groups: Vec<SuggestedGroup>,
}

pub(super) fn find(profiles: &Profiles) -> RuleOutput<SuggestedGroup> {
    let plan = profiles.plan;
    let free = profiles.unfinished().filter(|t| t.node.group.is_none() && t.node.parent.is_none());
    let mut grouper = Grouper {
        free: free.map(|task| (task.at, task)).collect(),
        ranks: ranks(plan),
        taken_names: plan.groups.iter().map(|group| group.name.to_lowercase()).collect(),
        groups: Vec::new(),
    };
    // A plan that fits one group needs none.
    if plan.nodes.iter().filter(|node| node.parent.is_none()).count() > LARGEST {
        grouper.by_subject();
        grouper.by_kind();
        grouper.by_dependencies();
    }
    grouper.groups.sort_by_key(|group| group.tasks[0]);
    RuleOutput::first_of(grouper.groups, false)
}

impl<'a> Grouper<'a> {
    /// Subjects that make one full group come first, and the plan's commonest last.
    fn by_subject(&mut self) {
        let mut sharing: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for task in self.free.values() {
            for subject in task.subjects.iter().filter(|subject| can_name_a_group(subject)) {
                sharing.entry(&subject.stem).or_default().push(task.at);
            }
        }
        let mut sets: Vec<_> = sharing.into_values().collect();
        sets.sort_by_key(|tasks| (tasks.len().max(LARGEST), Reverse(tasks.len())));
        for tasks in sets {
            let members: Vec<_> = tasks.iter().filter_map(|at| self.free.get(at)).collect();
            let Some(first) = members.first() else { continue };
            let is_shared = |subject: &&NameWord| {
                can_name_a_group(subject) && members.iter().all(|task| task.is_about(subject))
            };
            let name = capitalised(&spelled_out(first.subjects.iter().filter(is_shared)));
            self.propose(&name, tasks, GroupBasis::Subject);
        }
    }

    fn by_kind(&mut self) {
        let mut of_kind: BTreeMap<WorkKind, Vec<usize>> = BTreeMap::new();
        self.free.values().for_each(|task| of_kind.entry(task.kind).or_default().push(task.at));
        for (kind, tasks) in of_kind {
            let Some((english, chinese)) = names_of(kind) else { continue };
            let members: Vec<_> = tasks.iter().map(|at| self.free[at]).collect();
            let name = if is_in_chinese(&members) { chinese } else { english };
            self.propose(name, tasks, GroupBasis::Kind);
        }
    }

    /// A task with what leads up to it, under its own name.
    fn by_dependencies(&mut self) {
        let mut ends: Vec<&Profile> = self.free.values().copied().collect();
        ends.sort_by_key(|task| Reverse(self.ranks[Event::Finish(task.at).slot()]));
        for end in ends {
            let (mut tasks, mut next) = (vec![end.at], 0);
            while let Some(task) = tasks.get(next).and_then(|at| self.free.get(at)) {
                for awaited in &task.node.dependencies {
                    if tasks.len() < LARGEST
                        && self.free.contains_key(awaited)
                        && !tasks.contains(awaited)
                    {
                        tasks.push(*awaited);
                    }
                }
                next += 1;
            }
            self.propose(&end.task.name, tasks, GroupBasis::Dependencies);
        }
    }

    /// Too many for one group are cut by layer, and each part is named by what it holds.
    fn propose(&mut self, name: &str, tasks: Vec<usize>, basis: GroupBasis) {
        let mut members: Vec<_> =
            tasks.iter().filter_map(|at| self.free.get(at).copied()).collect();
        let name = shortened(name);
        if members.len() < SMALLEST || GroupId::parse_plain(&name).is_some() {
            return;
        }
        members.sort_by_key(|task| (task.stage, self.ranks[Event::Finish(task.at).slot()]));
        let parts = parts::cut(&members);
        let mut numbered = (2..).map(|number| format!("{name} {number}"));
        for (part, own_name) in parts.iter().zip(parts::names(&name, &parts)) {
            let plain = (parts.len() == 1).then(|| name.clone());
            let telling = plain.into_iter().chain(own_name.as_deref().map(shortened));
            let mut names = telling.chain([name.clone()]).chain(&mut numbered);
            let name = names.find(|name| self.taken_names.insert(name.to_lowercase()));
            let part = part.iter().filter_map(|task| self.free.remove(&task.at));
            let mut ids: Vec<_> = part.map(|member| member.task.id).collect();
            ids.sort();
            self.groups.extend(name.map(|name| SuggestedGroup { name, tasks: ids, basis }));
        }
    }
}

fn shortened(name: &str) -> String {
    name.chars().take(NAME_CHARACTERS).collect::<String>().trim().to_owned()
}

fn can_name_a_group(subject: &NameWord) -> bool {
    subject.stem.chars().count() > 1 && !subject.stem.contains(char::is_numeric)
}

fn capitalised(word: &str) -> String {
    let mut characters = word.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn names_of(kind: WorkKind) -> Option<(&'static str, &'static str)> {
    Some(match kind {
        WorkKind::Research => ("Research", "调研"),
        WorkKind::Setup => ("Set-up", "搭建"),
        WorkKind::Database => ("Database", "数据库"),
        WorkKind::Backend => ("Backend", "后端"),
        WorkKind::Frontend => ("Frontend", "前端"),
        WorkKind::Test => ("Tests", "测试"),
        WorkKind::Docs => ("Docs", "文档"),
        WorkKind::Release => ("Release", "发布"),
        WorkKind::Fix => ("Fixes", "修复"),
        WorkKind::Refactor => ("Improvements", "改进"),
        WorkKind::Other => return None,
    })
}
