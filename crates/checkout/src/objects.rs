//! Reads and writes the content of files, in our object folder and the repository's.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use crate::checkout::c_quoted;
use crate::{Checkout, LARGEST_FILE, Result};

pub(crate) fn is_id(text: &str) -> bool {
    text.len() >= 40 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub(crate) fn as_lines<'a>(items: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    items.into_iter().flat_map(|item| [item, "\n"]).collect::<String>().into_bytes()
}

impl Checkout {
    /// Of those that are there.
    pub(crate) fn sizes<'a>(
        &self,
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<HashMap<String, u64>> {
        let ids = BTreeSet::from_iter(ids);
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let arguments = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"];
        let printed = self.with_objects(None, &arguments, &as_lines(ids))?;
        let size = |line: &str| {
            let (id, size) = line.split_once(' ')?;
            Some((id.to_owned(), size.parse().ok()?))
        };
        Ok(String::from_utf8_lossy(&printed).lines().filter_map(size).collect())
    }

    /// By id, without those that are large, binary or gone.
    pub fn texts<'a>(
        &self,
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<HashMap<String, Vec<u8>>> {
        let sizes = self.sizes(ids.filter(|id| is_id(id)))?;
        let small = Vec::from_iter(sizes.into_iter().filter(|(_, size)| *size <= LARGEST_FILE));
        if small.is_empty() {
            return Ok(HashMap::new());
        }
        let ids = as_lines(small.iter().map(|(id, _)| id.as_str()));
        let printed =
            self.with_objects(None, &["cat-file", "--buffer", "--batch=%(objectname)"], &ids)?;
        let (mut texts, mut at) = (HashMap::new(), 0);
        for (id, size) in small {
            let start = at + id.len() + 1;
            at = start + size as usize + 1;
            let text = printed.get(start..at - 1).filter(|content| !content.contains(&0));
            texts.extend(text.map(|text| (id, text.to_vec())));
        }
        Ok(texts)
    }

    /// Returns their ids.
    pub(crate) fn store(&self, contents: &[Vec<u8>]) -> Result<Vec<String>> {
        if contents.is_empty() {
            return Ok(Vec::new());
        }
        let (folder, mut paths) = (tempfile::tempdir()?, Vec::new());
        for (number, content) in contents.iter().enumerate() {
            let file = folder.path().join(number.to_string());
            fs::write(&file, content)?;
            paths.push(c_quoted(&file.display().to_string()));
        }
        let arguments = ["hash-object", "-w", "--no-filters", "--stdin-paths"];
        let ids =
            self.with_objects(None, &arguments, &as_lines(paths.iter().map(String::as_str)))?;
        Ok(String::from_utf8_lossy(&ids).lines().map(str::to_owned).collect())
    }
}
