//! The writes to a plan, each in the file of its name or of its close kin. One reads from top to
//! bottom: it gathers and checks what it can without the lock, resolves what the call means,
//! authorises it, and records it. What its reply needs from the disk is read after the commit.

mod add_files;
mod add_tasks;
mod brief_claim;
mod change_setting;
mod change_tasks;
mod claim_site;
mod claim_task;
mod complete_task;
mod count_tokens;
mod create_workflow;
mod decide;
mod delete_tasks;
mod deliver_messages;
mod duplicate_workflow;
mod edit_dependency;
mod edit_group;
mod edit_task;
mod edit_workflow;
mod enter_project;
mod erase_workflow;
mod group_tasks;
mod hand_in;
mod keep_notes;
mod link_project;
mod move_cards;
mod move_tasks;
mod save_context;
mod save_ddl;
mod save_document;
mod undo;
mod update_progress;
mod withdraw_claim;

pub use self::{
    add_files::*, add_tasks::*, change_setting::*, change_tasks::*, claim_task::*,
    complete_task::*, count_tokens::*, create_workflow::*, decide::*, delete_tasks::*,
    deliver_messages::*, duplicate_workflow::*, edit_dependency::*, edit_group::*, edit_task::*,
    edit_workflow::*, enter_project::*, erase_workflow::*, group_tasks::*,
    hand_in::waits_for_checks, move_cards::*, move_tasks::*, save_context::*, save_ddl::*,
    save_document::*, undo::*, update_progress::*, withdraw_claim::*,
};
