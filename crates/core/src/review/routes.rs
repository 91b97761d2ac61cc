//! Infers dependencies from a description that calls a route in another task's name.

use std::collections::HashMap;

use super::Reason;
use super::mentions::{may_build_on, sentences};
use super::profile::{Profile, Profiles};
use super::stage::Stage;
use super::suggestions::Candidate;

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/// Each method may have its own task. More on one path are not told apart.
const MOST_SERVING: usize = METHODS.len();

struct Route<'a> {
    method: Option<&'a str>,
    /// With `*` for each parameter, so that `:id` meets `{orderId}`.
    path: String,
}

fn routes(text: &str) -> impl Iterator<Item = Route<'_>> {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !"/._-:{}".contains(c));
    let mut before = "";
    runs.filter(|run| !run.is_empty()).filter_map(move |run| {
        let method = Some(std::mem::replace(&mut before, run)).filter(|w| METHODS.contains(w));
        let path = run.trim_end_matches(['.', ':', '/']).strip_prefix('/')?;
        let parts = path.split('/').map(|p| if p.starts_with([':', '{']) { "*" } else { p });
        Some(Route { method, path: parts.collect::<Vec<_>>().join("/") })
    })
}

/// "Add POST /orders" is an endpoint, though no word says so.
pub(super) fn is_served_by(name: &str) -> bool {
    routes(name).any(|route| route.method.is_some())
}

pub(super) fn by_route(profiles: &Profiles) -> Vec<Candidate> {
    let mut serving: HashMap<String, Vec<(Option<&str>, &Profile)>> = HashMap::new();
    for task in profiles.all.iter().filter(|task| task.stage == Stage::Endpoint) {
        for Route { method, path } in routes(&task.task.name) {
            serving.entry(path).or_default().push((method, task));
        }
    }
    serving.retain(|_, tasks| tasks.len() <= MOST_SERVING);
    if serving.is_empty() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    // Endpoints speak of each other's routes without needing them.
    for task in profiles.pending().filter(|task| task.stage != Stage::Endpoint) {
        for called in sentences(task).flat_map(|(text, _)| routes(text)) {
            for &(method, other) in serving.get(&called.path).into_iter().flatten() {
                let is_called = method.zip(called.method).is_none_or(|(one, two)| one == two);
                if is_called && may_build_on(task, other) {
                    candidates.push(Candidate::new(task, other, Reason::Named));
                }
            }
        }
    }
    candidates
}
