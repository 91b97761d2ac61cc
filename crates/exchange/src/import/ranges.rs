//! Keeps a short file from standing for millions of dependencies, as a range in every row does.

use std::cell::Cell;

use workflow_core::Result;
use workflow_core::model::TooLarge;
use workflow_core::model::limits::DEPENDENCIES_PER_CALL;

const FOR_EACH_TASK: usize = 10;

pub(super) struct RangeBudget {
    limit: usize,
    spent: Cell<usize>,
}

impl RangeBudget {
    pub(super) fn for_tasks(count: usize) -> Self {
        Self { limit: DEPENDENCIES_PER_CALL + FOR_EACH_TASK * count, spent: Cell::new(0) }
    }

    /// Whether to go on spelling ranges out.
    pub(super) fn spend(&self, dependencies: usize) -> bool {
        self.spent.update(|spent| spent.saturating_add(dependencies));
        self.spent.get() <= self.limit
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.spend(0) {
            Ok(())
        } else {
            Err(TooLarge::RangesOverLimit { limit: self.limit }.into())
        }
    }
}
