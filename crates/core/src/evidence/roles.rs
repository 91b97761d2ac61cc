//! Which files can turn a check green without any mending of the code.

use workflow_checkout::FilePatch;
use workflow_checks::Check;

use crate::model::FileRole;

const TEST_WORDS: [&str; 10] = [
    "test",
    "tests",
    "spec",
    "specs",
    "e2e",
    "testdata",
    "fixtures",
    "snapshots",
    "conftest",
    "snap",
];

/// Whole names, or with any extension or suffix after a dot.
const BUILD_FILES: [&str; 44] = [
    "package.json",
    "package-lock.json",
    "pnpm-lock",
    "pnpm-workspace",
    "yarn.lock",
    "bun.lock",
    ".npmrc",
    "tsconfig",
    "biome",
    ".eslintrc",
    ".eslintignore",
    ".mocharc",
    ".babelrc",
    "cargo.toml",
    "cargo.lock",
    "build.rs",
    "rust-toolchain",
    "clippy.toml",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
    "noxfile.py",
    "pytest.ini",
    "mypy.ini",
    "ruff.toml",
    "requirements.txt",
    "go.mod",
    "go.work",
    ".golangci",
    "pom.xml",
    "build.gradle",
    "settings.gradle",
    "makefile",
    "gnumakefile",
    "justfile",
    "taskfile",
    "cmakelists.txt",
    "gemfile",
    "rakefile",
    "composer.json",
    "phpunit.xml",
    ".gitignore",
    ".gitattributes",
];
const BUILD_ENDINGS: [&str; 9] = [
    ".mk",
    ".csproj",
    ".config.js",
    ".config.ts",
    ".config.mjs",
    ".config.cjs",
    ".config.mts",
    ".config.json",
    ".gitlab-ci.yml",
];
const BUILD_FOLDERS: [&str; 4] = [".github/workflows/", ".cargo/", ".ci/", ".mvn/"];

/// Rust keeps tests among the code.
const INLINE_TESTS: [&str; 5] = ["test]", "(test)]", "#[ignore", "assert!(", "assert_"];

pub fn is_build_file(path: &str) -> bool {
    role_of(path, &[], &[]) == Some(FileRole::Build)
}

pub(super) fn role_of(path: &str, patch: &[u8], checks: &[Check]) -> Option<FileRole> {
    let (lower, name) = (path.to_lowercase(), path.rsplit('/').next().unwrap_or(path));
    let is_named = |known: &&str| {
        name.to_lowercase()
            .strip_prefix(known)
            .is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    let stem = name.split('.').next().unwrap_or(name);
    let has_inline_test = || {
        let mut lines = FilePatch::changed_lines(patch).map(String::from_utf8_lossy);
        lines.any(|line| INLINE_TESTS.iter().any(|sign| line.contains(sign)))
    };
    let is_run = |check: &Check| {
        let mut words = check.command.split([' ', '"', '\'', ';', '&']).filter(|it| !it.is_empty());
        words.any(|word| crate::project::ends_with(path, word.trim_start_matches("./")))
    };
    if lower.split(['/', '.', '_', '-']).any(|word| TEST_WORDS.contains(&word))
        || ["Test", "Tests", "Spec", "IT"]
            .iter()
            .any(|ending| stem.ends_with(ending) && stem != stem.to_uppercase())
        || (name.ends_with(".rs") && has_inline_test())
    {
        return Some(FileRole::Test);
    }
    let is_build = BUILD_FILES.iter().any(is_named)
        || BUILD_ENDINGS.iter().any(|ending| lower.ends_with(ending))
        || BUILD_FOLDERS.iter().any(|folder| lower.starts_with(folder))
        || checks.iter().any(is_run);
    is_build.then_some(FileRole::Build)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_build_files_are_known_in_each_languages_habits() {
        let command = "sh ./ci/all.sh".to_owned();
        let check =
            Check { name: String::new(), command, timeout_seconds: 1, environment: [].into() };
        let role = |path| role_of(path, b"", std::slice::from_ref(&check));
        for path in
            ["a/__tests__/x.js", "auth.spec.ts", "test_auth.py", "x_test.go", "a/AuthTest.java"]
        {
            assert_eq!(role(path), Some(FileRole::Test), "{path}");
        }
        for path in
            ["ui/package.json", "Makefile", "tsconfig.app.json", "vite.config.ts", "ci/all.sh"]
        {
            assert_eq!(role(path), Some(FileRole::Build), "{path}");
        }
        for path in ["src/latest.ts", "contest/Manifest.java", "AUDIT.md", "src/biomes.rs"] {
            assert_eq!(role(path), None, "{path}");
        }
        let removal = b"@@ -1,2 +1 @@\n x\n-    #[test]\n";
        assert_eq!(role_of("src/auth.rs", removal, &[]), Some(FileRole::Test));
    }
}
