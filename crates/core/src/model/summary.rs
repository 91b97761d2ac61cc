//! A file's summary as it is stored: what someone wrote, filled out from the file's outline.

use serde::{Deserialize, Serialize};
use workflow_outline::Outline;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileSummary {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_type: Option<String>,
    pub description: String,
    pub fields: Vec<String>,
    pub methods: Vec<String>,
    pub dependencies: Vec<String>,
}

impl From<Outline> for FileSummary {
    fn from(Outline { description, fields, methods, imports, .. }: Outline) -> Self {
        Self { file_type: None, description, fields, methods, dependencies: imports }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    Description,
    Fields,
    Methods,
    Dependencies,
}

impl Part {
    const ALL: [Self; 4] = [Self::Description, Self::Fields, Self::Methods, Self::Dependencies];

    pub(crate) const LISTS: [Self; 3] = [Self::Fields, Self::Methods, Self::Dependencies];
}

impl FileSummary {
    fn part(&self, part: Part) -> &[String] {
        match part {
            Part::Description if self.description.trim().is_empty() => &[],
            Part::Description => std::slice::from_ref(&self.description),
            Part::Fields => &self.fields,
            Part::Methods => &self.methods,
            Part::Dependencies => &self.dependencies,
        }
    }

    fn set(&mut self, part: Part, texts: &[String]) {
        match part {
            Part::Description => self.description = texts.concat(),
            Part::Fields => self.fields = texts.to_vec(),
            Part::Methods => self.methods = texts.to_vec(),
            Part::Dependencies => self.dependencies = texts.to_vec(),
        }
    }

    pub(crate) fn without(mut self, parts: impl IntoIterator<Item = Part>) -> Self {
        parts.into_iter().for_each(|part| self.set(part, &[]));
        self
    }

    pub(crate) fn has_lists(&self) -> bool {
        Part::LISTS.iter().any(|list| !self.part(*list).is_empty())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredSummary {
    pub summary: FileSummary,
    /// The file as it was when summarised, if it could be read.
    pub stamp: Option<FileStamp>,
    /// The same for another machine. It travels with what someone wrote, and a stamp does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// The parts that nobody wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outlined: Vec<Part>,
}

impl StoredSummary {
    pub(crate) fn of(written: FileSummary) -> Self {
        Self { summary: written, ..Self::default() }
    }

    /// Takes from `outline` each part that is empty.
    pub(crate) fn filled_from(mut self, outline: &FileSummary) -> Self {
        self.outlined = Part::ALL.to_vec();
        self.outlined.retain(|part| self.summary.part(*part).is_empty());
        self.outlined.iter().for_each(|part| self.summary.set(*part, outline.part(*part)));
        self
    }

    pub(crate) fn written(&self) -> FileSummary {
        self.summary.clone().without(self.outlined.iter().copied())
    }

    pub(crate) fn is_automatic(&self) -> bool {
        let written = self.written();
        Part::ALL.iter().all(|part| written.part(*part).is_empty())
    }

    /// This one as a person has edited it. A part of the outline that they left alone is not theirs.
    pub(crate) fn edited(&self, draft: FileSummary) -> Self {
        let mut outlined = self.outlined.clone();
        outlined.retain(|part| draft.part(*part) == self.summary.part(*part));
        Self { summary: draft, outlined, ..self.clone() }
    }

    /// Whether it has a written list just as `earlier` had it.
    pub(crate) fn keeps_a_list_of(&self, earlier: &Self) -> bool {
        let (now, then) = (self.written(), earlier.written());
        Part::LISTS
            .iter()
            .any(|list| !now.part(*list).is_empty() && now.part(*list) == then.part(*list))
    }
}

/// A file's content at one moment. For a file that was not there yet it has no hash, and its size
/// is the number of files that ended like it: one more may be the very file, in another folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    pub(crate) size: u64,
    /// 0 for a file so fresh that it could change again within the same step of time.
    pub(crate) modified_ns: u64,
    pub(crate) sha256: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum FileState {
    /// Also where there is nothing to compare.
    Unchanged,
    Stale,
    Missing,
}
