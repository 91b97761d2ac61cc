//! Whether two tasks' `files`, which are paths, folders or globs, could name one file.
//!
//! In doubt they overlap: that costs a claim only its first choice.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::{Bound, RangeInclusive};

use super::globs::is_glob;
use crate::model::limits;

/// Past its share of these, a pattern's braces match anything.
const ALTERNATIVES_IN_ALL: usize = 4_096;
const SHARE: RangeInclusive<usize> = 4..=64;

const WILD: [char; 2] = ['*', '?'];

/// Names with no extension that are never a folder's.
const FILES: &str = "makefile dockerfile containerfile gemfile rakefile procfile jenkinsfile \
                     justfile vagrantfile license readme codeowners .env .gitignore \
                     .gitattributes .dockerignore .editorconfig";

/// How many more pairs of paths may be compared. Patterns that start alike cannot be looked up.
pub(crate) struct Comparisons(Cell<usize>);

impl Comparisons {
    pub(crate) fn at_most(count: usize) -> Self {
        Self(Cell::new(count))
    }

    pub(crate) fn spend(&self, count: usize) -> bool {
        self.0.update(|left| left.saturating_sub(count));
        !self.are_spent()
    }

    /// Then an overlap may have been missed.
    pub(crate) fn are_spent(&self) -> bool {
        self.0.get() == 0
    }
}

/// By their segments before any wildcard. Two can meet only if one's start begins the other's.
type ByStart<T> = BTreeMap<String, Vec<(Vec<Segment>, T)>>;

/// Entries of `files`, each with whatever it belongs to.
pub(crate) struct Footprint<T> {
    files: ByStart<T>,
    patterns: ByStart<T>,
    most_alternatives: usize,
}

impl<T: Copy> Footprint<T> {
    pub(crate) fn of<'a>(entries: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let entries = Vec::from_iter(entries);
        let most = alternatives_for_each(entries.iter().map(|(written, _)| *written));
        let (mut files, mut patterns) = (ByStart::new(), ByStart::new());
        for (written, owner) in entries {
            for path in alternatives(written, most) {
                let kind = if is_one_file(&path) { &mut files } else { &mut patterns };
                kind.entry(start_of(&path)).or_default().push((path, owner));
            }
        }
        Self { files, patterns, most_alternatives: most }
    }

    /// The owner of an entry that overlaps one of `other`'s.
    pub(crate) fn overlap_with<U>(&self, other: &Footprint<U>, budget: &Comparisons) -> Option<T> {
        let theirs = other.files.iter().chain(&other.patterns);
        let theirs = theirs.flat_map(|(start, all)| all.iter().map(move |(path, _)| (start, path)));
        theirs.take_while(|_| budget.spend(1)).find_map(|(start, path)| {
            let first_among = |own| meeting(own, start, path, budget).next();
            first_among(&self.files).or_else(|| first_among(&self.patterns))
        })
    }

    /// Whether an entry overlaps `written`.
    pub(crate) fn overlaps(&self, written: &str) -> bool {
        let other = Footprint::of([(written, ())]);
        self.overlap_with(&other, &Comparisons::at_most(usize::MAX)).is_some()
    }

    /// Whether an entry covers `path`, which is known to be a file.
    pub(crate) fn covers_file(&self, path: &str) -> bool {
        let path: Vec<_> = path.to_lowercase().split('/').map(Segment::of).collect();
        self.files.contains_key(&start_of(&path))
            || self.patterns.values().flatten().any(|(other, _)| paths_meet(&path, other))
    }

    /// The owners of the patterns that overlap `written`, and of the file that it names. Asked of
    /// every entry, that finds each overlapping pair from one side at least.
    pub(crate) fn all_overlaps_with(&self, written: &str, budget: &Comparisons) -> Vec<T> {
        let mut owners = Vec::new();
        for path in alternatives(written, self.most_alternatives) {
            let start = start_of(&path);
            let same = self.files.get(&start).filter(|_| is_one_file(&path));
            owners.extend(same.map(|all| all[0].1));
            owners.extend(meeting(&self.patterns, &start, &path, budget));
        }
        owners
    }
}

fn meeting<'a, T: Copy>(
    all: &'a ByStart<T>,
    start: &'a str,
    path: &'a [Segment],
    budget: &'a Comparisons,
) -> impl Iterator<Item = T> {
    let ends = std::iter::once(0).chain(start.match_indices('/').map(|(at, _)| at + 1));
    let shorter = ends.filter(|end| *end < start.len()).filter_map(|end| all.get(&start[..end]));
    let rest = all.range::<str, _>((Bound::Included(start), Bound::Unbounded));
    let longer = rest.take_while(move |(other, _)| other.starts_with(start)).map(|(_, it)| it);
    let near = shorter.chain(longer).flatten().take_while(|_| budget.spend(1));
    near.filter(|(other, _)| paths_meet(path, other)).map(|(_, owner)| *owner)
}

fn start_of(path: &[Segment]) -> String {
    path.iter().map_while(Segment::plain).flat_map(|it| [it, "/"]).collect()
}

/// The last name of an entry that is one file, in lower case.
pub(crate) fn file_name_of(written: &str) -> Option<String> {
    let name = Some(written).filter(|it| !is_glob(it))?.rsplit('/').next()?;
    Some(name.to_lowercase()).filter(|name| is_file(name))
}

pub(crate) fn alternatives_for_each<'a>(entries: impl Iterator<Item = &'a str>) -> usize {
    let braced = entries.filter(|written| written.contains('{')).count();
    (ALTERNATIVES_IN_ALL / braced.max(1)).clamp(*SHARE.start(), *SHARE.end())
}

/// The segments of each `{a,b}` alternative. Case is ignored, as macOS and Windows ignore it.
fn alternatives(written: &str, most: usize) -> impl Iterator<Item = Vec<Segment>> {
    let paths = without_braces(written.to_lowercase(), most)
        .unwrap_or_else(|| vec![widened(&written.to_lowercase())]);
    paths.into_iter().map(|path| segments(&path))
}

fn is_one_file(path: &[Segment]) -> bool {
    path.iter().all(|segment| segment.plain().is_some())
}

/// `None` past the `most` alternatives.
pub(super) fn without_braces(whole: String, most: usize) -> Option<Vec<String>> {
    let (mut open, mut done, mut count) = (vec![whole.clone()], Vec::new(), 1);
    while let Some(pattern) = open.pop() {
        let innermost = pattern.find('}').and_then(|end| Some((pattern[..end].rfind('{')?, end)));
        let Some((start, end)) = innermost else {
            done.push(pattern);
            continue;
        };
        let (before, inside, after) =
            (&pattern[..start], &pattern[start + 1..end], &pattern[end + 1..]);
        count += inside.matches(',').count();
        if count > most || pattern.len() > limits::PATH_BYTES {
            return None;
        }
        open.extend(inside.split(',').map(|choice| format!("{before}{choice}{after}")));
    }
    Some(done)
}

/// With a wildcard in place of its braces.
fn widened(pattern: &str) -> String {
    let (mut wide, mut depth) = (String::new(), 0_usize);
    for character in pattern.chars() {
        match character {
            '{' => depth += 1,
            '}' if depth > 0 => {
                depth -= 1;
                wide.extend((!wide.ends_with('*')).then_some('*'));
            }
            // It may stand for any number of folders.
            '/' | '*' if depth > 0 => {
                return format!("{}**", &wide[..wide.rfind('/').map_or(0, |at| at + 1)]);
            }
            _ if depth > 0 => {}
            _ => wide.push(character),
        }
    }
    wide
}

fn is_file(name: &str) -> bool {
    name.trim_start_matches('.').contains('.') || FILES.split(' ').any(|file| file == name)
}

/// A last segment with no extension may be a folder, and stands for all inside it too.
fn segments(path: &str) -> Vec<Segment> {
    let mut names: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    // People write `*.py` for such files in any folder.
    if matches!(names[..], [only] if only.starts_with('*')) {
        names.insert(0, "**");
    }
    if !names.last().is_some_and(|name| is_file(name)) {
        names.push("**");
    }
    names.into_iter().map(Segment::of).collect()
}

fn paths_meet(one: &[Segment], two: &[Segment]) -> bool {
    let is_deep = |segment: &Segment| matches!(segment, Segment::Deep);
    let fixed = |(a, b): &(&Segment, &Segment)| !is_deep(a) && !is_deep(b);
    let heads = one.iter().zip(two).take_while(fixed).all(|(a, b)| a.meets(b));
    let tails =
        || one.iter().rev().zip(two.iter().rev()).take_while(fixed).all(|(a, b)| a.meets(b));
    let can_stretch = |short: &[Segment], long: &[Segment]| {
        short.iter().any(is_deep) || short.len() >= long.iter().filter(|s| !is_deep(s)).count()
    };
    heads && tails() && can_stretch(one, two) && can_stretch(two, one)
}

/// Square brackets are plain text, since web frameworks put them in file names.
enum Segment {
    Plain(String),
    /// What comes before its first wildcard, and after its last.
    Wild(String, String),
    /// Any number of folders.
    Deep,
}

impl Segment {
    fn of(name: &str) -> Self {
        match name.find(WILD).zip(name.rfind(WILD)) {
            _ if name == "**" => Self::Deep,
            Some((first, last)) => Self::Wild(name[..first].into(), name[last + 1..].into()),
            None => Self::Plain(name.into()),
        }
    }

    fn plain(&self) -> Option<&str> {
        if let Self::Plain(name) = self { Some(name) } else { None }
    }

    fn meets(&self, other: &Self) -> bool {
        use Segment::*;
        // Nearly all differ within a byte or two, which is not worth a call of `memcmp`.
        let start_alike = |a: &str, b: &str| a.bytes().zip(b.bytes()).all(|(a, b)| a == b);
        let end_alike =
            |a: &str, b: &str| a.bytes().rev().zip(b.bytes().rev()).all(|(a, b)| a == b);
        match (self, other) {
            (Plain(one), Plain(two)) => one.len() == two.len() && end_alike(one, two),
            (Wild(head, tail), Plain(name)) | (Plain(name), Wild(head, tail)) => {
                name.len() >= head.len().max(tail.len())
                    && end_alike(name, tail)
                    && start_alike(name, head)
            }
            (Wild(head, tail), Wild(other_head, other_tail)) => {
                end_alike(tail, other_tail) && start_alike(head, other_head)
            }
            (Deep, _) | (_, Deep) => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Footprint;

    #[test]
    fn paths_folders_and_globs_overlap_when_they_could_name_one_file() {
        let explosive = format!("src/{}", "{a,b}".repeat(40));
        let cases = [
            ("src/a.ts", "src/a.ts", true),
            ("src/A.ts", "src/a.ts", true),
            ("src/a.ts", "src/b.ts", false),
            ("src/a.ts", "lib/src/a.ts", false),
            ("src/api", "src/api/users/list.ts", true),
            ("src/api", "src/api-old/list.ts", false),
            (".github", ".github/ci.yml", true),
            (".", "README.md", true),
            ("Makefile", "Makefile", true),
            ("*.py", "api/Dockerfile", false),
            ("*.py", "api/profile", true),
            ("src/*.ts", "src/a.ts", true),
            ("src/*.ts", "src/a.css", false),
            ("src/*.ts", "src/api/a.ts", false),
            ("src/**", "src/api/a.ts", true),
            ("*.py", "src/a.py", true),
            ("*.py", "src/a.rs", false),
            ("src/**/*.ts", "src/a.ts", true),
            ("**/*.ts", "src/api/a.css", false),
            ("src/**/*.ts", "src/api/*", true),
            ("src/**/*.ts", "docs/**", false),
            ("src/user*", "src/*_test.go", true),
            ("src/user*.go", "src/order*.go", false),
            ("src/*.{ts,tsx}", "src/a.tsx", true),
            ("src/*.{ts,tsx}", "src/a.css", false),
            ("{api,{web,cli}}/main.rs", "cli/main.rs", true),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            ("app/[id]/page.tsx", "app/i/page.tsx", false),
            ("源码/*.rs", "源码/用户.rs", true),
            (&explosive, &format!("src/{}/x.ts", "ab".repeat(20)), true),
            (&explosive, "docs/x.md", false),
            (&format!("{explosive}/one/*.ts"), "src/*/one/x.ts", true),
            (&format!("{explosive}/one/*.ts"), "src/*/two/x.ts", false),
            (&format!("{explosive}{{,/c}}/one/*.ts"), "src/*/c/one/x.ts", true),
        ];
        for (one, two, expected) in cases {
            let overlaps = |a, b| Footprint::of([(a, ())]).overlaps(b);
            assert_eq!(
                (overlaps(one, two), overlaps(two, one)),
                (expected, expected),
                "{one} and {two}"
            );
        }
    }
}
