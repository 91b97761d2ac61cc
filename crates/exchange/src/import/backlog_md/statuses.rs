//! A backlog names its own statuses. One that is no known word is read by its place on the board.

use workflow_core::model::Status;

use crate::import::values::status;

#[derive(Default)]
pub(super) struct Statuses {
    pub columns: Vec<String>,
    pub default: String,
}

impl Statuses {
    /// `None` where the board does not tell, as for a column after Done.
    pub(super) fn by_place(&self, written: &str) -> Option<Status> {
        let place = |name: &str| {
            self.columns.iter().position(|column| column.to_lowercase() == name.to_lowercase())
        };
        let known = |wanted| self.columns.iter().position(|column| status(column) == Some(wanted));
        let at = place(written)?;
        let begun = known(Status::InProgress).unwrap_or(place(&self.default).unwrap_or(0) + 1);
        let is_unknown = |column: &String| status(column).is_none();
        let done = known(Status::Completed).or(self.columns.iter().rposition(is_unknown))?;
        match at {
            at if at < begun => Some(Status::Pending),
            at if at < done => Some(Status::InProgress),
            at if at == done && at + 1 == self.columns.len() => Some(Status::Completed),
            _ => None,
        }
    }
}
