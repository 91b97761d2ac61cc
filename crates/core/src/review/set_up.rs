//! Puts the task that sets up a new project before all that is built in it.

use super::Reason;
use super::profile::Profile;
use super::stage::Stage;
use super::suggestions::Candidate;
use super::vocabulary::{Cue, words};
use crate::schedule::WorkKind;

const STARTS: &str = "set setup initialize initialise init initialization scaffold scaffolding \
                      bootstrap 搭建 初始化";
/// The project, or the ground that all of it stands on.
const PROJECTS: &str = "project repository repo monorepo codebase app application workspace \
                        environment structure skeleton foundation infrastructure \
                        项目 工程 环境 结构 架构 框架 骨架 脚手架 基础设施";
const ASIDES: &str = "up the a new initial base basic core git development dev 基础 开发";
/// What a project is made with, unlike a service that it uses. `FastAPI` is read as two words.
const STACKS: &str = "react native next js vite vue nuxt angular svelte tailwind expo electron tauri \
                      flutter swift ui node express nest type script python django flask fast api \
                      laravel rails spring boot go rust unity chrome extension";

pub(super) fn by_set_up(tasks: &[&Profile]) -> Vec<Candidate> {
    let set_ups: Vec<_> = tasks.iter().filter(|task| sets_up_project(&task.task.name)).collect();
    let is_new = !tasks.iter().any(|task| changes_what_is_there(task));
    let (&[set_up], true) = (&set_ups[..], is_new) else { return Vec::new() };
    let built = tasks.iter().filter(|task| task.at != set_up.at && task.stage != Stage::Research);
    built.map(|task| Candidate::new(task, set_up, Reason::SetUp)).collect()
}

/// A project that has something to fix or rework is already there.
fn changes_what_is_there(task: &Profile) -> bool {
    task.stage == Stage::Fix
        || task.phrase.first().is_some_and(|verb| verb.cue() == Some(Cue::Rework))
}

/// Its first part names the project or its ground, its stack, and nothing else.
/// "Set up the Sentry project" and "Set up the staging environment" are chores.
fn sets_up_project(name: &str) -> bool {
    let part =
        words(name.split([',', '&', '(', ':', '、', '，', '（', '：']).next().unwrap_or(name));
    let part = part.iter().map(|word| word.written.as_str());
    let part = part.filter(|word| !word.starts_with(char::is_numeric));
    let ends_part = |word: &str| WorkKind::joins(word) || ["with", "using"].contains(&word);
    let part: Vec<_> = part.take_while(|word| !ends_part(word)).collect();
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let has_one_of = |list| part.iter().any(|word| is_in(list, word));
    has_one_of(STARTS)
        && has_one_of(PROJECTS)
        && part
            .iter()
            .all(|word| [STARTS, PROJECTS, ASIDES, STACKS].iter().any(|list| is_in(list, word)))
}
