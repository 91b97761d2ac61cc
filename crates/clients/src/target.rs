//! A client for the user or for one project, and the files that hold its entry.

use std::path::PathBuf;

use crate::client::{joined, json};
use crate::config::ConfigFile;
use crate::format::{ConfigFormat, Syntax};
use crate::receipt::Receipt;
use crate::{Client, Machine, Problem};

const MIGRATED: ConfigFormat = json("mcpServers", Syntax::CommentsAndCommas, true);

#[derive(Debug, Clone)]
pub struct InstallTarget {
    pub client: Client,
    pub project: Option<PathBuf>,
}

impl InstallTarget {
    /// Where a new entry goes.
    pub fn files(&self, machine: &Machine) -> Vec<PathBuf> {
        match self.project.as_deref().zip(self.client.project_file) {
            Some((folder, file)) => vec![joined(folder, file)],
            None => self.client.config_files(machine),
        }
    }

    /// Where VS Code puts an entry when it migrates its settings.
    pub(crate) fn migrated_file(&self, machine: &Machine) -> Option<PathBuf> {
        (self.client.id == Client::VS_CODE.id).then(|| match &self.project {
            Some(folder) => folder.join(".mcp.json"),
            None => machine.folder_or_home("COPILOT_HOME", ".copilot").join("mcp-config.json"),
        })
    }

    /// The files that hold the entry, or are to.
    pub(crate) fn read(&self, machine: &Machine) -> Result<Vec<ConfigFile>, Problem> {
        let files = self.files(machine).into_iter();
        let mut configs: Vec<_> = files
            .map(|file| ConfigFile::read(&file, self.client.format))
            .collect::<Result<_, _>>()?;
        let has_entry = |config: &ConfigFile| config.our_entry().is_some();
        // A project's is Claude Code's file too, so its entry is this one only if ours has gone.
        let may_have_moved = |_: &PathBuf| {
            self.project.is_none()
                || (!configs.iter().any(has_entry) && !self.receipts(machine).is_empty())
        };
        let migrated = self.migrated_file(machine).filter(may_have_moved);
        let migrated = migrated.and_then(|it| ConfigFile::read(&it, MIGRATED).ok());
        if let Some(migrated) = migrated.filter(has_entry) {
            configs.retain(has_entry);
            configs.push(migrated);
        }
        Ok(configs)
    }

    /// Of every install that was not taken back, though the client may have left its file since.
    pub(crate) fn receipts(&self, machine: &Machine) -> Vec<Receipt> {
        let others = [self.migrated_file(machine), self.hook_file(machine)].into_iter().flatten();
        let left = (self.client.left_files)(machine);
        let files = self.files(machine).into_iter().chain(left).chain(others);
        let receipts = files.filter_map(|file| Receipt::of(&file, machine));
        receipts.filter(|receipt| receipt.client == self.client.id).collect()
    }

    /// What follows `install` or `uninstall` on the command line.
    pub(crate) fn as_arguments(&self) -> String {
        match &self.project {
            Some(folder) => {
                let folder = folder.display().to_string();
                // Shells fill these in between double quotes, and cmd.exe knows no others.
                let quote = if folder.contains(['$', '`', '"', '!']) { '\'' } else { '"' };
                let folder = folder.replace(quote, "'\\''");
                format!("{} --scope project --project {quote}{folder}{quote}", self.client.id)
            }
            None => self.client.id.to_owned(),
        }
    }
}
