//! The files and the dependencies that spec-kit's prose mentions.

use std::collections::{BTreeMap, HashSet};

use workflow_core::Result;
use workflow_core::model::FindingKind;
use workflow_core::transfer::{Plan, Reference};

use super::lines::after_bullet;
use super::pattern;
use crate::import::ranges::RangeBudget;

pub(super) const ID: &str = r"T-?[0-9]{2,9}(?:\.[0-9]+)?[a-z]?";
const THROUGH: &str = r"(?: ?(?:[-–—~…]|\.{2,3}) ?| to | through )";
/// Ids and ranges, with what joins them and remarks in brackets.
const LIST: &str = concat!(
    r"T-?[0-9]+(?:[0-9a-z]|\.[0-9]|-[0-9]|(?: ?\([^()]*\))?",
    r"(?:[ ,&+/、，–—~…-]|\.{2,3}|and|to|through)+T-?[0-9])*"
);
const REMARK: &str = r"(?: ?\([^()]*\))?";

const ENDINGS: [&str; 30] = [
    "c", "cpp", "cs", "css", "go", "h", "html", "java", "js", "json", "jsx", "kt", "lock", "md",
    "mod", "php", "py", "rb", "rs", "sh", "sql", "swift", "toml", "ts", "tsx", "txt", "vue", "xml",
    "yaml", "yml",
];
/// Tasks cite these, and do not change them.
const DESIGN_DOCUMENTS: [&str; 6] =
    ["spec.md", "plan.md", "research.md", "data-model.md", "quickstart.md", "tasks.md"];

/// The project's files that a task names. A bare name counts in backticks or after "in", since
/// `Node.js` is none.
pub(super) fn files(text: &str) -> Vec<String> {
    let (mut files, mut seen, mut before) = (Vec::new(), HashSet::new(), "");
    for word in text.split(|c: char| c.is_whitespace() || "，。：（）、".contains(c)) {
        let start = word.trim_start_matches(['(', '"', '\'']);
        let path = start.trim_start_matches('`').split(['`', ':']).next().unwrap_or_default();
        let path = path.trim_end_matches(['.', ',', ';', ')', '"', '\'']);
        let (stem, ending) = path.rsplit_once('.').unwrap_or_default();
        let is_file = match path.contains('/') {
            true => {
                ending.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric)
            }
            false => {
                ENDINGS.contains(&ending)
                    && !DESIGN_DOCUMENTS.contains(&path)
                    && (start.starts_with('`') || before == "in")
            }
        };
        let is_in_project = !path.starts_with('/')
            && path.chars().all(|c| c.is_alphanumeric() || "/._-@[]()+".contains(c));
        let is_cited = matches!(before.trim_start_matches('('), "per" | "see");
        if is_file && !stem.is_empty() && is_in_project && !is_cited && seen.insert(path) {
            files.push(path.to_owned());
        }
        before = word;
    }
    files
}

/// `T005a` comes after `T005`, and `T05` is `T005`.
pub(super) fn rank(id: &str) -> (u64, String) {
    let number = id.trim_start_matches(['T', 't', '-']);
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    (number[..number.len() - rest.len()].parse().unwrap_or(u64::MAX), rest.to_lowercase())
}

/// Joins the lines that break off in the middle of a statement or its list of ids.
pub(super) fn unwrapped<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (mut whole, mut is_open) = (Vec::<String>::new(), false);
    for line in lines.map(str::trim) {
        match whole.last_mut().filter(|_| is_open && after_bullet(line).is_none()) {
            Some(last) => last.extend([" ", line]),
            None => whole.push(line.to_owned()),
        }
        let last_word = line.rsplit([' ', '(', '[']).next().unwrap_or_default().to_lowercase();
        is_open = line.ends_with([',', ':', '、'])
            || matches!(&*last_word, "depends" | "on" | "and" | "after" | "requires" | "by");
    }
    whole
}

/// Adds the dependencies that sentences state.
pub(super) struct Statements<'a> {
    plan: &'a mut Plan,
    /// The first of a repeated id wins.
    by_rank: BTreeMap<(u64, String), usize>,
    budget: RangeBudget,
}

impl<'a> Statements<'a> {
    pub(super) fn of(plan: &'a mut Plan) -> Self {
        let ranked = plan.tasks.iter().enumerate().rev();
        let mut by_rank = BTreeMap::new();
        by_rank.extend(ranked.filter_map(|(at, task)| Some((rank(task.id.as_ref()?), at))));
        Self { budget: RangeBudget::for_tasks(plan.tasks.len()), plan, by_rank }
    }

    /// A sentence with no subject speaks of `owner`, the task that the line is part of.
    pub(super) fn read(&mut self, line: &str, owner: Option<usize>) {
        if !pattern!(r"(?i)t-?[0-9]{2}").is_match(line) {
            return;
        }
        let line =
            line.replace(['*', '`', '_'], "").split_whitespace().collect::<Vec<_>>().join(" ");
        let waits = pattern!(
            r"(?i)(?:(?<subject>",
            LIST,
            ")",
            REMARK,
            r":? (?:all |both |also )?(?:depends? on|requires?|needs?|after|(?:is |are )?blocked by)",
            r"|(?<denied>(?:not|n't|no longer|never|no) )?",
            r"(?:depend(?:s|ent|ency|encies)?(?: on)?|deps?|blocked by|waits? for|依赖于?)",
            r"|(?:^|[(\[;,—-] ?|\. )(?:after|requires|needs|prerequisites?))",
            r"[:：]? ?(?:tasks? )?\[?(?<awaited>",
            LIST,
            ")"
        );
        for found in waits.captures_iter(&line).filter(|found| found.name("denied").is_none()) {
            match found.name("subject") {
                Some(subject) => self.add(&self.expand(subject.as_str()), &found["awaited"]),
                None => self.add(owner.map(Reference::At).as_slice(), &found["awaited"]),
            }
        }
        // Also `Tests (T004-T007) before models (T008)`.
        let blocks =
            pattern!("(", LIST, r")\)?", REMARK, r" (?:blocks?|before) (?:[\w ]+\()??(", LIST, ")");
        for found in blocks.captures_iter(&line) {
            self.add(&self.expand(&found[2]), &found[1]);
        }
        // In a task's own text, an arrow is as likely to tell of a new number.
        let steps: Vec<_> = pattern!("→|->").split(&line).filter(|_| owner.is_none()).collect();
        for pair in steps.windows(2) {
            let earlier = pattern!("(", LIST, ")", REMARK, " ?$").captures(pair[0]);
            if let Some((earlier, later)) = earlier.zip(pattern!("^ ?", LIST).find(pair[1])) {
                self.add(&self.expand(later.as_str()), &earlier[1]);
            }
        }
    }

    /// A range stands for the tasks that lie in it.
    fn expand(&self, list: &str) -> Vec<Reference> {
        let part = pattern!(
            r"(?i)\([^()]*\)|(?<from>",
            ID,
            ")(?:",
            THROUGH,
            r"(?<to>(?:T-?)?[0-9]{2,9}[a-z]?))?"
        );
        let mut references = Vec::new();
        for found in part.captures_iter(list) {
            let Some(from) = found.name("from") else { continue };
            let to = found.name("to").unwrap_or(from);
            let (one, other) = (rank(from.as_str()), rank(to.as_str()));
            let within = self.by_rank.range(one.clone().min(other.clone())..=one.max(other));
            let count = references.len();
            // An id that is written out costs nothing, since it stands for no more than itself.
            let within =
                within.enumerate().take_while(|(nth, _)| *nth == 0 || self.budget.spend(1));
            references.extend(within.map(|(_, (_, at))| Reference::At(*at)));
            if references.len() == count {
                references.push(Reference::Id(found[0].to_owned()));
            }
        }
        references
    }

    fn add(&mut self, waiting: &[Reference], awaited: &str) {
        let others = self.expand(awaited);
        if !self.budget.spend(waiting.len().saturating_sub(1) * others.len()) {
            return;
        }
        for reference in waiting {
            match reference {
                Reference::At(at) => self.plan.tasks[*at].dependencies.extend_from_slice(&others),
                Reference::Id(id) => {
                    let problem = format!("it is to wait for {awaited}, but is no task here");
                    self.plan.note(FindingKind::Unreadable, id, &problem);
                }
            }
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        self.budget.check()
    }
}
