//! What a standard applies to, and which of that reaches no task, as a language's name does not.

use crate::db::Rows;
use crate::model::{Result, Standard, WorkKind, Workflow};
use crate::project::ProjectFiles;

impl Standard {
    /// One for each task type, folder or glob, also where a line lists several.
    pub(crate) fn scopes(&self) -> Vec<&str> {
        self.applies_to.iter().flat_map(|line| listed_in(line)).collect()
    }

    /// Those that are no task's type and name no file. A glob or a longer path is let be, since it
    /// may be for files that are yet to be written.
    pub(crate) fn idle_scopes(
        &self,
        rows: Rows,
        workflow: &Workflow,
        files: &ProjectFiles,
    ) -> Result<Vec<String>> {
        let mut idle = self.scopes();
        idle.retain(|scope| !scope.contains(['/', '*']) && !scope.starts_with('.'));
        idle.retain(|scope| WorkKind::of_type(scope).is_none());
        idle.retain(|scope| !files.has_folder(scope) && !files.has(scope));
        if !idle.is_empty() {
            let (types, paths) =
                (rows.task_types(workflow.uuid)?, rows.listed_files(workflow.uuid, "")?);
            let tops = paths.iter().filter_map(|path| path.split('/').find(|part| *part != "."));
            let known = types.iter().flat_map(|kind| listed_in(kind)).chain(tops);
            let known: Vec<String> = known.map(str::to_lowercase).collect();
            idle.retain(|scope| !known.contains(&scope.to_lowercase()));
        }
        Ok(idle.into_iter().map(str::to_owned).collect())
    }
}

/// Any other scope is a bare word: a type of task, or else a name at the project's root.
pub(super) fn is_path(scope: &str) -> bool {
    scope.contains(['/', '.', '*'])
}

/// The items of a list as people type one. The commas of `*.{ts,tsx}` are the glob's.
pub(super) fn listed_in(line: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let items = line.split(|c| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        depth == 0 && ",，、;；|\n".contains(c)
    });
    let items = items.flat_map(|item| item.split(" and ")).flat_map(|item| item.split(" or "));
    let items = items.flat_map(|item| match item.split_whitespace().all(is_path) {
        true => item.split_whitespace().collect(),
        false => vec![item.trim()],
    });
    items.collect()
}

#[cfg(test)]
mod tests {
    use super::listed_in;

    #[test]
    fn a_list_is_read_as_people_type_it() {
        let cases: [(&str, &[&str]); 7] = [
            ("backend, frontend,", &["backend", "frontend"]),
            ("后端、前端；测试", &["后端", "前端", "测试"]),
            ("api, docs, and tests", &["api", "docs", "tests"]),
            ("*.{ts,tsx}, *.css", &["*.{ts,tsx}", "*.css"]),
            ("*.py .rs", &["*.py", ".rs"]),
            ("code review", &["code review"]),
            ("My Docs/*.md", &["My Docs/*.md"]),
        ];
        for (line, items) in cases {
            assert_eq!(listed_in(line), items);
        }
    }
}
