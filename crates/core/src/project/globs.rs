//! Which of some folders and globs hold a file.

use fast_glob::glob_match;

use super::overlap::without_braces;
use crate::model::limits;

pub(crate) const WILD: [char; 3] = ['*', '?', '{'];

pub(crate) fn is_glob(path: &str) -> bool {
    path.contains(WILD)
}

/// Nothing is compiled, which would cost more than most matching does.
#[derive(Default)]
pub(crate) struct Globs {
    /// For each alternative, its owner, a glob for any file of its folders, and one for the name.
    globs: Vec<(usize, String, String)>,
    /// Files come folder by folder, so those that hold in the last one are kept.
    folder: Option<(String, Vec<usize>)>,
}

impl Globs {
    /// The path of one file is no pattern, and nor is a glob with too many alternatives.
    pub(crate) fn add(&mut self, owner: usize, pattern: &str, most_alternatives: usize) {
        let pattern = match is_glob(pattern) {
            _ if pattern.len() > limits::PATH_BYTES => return,
            true => pattern.to_owned(),
            false if pattern.rsplit('/').next().is_some_and(|name| name.contains('.')) => return,
            false => format!("{pattern}/**"),
        };
        for glob in without_braces(pattern, most_alternatives).unwrap_or_default() {
            // Square brackets are plain text, since web frameworks put them in file names.
            let glob = glob.replace('[', r"\[").replace('{', r"\{").replace('!', r"\!");
            let (folders, name) = match glob.rsplit_once('/') {
                Some((folders, name)) if name.starts_with("**") => {
                    (format!("{folders}/**/*"), name)
                }
                Some((folders, name)) => (format!("{folders}/*"), name),
                // People write `*.py` for such files in any folder.
                None => (if glob.starts_with('*') { "**/*" } else { "*" }.to_owned(), &*glob),
            };
            self.globs.push((owner, folders, name.to_owned()));
        }
        self.folder = None;
    }

    pub(crate) fn remove(&mut self, owner: usize) {
        self.globs.retain(|(other, ..)| *other != owner);
        self.folder = None;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    /// Each once.
    pub(crate) fn owners_of(&mut self, path: &str) -> Vec<usize> {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        self.folder.take_if(|(last, _)| last != folder);
        let (_, holding) = self.folder.get_or_insert_with(|| {
            let holds = |at: &usize| glob_match(&self.globs[*at].1, path);
            (folder.to_owned(), (0..self.globs.len()).filter(holds).collect())
        });
        let matching =
            holding.iter().map(|at| &self.globs[*at]).filter(|it| glob_match(&it.2, name));
        let mut owners: Vec<usize> = matching.map(|(owner, ..)| *owner).collect();
        owners.dedup();
        owners
    }
}

#[cfg(test)]
mod tests {
    use super::Globs;

    #[test]
    fn a_glob_or_a_folder_holds_the_files_that_people_mean_by_it() {
        let cases = [
            ("src", "src/api/a.ts", true),
            ("src", "src-old/a.ts", false),
            ("src/a.ts", "src/a.ts", false),
            ("src/*.ts", "src/a.ts", true),
            ("src/*.ts", "src/api/a.ts", false),
            ("src/**.ts", "src/api/a.ts", true),
            ("src/**/*.ts", "src/a.ts", true),
            ("src/**", "src/a/b/c.rs", true),
            ("*.py", "a.py", true),
            ("*.py", "api/a.py", true),
            ("a*.py", "api/a.py", false),
            ("**/test/**/*.ts", "a/test/b/c.ts", true),
            ("**/test/**/*.ts", "a/tests/b/c.ts", false),
            ("{api,web/src}/*.{ts,tsx}", "web/src/a.tsx", true),
            ("app/[id]/*.tsx", "app/[id]/page.tsx", true),
            ("app/[id]/*.tsx", "app/i/page.tsx", false),
            ("!*.md", "a.ts", false),
            ("源码/*.rs", "源码/用户.rs", true),
            (&"{a,b}".repeat(40), &"ab".repeat(20), false),
        ];
        for (pattern, path, holds) in cases {
            let mut globs = Globs::default();
            globs.add(7, pattern, 64);
            assert_eq!(
                globs.owners_of(path),
                Vec::from_iter(holds.then_some(7)),
                "{pattern}: {path}"
            );
        }
    }
}
