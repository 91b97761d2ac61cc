//! Whether two tasks' `files`, which are paths, folders or globs, could name one file.
//!
//! In doubt they overlap: that costs a claim only its first choice.

/// Past this many alternatives, the rest of a pattern's braces match anything.
const ALTERNATIVES: usize = 64;

/// One entry of `files`, as the segments of each of its `{a,b}` alternatives.
pub(super) struct Footprint<'a> {
    pub written: &'a str,
    alternatives: Vec<Vec<String>>,
}

impl<'a> Footprint<'a> {
    pub(super) fn of(written: &'a str) -> Self {
        // Case is ignored, as macOS and Windows ignore it.
        let alternatives = without_braces(written.to_lowercase());
        Self { written, alternatives: alternatives.iter().map(|path| segments(path)).collect() }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let meets = |one: &Vec<String>| other.alternatives.iter().any(|two| paths_meet(one, two));
        self.alternatives.iter().any(meets)
    }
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
        if open.len() + done.len() + inside.split(',').count() > ALTERNATIVES {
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
    if segments.last().is_none_or(|last| !last.trim_start_matches('.').contains('.')) {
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
    const WILD: [char; 2] = ['*', '?'];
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
            let (a, b) = (Footprint::of(one), Footprint::of(two));
            assert_eq!((a.overlaps(&b), b.overlaps(&a)), (expected, expected), "{one} and {two}");
        }
    }
}
