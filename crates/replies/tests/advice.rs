use std::path::Path;

use workflow_core::model::NoPlan;
use workflow_replies::advice;

#[test]
fn a_text_that_is_no_plan_is_pointed_to_the_command_for_a_plain_list() {
    let said = advice::error(&NoPlan::OtherText.at(Path::new("plan.txt")));
    assert!(said.contains("workflow-manager create NAME - < FILE"), "{said}");
}
