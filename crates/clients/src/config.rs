//! One of a client's files, as it is on disk.

use std::path::{Path, PathBuf};

use serde_json::Value;
use workflow_base::text::decode_strictly;

use crate::format::{ConfigFormat, SyntaxError};
use crate::{Problem, SERVER_NAME, ServerEntry, files};

pub(crate) struct ConfigFile {
    pub file: PathBuf,
    pub format: ConfigFormat,
    /// `None` if there is no file.
    pub bytes: Option<Vec<u8>>,
    /// Without any byte order mark.
    pub text: String,
    pub root: Value,
}

impl ConfigFile {
    pub(crate) fn read(file: &Path, format: ConfigFormat) -> Result<Self, Problem> {
        Self::of(file, format, files::read_if_there(file).map_err(Problem::with(file))?)
    }

    pub(crate) fn of(
        file: &Path,
        format: ConfigFormat,
        bytes: Option<Vec<u8>>,
    ) -> Result<Self, Problem> {
        let not_text = |line| SyntaxError { line, detail: "it is not saved as UTF-8".to_owned() };
        let text = decode_strictly(bytes.as_deref().unwrap_or_default())
            .map_err(not_text)
            .map_err(Problem::in_text_of(file))?
            .into_owned();
        let root = format.parse(&text).map_err(Problem::in_text_of(file))?;
        Ok(Self { file: file.to_owned(), format, bytes, text, root })
    }

    pub(crate) fn servers(&self) -> &Value {
        &self.root[self.format.key()]
    }

    /// Null if there is none.
    pub(crate) fn written_entry(&self) -> &Value {
        &self.servers()[SERVER_NAME]
    }

    /// The entry that has our name, whatever it starts.
    pub(crate) fn our_entry(&self) -> Option<ServerEntry> {
        self.servers().get(SERVER_NAME).map(ServerEntry::read)
    }

    /// An entry of the Go server that goes by another name.
    pub(crate) fn predecessor(&self) -> Option<(&str, ServerEntry)> {
        let servers = self.servers().as_object().into_iter().flatten();
        let mut entries = servers.map(|(name, entry)| (name.as_str(), ServerEntry::read(entry)));
        entries.find(|(_, entry)| entry.is_predecessor())
    }

    pub(crate) fn with_entry(&self, entry: &ServerEntry) -> Result<String, Problem> {
        self.format
            .with_entry(&self.text, self.written_entry(), entry)
            .map_err(Problem::in_text_of(&self.file))
    }
}
