//! The input is a client's configuration, which is tried in each syntax and as the hook's file.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use serde_json::{Value, json};
use tempfile::TempDir;
use workflow_base::Home;
use workflow_clients::{
    Client, InstallOptions, InstallPlan, Machine, Problem, SERVER_NAME, System,
};

use crate::stores::write;
use crate::{Target, literals};

pub const CONFIG_EDITS: Target = Target {
    name: "config_edits",
    check,
    seeds,
    sources: &["clients/src/format", "clients/src/entry.rs", "clients/src/hook.rs"],
};

const HOOKS: &str = "hooks";
/// Each with the key of the part that we edit.
const FILES: [(Client, &str); 5] = [
    (Client::CLAUDE_CODE, "mcpServers"),
    (Client::CLAUDE_CODE, HOOKS),
    (Client::GEMINI, "mcpServers"),
    (Client::VS_CODE, "servers"),
    (Client::CODEX, "mcp_servers"),
];

fn seeds() -> Vec<Vec<u8>> {
    let found = literals::in_sources(&["clients/tests/clients"]);
    let values = found.values.iter().filter(|value| value.is_object()).map(Value::to_string);
    let texts = found.texts.into_iter().filter(|text| text.contains(['{', '='])).chain(values);
    let mut seeds: Vec<String> =
        texts.flat_map(|text| ["mcpServers", "servers"].map(|k| text.replace("KEY", k))).collect();
    seeds.dedup();
    seeds.into_iter().map(Vec::from).collect()
}

fn check(input: &[u8]) {
    let home = tempfile::tempdir().unwrap();
    write(&home.path().join("bundled"), b"program");
    for (client, key) in FILES {
        let machine = Machine::new(System::Linux, Home::new(home.path()), |_| None);
        let file = match key {
            HOOKS => home.path().join(".claude/settings.json"),
            _ => client.config_files(&machine).remove(0),
        };
        let config = Config { client, key, file, machine, home: &home };
        config.check(input);
        fs::remove_file(config.file).unwrap();
    }
}

struct Config<'a> {
    client: Client,
    key: &'static str,
    file: PathBuf,
    machine: Machine,
    home: &'a TempDir,
}

impl Config<'_> {
    /// Whether it changed a file.
    fn apply(&self, plan: InstallPlan) -> bool {
        let done = plan.apply(&self.machine, &self.home.path().join("bundled")).unwrap();
        done.files.iter().any(|change| change.changed)
    }

    fn install(&self) -> Result<bool, Problem> {
        let wanted = InstallOptions {
            hook: (self.key == HOOKS).then_some(true),
            ..InstallOptions::default()
        };
        self.client.for_user().install(&self.machine, &wanted).map(|plan| self.apply(plan))
    }

    fn uninstall(&self) -> String {
        self.apply(self.client.for_user().uninstall(&self.machine).unwrap());
        self.text()
    }

    fn is_registered(&self) -> bool {
        let status = self.client.for_user().status(&self.machine);
        assert!(!matches!(status.problem, Some(Problem::UnreadableConfig { .. })), "{status:?}");
        status.entries.iter().any(|it| Path::new(&it.command) == self.machine.installed_sidecar())
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }

    fn check(&self, input: &[u8]) {
        write(&self.file, input);
        if let Err(problem) = self.install() {
            let Problem::UnreadableConfig { line, .. } = problem else { panic!("{problem}") };
            let lines = 1 + input.iter().filter(|byte| b"\r\n".contains(byte)).count();
            assert!((1..=lines).contains(&(line as usize)), "{problem}");
            return assert_eq!(fs::read(&self.file).unwrap(), input);
        }
        let installed = self.text();
        assert!(self.is_registered(), "{installed}");
        assert_eq!(self.install(), Ok(false), "a second install changed {installed}");
        let Ok(original) = str::from_utf8(input).map(|t| t.strip_prefix('\u{feff}').unwrap_or(t))
        else {
            return drop(self.uninstall());
        };
        self.assert_keeps(original, &installed);
        let (removed, was) = (self.uninstall(), self.theirs(original).1);
        let is_gone = |path: &str| path.contains(['/', '\\']) && !Path::new(path).is_file();
        if was.is_some_and(|entry| entry["command"].as_str().is_some_and(is_gone))
            && removed != original
        {
            // A dead entry does not come back.
            self.assert_keeps(original, &removed);
            assert_eq!(self.theirs(&removed).1, None, "{removed}");
            write(&self.file, input);
        } else {
            assert_eq!(removed, original);
        }

        // Once the file has been changed, its backup can no longer simply be put back.
        self.install().unwrap();
        write(&self.file, (self.text() + "\n").as_bytes());
        let removed = self.uninstall();
        self.assert_keeps(original, &removed);
        assert!(!self.is_registered(), "{removed}");
    }

    /// Everything but our entry reads as before, and no comment or spelling is lost.
    fn assert_keeps(&self, original: &str, edited: &str) {
        let ((theirs, ours), (now, _)) = (self.theirs(original), self.theirs(edited));
        assert_eq!(now, theirs, "{original}\nbecame\n{edited}");
        let is_rewritten = ours.is_some() || (self.key == HOOKS && original.contains(HOOKS));
        if !is_rewritten && !original.contains("null") {
            let count = |text: &str, c: char| text.matches(c).count();
            let is_lost = |c: &char| count(edited, *c) < count(original, *c);
            let lost = BTreeSet::from_iter(original.chars().filter(|c| c.is_alphanumeric()))
                .into_iter()
                .find(is_lost);
            assert_eq!(lost, None, "{original}\nbecame\n{edited}");
        }
    }

    /// What the file says without our entry, and that entry.
    fn theirs(&self, text: &str) -> (Value, Option<Value>) {
        let mut root: Value = match self.client.id {
            _ if text.trim().is_empty() => json!({}),
            "codex" => toml_edit::de::from_str(text).unwrap(),
            _ => jsonc_parser::parse_to_ast(text, &Default::default(), &ParseOptions::default())
                .unwrap()
                .value
                .map_or(json!({}), Value::from),
        };
        if root[self.key].is_null() {
            root[self.key] = json!({});
        }
        let part = root[self.key].as_object_mut().unwrap();
        if self.key != HOOKS {
            let ours = part.remove(SERVER_NAME);
            return (root, ours);
        }
        let mut groups = part.remove("SessionStart").unwrap_or_default();
        let is_ours = |hook: &Value| hook["args"][0] == "brief";
        let all = groups.as_array().into_iter().flatten().filter_map(|it| it[HOOKS].as_array());
        let ours = all.flatten().find(|hook| is_ours(hook)).cloned();
        let others = groups.as_array_mut().into_iter().flatten().flat_map(|group| {
            let hooks = group[HOOKS].as_array().cloned().unwrap_or_else(|| vec![group.take()]);
            hooks.into_iter().filter(|hook| !is_ours(hook))
        });
        (json!([root, Vec::from_iter(others)]), ours)
    }
}
