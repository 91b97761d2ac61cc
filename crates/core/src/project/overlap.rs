//! Whether two tasks' `files`, which are paths, folders or globs, could name one file.
//!
//! In doubt they overlap: that costs a claim only its first choice.

use std::collections::{HashMap, HashSet};

use crate::model::limits;

/// Past this many alternatives, the rest of a pattern's braces match anything.
const ALTERNATIVES: usize = 64;

const WILD: [char; 2] = ['*', '?'];

/// Names with no extension that are never a folder's.
const FILES: &str = "makefile dockerfile containerfile gemfile rakefile procfile jenkinsfile \
                     justfile vagrantfile license readme codeowners .env .gitignore \
                     .gitattributes .dockerignore .editorconfig";

/// Entries of `files`, each with whatever it belongs to. Most name one file, and are looked up.
pub(crate) struct Footprint<T> {
    files: HashMap<Vec<String>, T>,
    patterns: Vec<(Vec<String>, T)>,
}

impl<T: Copy> Footprint<T> {
    pub(crate) fn of<'a>(entries: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let mut footprint = Self { files: HashMap::new(), patterns: Vec::new() };
        for (written, owner) in entries {
            for path in alternatives(written) {
                if is_one_file(&path) {
                    footprint.files.entry(path).or_insert(owner);
                } else {
                    footprint.patterns.push((path, owner));
                }
            }
        }
        footprint
    }

    /// The owner of an entry that overlaps `written`.
    pub(crate) fn overlap_with(&self, written: &str) -> Option<T> {
        alternatives(written).find_map(|path| {
            let among_files = match is_one_file(&path) {
                true => self.files.get(&path),
                false => self
                    .files
                    .iter()
                    .find(|(file, _)| paths_meet(&path, file))
                    .map(|(_, owner)| owner),
            };
            let among_patterns =
                || self.patterns.iter().find(|(other, _)| paths_meet(&path, other));
            among_files.copied().or_else(|| Some(among_patterns()?.1))
        })
    }

    /// Whether an entry covers `path`, which is known to be a file.
    pub(crate) fn covers_file(&self, path: &str) -> bool {
        let path: Vec<String> = path.to_lowercase().split('/').map(str::to_owned).collect();
        self.files.contains_key(&path)
            || self.patterns.iter().any(|(other, _)| paths_meet(&path, other))
    }

    /// The owners of the patterns that overlap `written`, and of the file that it names. Asked of
    /// every entry, that finds each overlapping pair from one side at least.
    pub(crate) fn all_overlaps_with(&self, written: &str) -> Vec<T> {
        let mut owners = Vec::new();
        for path in alternatives(written) {
            owners.extend(self.files.get(&path));
            let meeting = self.patterns.iter().filter(|(other, _)| paths_meet(&path, other));
            owners.extend(meeting.map(|(_, owner)| owner));
        }
        owners
    }

    /// The last names of its entries, if each is one file.
    pub(crate) fn file_names(&self) -> Option<HashSet<String>> {
        let names = self.files.keys().filter_map(|path| path.last().cloned());
        self.patterns.is_empty().then(|| names.collect())
    }

    pub(crate) fn pattern_count(&self) -> usize {
        self.patterns.len()
    }
}

/// The segments of each `{a,b}` alternative. Case is ignored, as macOS and Windows ignore it.
fn alternatives(written: &str) -> impl Iterator<Item = Vec<String>> {
    without_braces(written.to_lowercase()).into_iter().map(|path| segments(&path))
}

fn is_one_file(path: &[String]) -> bool {
    !path.iter().any(|segment| segment.contains(WILD))
}

fn without_braces(pattern: String) -> Vec<String> {
    let (mut open, mut done) = (vec![pattern], Vec::new());
    while let Some(pattern) = open.pop() {
        let innermost = pattern.find('}').and_then(|end| Some((pattern[..end].rfind('{')?, end)));
        let Some((start, end)) = innermost else {
            done.push(pattern);
            continue;
        };
        let (before, inside, after) =
            (&pattern[..start], &pattern[start + 1..end], &pattern[end + 1..]);
        let alternatives = open.len() + done.len() + inside.split(',').count();
        if alternatives > ALTERNATIVES || pattern.len() > limits::PATH_BYTES {
            let folder = before[..before.find('{').unwrap_or(start)].rsplit_once('/');
            done.push(folder.map_or("**".to_owned(), |(folder, _)| format!("{folder}/**")));
        } else {
            open.extend(inside.split(',').map(|choice| format!("{before}{choice}{after}")));
        }
    }
    done
}

/// A last segment with no extension may be a folder, and stands for all inside it too.
fn segments(path: &str) -> Vec<String> {
    let mut segments: Vec<String> =
        path.split('/').filter(|part| !matches!(*part, "" | ".")).map(str::to_owned).collect();
    // People write `*.py` for such files in any folder.
    if matches!(&segments[..], [only] if only.starts_with('*')) {
        segments.insert(0, "**".to_owned());
    }
    let is_file = |name: &String| {
        name.trim_start_matches('.').contains('.') || FILES.split(' ').any(|file| file == name)
    };
    if !segments.last().is_some_and(is_file) {
        segments.push("**".to_owned());
    }
    segments
}

fn paths_meet(one: &[String], two: &[String]) -> bool {
    let is_deep = |segment: &String| segment == "**";
    let fixed = |(a, b): &(&String, &String)| !is_deep(a) && !is_deep(b);
    let heads = one.iter().zip(two).take_while(fixed).all(|(a, b)| names_meet(a, b));
    let tails =
        || one.iter().rev().zip(two.iter().rev()).take_while(fixed).all(|(a, b)| names_meet(a, b));
    let can_stretch = |short: &[String], long: &[String]| {
        short.iter().any(is_deep) || short.len() >= long.iter().filter(|s| !is_deep(s)).count()
    };
    heads && can_stretch(one, two) && can_stretch(two, one) && tails()
}

/// Square brackets are plain text, since web frameworks put them in file names.
fn names_meet(one: &str, two: &str) -> bool {
    fn ends(name: &str) -> Option<(&str, &str)> {
        Some((&name[..name.find(WILD)?], &name[name.rfind(WILD)? + 1..]))
    }
    match (ends(one), ends(two)) {
        (None, None) => one == two,
        (Some((head, tail)), None) => two.starts_with(head) && two.ends_with(tail),
        (None, Some(_)) => names_meet(two, one),
        (Some((head, tail)), Some((other_head, other_tail))) => {
            (head.starts_with(other_head) || other_head.starts_with(head))
                && (tail.ends_with(other_tail) || other_tail.ends_with(tail))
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
            (&explosive, "src/x.ts", true),
            (&explosive, "docs/x.md", false),
        ];
        for (one, two, expected) in cases {
            let overlaps = |a, b| Footprint::of([(a, ())]).overlap_with(b).is_some();
            assert_eq!(
                (overlaps(one, two), overlaps(two, one)),
                (expected, expected),
                "{one} and {two}"
            );
        }
    }
}
