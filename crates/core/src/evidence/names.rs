//! Which real paths a list of written ones covers.

use super::site::Site;
use crate::model::limits;
use crate::project::{Footprint, ProjectFiles, ends_with, leads_outside};

/// One entry of a task's `files`, or of what its agent reported.
pub(super) struct Name {
    /// From the repository's root.
    pub path: String,
    /// As it was written, where it is no file's whole path and so may be the ending of one.
    ending: Option<String>,
    footprint: Footprint<()>,
}

impl Name {
    /// `None` outside the project.
    pub(super) fn of(site: &Site, files: &ProjectFiles, written: &str) -> Option<Self> {
        let own =
            Some(files.in_real_case(files.normalise(written))).filter(|it| !leads_outside(it))?;
        let path = site.prefix() + &own;
        let ending = files.is_loose(written).then_some(own);
        Some(Self { footprint: Footprint::of([(path.as_str(), ())]), path, ending })
    }

    pub(super) fn all(site: &Site, written: &[String]) -> Vec<Self> {
        let files = site.files();
        written
            .iter()
            .take(limits::LISTED_CHANGES)
            .filter_map(|it| Self::of(site, &files, it))
            .collect()
    }

    /// A file in a submodule shows only as a change to the submodule, which it so covers.
    pub(super) fn covers(&self, path: &str) -> bool {
        let is_within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        is_within(path, &self.path)
            || is_within(&self.path, path)
            || self.ending.as_ref().is_some_and(|ending| ends_with(path, ending))
            || (crate::project::is_glob(&self.path) && self.footprint.covers_file(path))
    }
}

pub(super) fn any_covers(names: &[Name], path: &str) -> bool {
    names.iter().any(|name| name.covers(path))
}
