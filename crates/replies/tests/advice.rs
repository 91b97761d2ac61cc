use std::path::Path;

use workflow_core::model::{Choices, NoPlan, NotFound};
use workflow_replies::advice;

#[test]
fn a_text_that_is_no_plan_is_pointed_to_the_command_for_a_plain_list() {
    let said = advice::error(&NoPlan::OtherText.at(Path::new("plan.txt")));
    assert!(said.contains("workflow-manager create NAME - < FILE"), "{said}");
}

#[test]
fn a_project_with_no_open_plan_is_told_that_a_sync_may_bring_one() {
    for choices in [Choices::NoPlanYet, Choices::Archived(vec!["Old".into()])] {
        let cause = NotFound::ActiveWorkflow { project: Some("shop".into()), choices };
        assert!(advice::error(&cause.into()).contains("workflow-manager sync"));
    }
}
