//! Cuts tasks that are too many for one group into parts, and names each by what it holds.

use std::collections::HashMap;

use super::lexicon::spelled_out;
use super::profile::Profile;
use super::stage::WorkStage::{self, *};
use crate::model::is_chinese;

pub(super) const SMALLEST: usize = 3;

pub(super) const LARGEST: usize = 5;

/// A cut through a layer is worse than one group more.
const COST_OF_SPLIT_LAYER: usize = 2;

type GroupPart<'a> = &'a [&'a Profile<'a>];

/// `tasks` are in the order of their stages, and at least [`SMALLEST`].
pub(super) fn cut<'a>(tasks: GroupPart<'a>) -> Vec<GroupPart<'a>> {
    // For each count of first tasks, the least cost of cutting them and where the last part starts.
    let mut best: Vec<Option<(usize, usize)>> = vec![None; tasks.len() + 1];
    best[0] = Some((0, 0));
    for end in SMALLEST..=tasks.len() {
        let starts = end.saturating_sub(LARGEST)..=end - SMALLEST;
        let with_cost = |start: usize| {
            let splits = start > 0 && layer(tasks[start - 1].stage) == layer(tasks[start].stage);
            Some((best[start]?.0 + 1 + COST_OF_SPLIT_LAYER * usize::from(splits), start))
        };
        best[end] = starts.filter_map(with_cost).min();
    }
    let (mut parts, mut end) = (Vec::new(), tasks.len());
    while let Some((_, start)) = best[end].filter(|_| end > 0) {
        parts.push(&tasks[start..end]);
        end = start;
    }
    parts.reverse();
    parts
}

/// By its layers, or by its tasks' own subjects where those do not tell it from another part.
pub(super) fn names(whole: &str, parts: &[GroupPart]) -> Vec<Option<String>> {
    let all = parts.concat();
    let in_chinese = is_in_chinese(&all);
    let (colon, comma) = if in_chinese { ("：", "、") } else { (": ", ", ") };
    let layers_of = |part: &GroupPart| {
        let layers = part.iter().map(|task| layer(task.stage));
        let mut words: Vec<_> = layers.map(|(en, zh)| if in_chinese { zh } else { en }).collect();
        words.dedup();
        words.join(comma)
    };
    let layers: Vec<String> = parts.iter().map(layers_of).collect();
    let (mut parts_with, mut tasks_about) = (HashMap::new(), HashMap::new());
    layers.iter().for_each(|held| *parts_with.entry(held).or_insert(0) += 1);
    for subject in all.iter().flat_map(|task| &task.subjects) {
        *tasks_about.entry(&subject.stem).or_insert(0) += 1;
    }
    let subjects_of = |part: &GroupPart| {
        let mut subjects: Vec<String> = Vec::new();
        for task in *part {
            let own =
                spelled_out(task.subjects.iter().filter(|s| tasks_about[&s.stem] < all.len()));
            if !own.is_empty() && !subjects.contains(&own) {
                subjects.push(own);
            }
        }
        subjects.join(comma)
    };
    let name = |(part, held): (&GroupPart, &String)| {
        let tells = parts_with[held] == 1 && !held.eq_ignore_ascii_case(whole);
        let held = if tells { held.clone() } else { subjects_of(part) };
        (!held.is_empty()).then(|| format!("{whole}{colon}{held}"))
    };
    parts.iter().zip(&layers).map(name).collect()
}

pub(super) fn is_in_chinese(tasks: &[&Profile]) -> bool {
    2 * tasks.iter().filter(|task| task.task.name.contains(is_chinese)).count() > tasks.len()
}

fn layer(stage: WorkStage) -> (&'static str, &'static str) {
    match stage {
        Research => ("research", "调研"),
        Setup => ("set-up", "搭建"),
        Table | Entity | Repository => ("data", "数据层"),
        Service => ("services", "服务层"),
        Backend => ("backend", "后端"),
        Endpoint => ("API", "接口"),
        Other => ("features", "功能"),
        Frontend => ("frontend", "前端"),
        Fix => ("fixes", "修复"),
        Refactor => ("improvements", "改进"),
        Test => ("tests", "测试"),
        Docs => ("docs", "文档"),
        Review => ("review", "评审"),
        Release => ("release", "发布"),
    }
}
