//! The way to projects' files, which code under the write lock does not have.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::listing::Tree;

/// The store while it is not being written: a write borrows it, so its change cannot name it.
pub(crate) trait Unlocked {}

/// One call's view of the disk, in which no folder is listed twice. It is not `Send`, and nor is
/// anything that holds it. A write's change must be, and so can bring none of them along.
#[derive(Clone)]
pub(crate) struct Disk(Rc<RefCell<HashMap<PathBuf, Rc<Tree>>>>);

impl Disk {
    pub(crate) fn beside(_: &impl Unlocked) -> Self {
        Self(Rc::default())
    }

    pub(super) fn tree_at(&self, root: &Path) -> Rc<Tree> {
        self.0.borrow_mut().entry(root.to_owned()).or_default().clone()
    }
}
