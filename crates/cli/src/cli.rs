//! What every command starts from: the options, the store and the person.

use std::cell::OnceCell;
use std::io::{self, IsTerminal};
use std::path::Path;

use workflow_base::home::OWN_DATA_FOLDER;
use workflow_base::wording::{list, quote};
use workflow_core::model::{Language, MissingProject, short_id};
use workflow_core::project::Launch;
use workflow_core::{Caller, Code, Error, Result, Store, views};
use workflow_replies::workflows::Guess;
use workflow_sync::GitOptions;

use crate::options::{Options, PROGRAM};
use crate::output::{Printout, Text, eprint_text};

pub(crate) struct Cli {
    pub options: Options,
    pub launch: Launch,
    /// Set by a read that names no workflow.
    pub guess: OnceCell<Guess>,
}

impl Cli {
    pub(crate) fn person(&self) -> Caller {
        Caller::person(self.launch.project(&[]))
    }

    /// `None` where no store was ever made. A damaged or lost one is an error.
    pub(crate) fn store_if_made(&self) -> Result<Option<Store>> {
        Store::open_if_made(self.launch.data_folder())
    }

    /// It makes none.
    pub(crate) fn store(&self) -> Result<Store> {
        self.store_if_made()?.ok_or_else(|| {
            let folder = self.launch.data_folder().display();
            let reason = format!("There is no store in {folder} yet. {}", self.how_to_start());
            Error::new(Code::NotFound, reason)
        })
    }

    /// With no store, a read of the whole project finds nothing, and one of a workflow fails.
    pub(crate) fn store_to_read(&self, workflow: Option<&str>) -> Result<Option<Store>> {
        if workflow.is_some() { self.store().map(Some) } else { self.store_if_made() }
    }

    /// For a command that brings a workflow.
    pub(crate) fn store_made_if_missing(&self) -> Result<Store> {
        let store = Store::open(self.launch.data_folder())?;
        self.remember_store();
        Ok(store)
    }

    /// So that the window shows a store that no sidecar has used yet.
    pub(crate) fn remember_store(&self) {
        if let Err(error) = self.launch.home().remember_store(self.launch.data_folder()) {
            tracing::warn!("The window will not learn of this store: {error}.");
        }
    }

    /// The id of the workflow that was named, or else of the one that a read means.
    pub(crate) fn workflow_id(&self, store: &Store, named: Option<&str>) -> Result<String> {
        let (workflow, others) = views::workflow_and_others(store, &self.person(), named)?;
        Guess::among(workflow, others).map(|guess| self.guess.set(guess));
        Ok(short_id(workflow))
    }

    /// Prints a command's result, and names any workflows that it passed over.
    pub(crate) fn print(&self, mut printout: Printout) -> io::Result<()> {
        printout.json = printout.json.guessing(self.guess.get().cloned());
        let printed = printout.print(self.options.json);
        if let Some(guess) = self.guess.get().filter(|_| !self.options.json) {
            let others = guess.other_workflows.iter();
            let others = list(others.map(|it| label(&it.workflow_id, &it.feature_name)));
            eprint_text(Text::from_iter([format!("Also active here: {others}.")]));
        }
        printed
    }

    pub(crate) fn how_to_start(&self) -> String {
        let store = self.store_if_made().ok().flatten();
        let missing =
            store.and_then(|store| views::missing_projects(&store).ok()).unwrap_or_default();
        if !missing.is_empty() {
            let fix = |it: &MissingProject| {
                let command = self.suggest(&format!("link {}", it.workflow_id));
                format!("for {}, `{command}`", it.folder)
            };
            return format!(
                "If a project was moved here, link it: {}. Or start a workflow with `{}`.",
                list(missing.iter().map(fix)),
                self.suggest("create NAME")
            );
        }
        match self.option_for_own_folder(|own| own.join(Store::FILE_NAME).exists()) {
            Some(option) => {
                format!("This project has a store of its own. To use it, add {option}.")
            }
            None => format!(
                "Start a workflow with `{}`, or fetch your team's with `{}`.",
                self.suggest("create NAME"),
                self.suggest("sync")
            ),
        }
    }

    /// For one who named no data folder, and may have meant the project's own.
    pub(crate) fn option_for_own_folder(&self, is_meant: impl Fn(&Path) -> bool) -> Option<String> {
        let project = self.launch.project(&[]).filter(|_| self.options.data_dir.is_none())?;
        let own = project.root().join(OWN_DATA_FOLDER);
        (own.is_dir() && is_meant(&own))
            .then(|| format!("--data-dir {}", shell_word(&own.to_string_lossy())))
    }

    /// A command to suggest. Pasted, it reaches the same store.
    pub(crate) fn suggest(&self, arguments: &str) -> String {
        if self.options.data_dir.is_none() {
            return format!("{PROGRAM} {arguments}");
        }
        let folder = self.launch.data_folder().display().to_string();
        format!("{PROGRAM} {arguments} --data-dir {}", shell_word(&folder))
    }

    /// Whether a long list would scroll out of somebody's sight. A script gets all of it.
    pub(crate) fn is_interactive(&self) -> bool {
        !self.options.json && io::stdout().is_terminal()
    }

    pub(crate) fn sync_mode(&self) -> GitOptions {
        let is_attended = !self.options.json && io::stdin().is_terminal();
        if is_attended { GitOptions::in_terminal() } else { GitOptions::unattended() }
    }

    /// A shell completes paths from the working directory, and the core reads them from the
    /// project's root.
    pub(crate) fn project_paths(&self, typed: &[String]) -> Vec<String> {
        let project = self.launch.project(&[]);
        let found = |path: &String| {
            let file = dunce::canonicalize(Path::new(path)).ok()?;
            file.starts_with(project.as_ref()?.root()).then(|| file.display().to_string())
        };
        typed.iter().map(|path| found(path).unwrap_or_else(|| path.clone())).collect()
    }
}

pub(crate) fn label(workflow_id: &str, name: &str) -> String {
    format!("{workflow_id} {}", quote(name))
}

pub(crate) fn language_of_locale() -> Language {
    let mut locales =
        ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    match locales.find(|locale| !locale.is_empty()) {
        Some(locale) if locale.starts_with("zh") => Language::Zh,
        _ => Language::En,
    }
}

pub(crate) fn shell_word(text: &str) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || "/._-:".contains(c) || std::path::is_separator(c);
    match text.chars().all(is_plain) {
        true => text.to_owned(),
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
