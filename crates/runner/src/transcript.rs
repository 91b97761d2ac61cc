//! What each task's agent was told, said and did: a file of JSON lines for each task.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::Serialize;
use workflow_base::private;
use workflow_base::wording::end_of;
use workflow_core::model::TaskId;

use crate::runs::Runs;
use crate::state::TranscriptEntry;

/// Of a tool's output. The agent's own conversation has it whole.
const OUTPUT_CHARACTERS: usize = 4_000;
/// Past this, a task's transcript takes no more output.
const LONGEST_WITH_OUTPUT: u64 = 8 * 1024 * 1024;

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Transcript {
    pub entries: Vec<TranscriptEntry>,
    /// Where to read on from.
    pub next: u64,
}

impl Runs {
    pub(crate) fn transcripts_folder(&self) -> PathBuf {
        self.file("transcripts")
    }

    fn transcript_file(&self, task: TaskId) -> PathBuf {
        self.transcripts_folder().join(format!("{task}.jsonl"))
    }

    pub fn transcript(&self, task: TaskId, from: u64) -> Transcript {
        let mut bytes = Vec::new();
        let _ = File::open(self.transcript_file(task)).and_then(|mut file| {
            file.seek(SeekFrom::Start(from)).and(file.read_to_end(&mut bytes))
        });
        // The last line may be half written.
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1));
        let entries =
            bytes.split(|byte| *byte == b'\n').filter_map(|it| serde_json::from_slice(it).ok());
        Transcript { entries: entries.collect(), next: from + bytes.len() as u64 }
    }

    pub(crate) fn append(&self, task: TaskId, mut entry: TranscriptEntry) -> io::Result<()> {
        private::create_folder(&self.transcripts_folder())?;
        let mut file = private::file_options().append(true).open(self.transcript_file(task))?;
        if let TranscriptEntry::Output { text, .. } = &mut entry {
            if text.trim().is_empty() || file.metadata()?.len() > LONGEST_WITH_OUTPUT {
                return Ok(());
            }
            *text = end_of(text, OUTPUT_CHARACTERS);
        }
        file.write_all((serde_json::to_string(&entry)? + "\n").as_bytes())
    }
}
