//! Puts the task that sets up a new project before all that is built in it.

use super::lexicon::{Cue, words};
use super::profile::Profile;
use super::results::Reason;
use super::stage::WorkStage;
use super::suggestions::Candidate;
use crate::model::WorkKind;

const STARTS: &str = "set setup initialize initialise init initialization scaffold scaffolding \
                      bootstrap establish 搭建 初始化";

const PROJECTS: &str = "project repository repo monorepo codebase 项目 工程";

const GROUNDS: &str = "app application workspace environment structure skeleton foundation \
                       infrastructure 环境 结构 架构 框架 骨架 脚手架 基础设施";

const FILLERS: &str = "up the a new initial base basic core git hub github development dev package \
                      directory folder configuration server backend 基础 开发";

/// What a project is made with, unlike a service that it uses. `FastAPI` is read as two words.
const STACKS: &str = "react native next js nextjs vite vue nuxt angular svelte kit astro tailwind expo \
                      electron tauri flutter swift ui ios android kotlin java net node bun express nest \
                      type script typescript python django flask fast api mcp cli web laravel rails \
                      spring boot go rust unity chrome extension docker";

/// What a name says is set up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SetUpScope {
    /// What all of the project stands on, which one that is already there may get too.
    Ground,
    Project,
}

pub(super) fn by_set_up(tasks: &[&Profile]) -> Vec<Candidate> {
    let scopes: Vec<_> = tasks.iter().map(|task| (scope_of(&task.task.name), *task)).collect();
    let Some(widest) = scopes.iter().filter_map(|(scope, _)| *scope).max() else {
        return Vec::new();
    };
    let set_ups: Vec<_> = scopes.iter().filter(|(scope, _)| *scope == Some(widest)).collect();
    let &[&(_, set_up)] = &set_ups[..] else { return Vec::new() };
    let others =
        tasks.iter().filter(|task| task.at != set_up.at && task.stage != WorkStage::Research);
    let was_there = others.clone().any(|task| {
        task.task.created_at < set_up.task.created_at
            || (widest == SetUpScope::Ground && changes_what_is_there(task))
    });
    let built = others.filter(|task| !was_there && !changes_what_is_there(task));
    built.map(|task| Candidate::new(task, set_up, Reason::SetUp)).collect()
}

fn changes_what_is_there(task: &Profile) -> bool {
    task.stage == WorkStage::Fix
        || task.phrase.first().is_some_and(|verb| verb.cue() == Some(Cue::Rework))
}

/// One part of its first phrase must name the project or its ground, its stack, and nothing else.
/// "Set up the Sentry project" and "Set up the staging environment" are chores.
fn scope_of(name: &str) -> Option<SetUpScope> {
    let phrase = name.split(['(', ':', '（', '：']).next().unwrap_or(name);
    let phrase = words(&phrase.replace([',', '&', '、', '，'], " and "));
    let phrase = phrase.iter().map(|word| word.written.as_str());
    let phrase = phrase.filter(|word| !word.starts_with(char::is_numeric));
    let phrase: Vec<_> = phrase.take_while(|word| !WorkKind::ends_phrase(word)).collect();
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let has_one_of = |part: &[&str], list| part.iter().any(|word| is_in(list, word));
    let is_listed =
        |word: &&str| [STARTS, PROJECTS, GROUNDS, FILLERS, STACKS].iter().any(|l| is_in(l, word));
    let parts = phrase.split(|word| WorkKind::joins(word));
    let scopes = parts.filter(|part| part.iter().all(is_listed)).map(|part| {
        let project = has_one_of(part, PROJECTS).then_some(SetUpScope::Project);
        project.or(has_one_of(part, GROUNDS).then_some(SetUpScope::Ground))
    });
    scopes.flatten().max().filter(|_| has_one_of(&phrase, STARTS))
}
