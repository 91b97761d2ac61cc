//! The checks that a project's build files suggest. Each command is ours: no text of the project
//! gets into one.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;
use workflow_base::text::decode;

const LARGEST_FILE: u64 = 1024 * 1024;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ProposedCheck {
    pub name: String,
    pub command: String,
    /// The file that suggests it.
    pub source: String,
}

type Suggest = fn(&str, &Path) -> Vec<(&'static str, String)>;

const SOURCES: [(&str, Suggest); 6] = [
    ("package.json", of_package),
    ("Cargo.toml", |text, _| {
        let all = if text.contains("[workspace]") { " --workspace" } else { "" };
        vec![("test", format!("cargo test{all}"))]
    }),
    ("pyproject.toml", of_python),
    ("go.mod", |_, _| vec![("test", "go test ./...".into()), ("lint", "go vet ./...".into())]),
    ("pom.xml", |_, folder| {
        let wrapper = if cfg!(windows) { r".\mvnw" } else { "./mvnw" };
        vec![("test", format!("{} -B test", first_of(folder, &[("mvnw", wrapper)], "mvn")))]
    }),
    ("Makefile", of_makefile),
];

pub fn proposals(folder: &Path) -> Vec<ProposedCheck> {
    let mut all: Vec<ProposedCheck> = Vec::new();
    for (source, suggest) in SOURCES {
        let file = folder.join(source);
        let is_fit = file.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE);
        let Some(Ok(bytes)) = is_fit.then(|| std::fs::read(file)) else { continue };
        for (name, command) in suggest(&decode(&bytes).unwrap_or_default(), folder) {
            let name = match all.iter().any(|other| other.name == name) {
                true => format!("{name} ({source})"),
                false => name.to_owned(),
            };
            all.push(ProposedCheck { name, command, source: source.to_owned() });
        }
    }
    all
}

fn first_of(
    folder: &Path,
    by_file: &[(&str, &'static str)],
    otherwise: &'static str,
) -> &'static str {
    by_file.iter().find(|(file, _)| folder.join(file).exists()).map_or(otherwise, |(_, it)| it)
}

fn of_package(text: &str, folder: &Path) -> Vec<(&'static str, String)> {
    let package: Value = serde_json::from_str(text).unwrap_or_default();
    let locks = [
        ("pnpm-lock.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
    ];
    let manager = first_of(folder, &locks, "npm");
    // What `npm init` writes always fails.
    let is_real = |name: &&str| {
        package["scripts"][name].as_str().is_some_and(|it| !it.contains("no test specified"))
    };
    let names = ["test", "lint", "typecheck", "type-check", "check"].into_iter().filter(is_real);
    names.map(|name| (name, format!("{manager} run {name}"))).collect()
}

fn of_python(text: &str, folder: &Path) -> Vec<(&'static str, String)> {
    let python = if cfg!(windows) { "python -m" } else { "python3 -m" };
    let runner = first_of(folder, &[("uv.lock", "uv run"), ("poetry.lock", "poetry run")], python);
    let tools = [
        ("test", "pytest", text.contains("pytest") || folder.join("tests").is_dir()),
        ("lint", "ruff check .", text.contains("[tool.ruff")),
        ("typecheck", "mypy .", text.contains("[tool.mypy")),
    ];
    tools
        .into_iter()
        .filter(|it| it.2)
        .map(|(name, tool, _)| (name, format!("{runner} {tool}")))
        .collect()
}

fn of_makefile(text: &str, _: &Path) -> Vec<(&'static str, String)> {
    let rules = text
        .lines()
        .filter(|line| !line.starts_with(['\t', '#']))
        .filter_map(|it| it.split_once(':'));
    let rules =
        rules.filter(|(targets, rest)| !targets.contains('=') && !rest.starts_with(['=', ':']));
    let targets = Vec::from_iter(rules.flat_map(|(targets, _)| targets.split_whitespace()));
    let names = ["test", "check", "lint"].into_iter().filter(|name| targets.contains(name));
    names.map(|name| (name, format!("make {name}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::proposals;

    fn commands(files: &[(&str, &str)]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        proposals(folder.path())
            .into_iter()
            .map(|it| format!("{}: {}", it.name, it.command))
            .collect()
    }

    #[test]
    fn each_build_file_suggests_the_commands_that_it_has() {
        let package =
            "\u{feff}{\"scripts\":{\"test\":\"vitest\",\"lint\":\"biome ci\",\"start\":\"x\"}}";
        assert_eq!(
            commands(&[
                ("package.json", package),
                ("pnpm-lock.yaml", ""),
                ("Cargo.toml", "[workspace]")
            ]),
            [
                "test: pnpm run test",
                "lint: pnpm run lint",
                "test (Cargo.toml): cargo test --workspace"
            ]
        );
        let unset = r#"{"scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}"#;
        assert_eq!(commands(&[("package.json", unset)]), [""; 0]);
        let python = "[tool.pytest.ini_options]\r\n[tool.ruff]\r\n";
        assert_eq!(
            commands(&[("pyproject.toml", python), ("uv.lock", "")]),
            ["test: uv run pytest", "lint: uv run ruff check ."]
        );
        assert_eq!(commands(&[("go.mod", "")]), ["test: go test ./...", "lint: go vet ./..."]);
        assert_eq!(commands(&[("pom.xml", "")]), ["test: mvn -B test"]);
        let make = "lint := x\n.PHONY: check\nall test: build\r\n\techo check: no\n";
        assert_eq!(commands(&[("Makefile", make)]), ["test: make test"]);
    }
}
