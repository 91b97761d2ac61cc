//! Whole plans on their way in and out. Readers of any format make a [`Plan`]; the rules by
//! which one is repaired, recognised and stored are all here.

mod cycles;
mod export;
mod files;
mod fit;
mod import;
mod links;
mod parts;
mod place;
mod plan;
mod prepare;
mod project;
mod recognise;
mod report;
mod write;

pub use self::export::{export, export_all};
pub use self::files::SourceFiles;
pub use self::import::{Import, has_workflows, import, preview_import};
pub use self::parts::{ImportPart, parts_of_import};
pub use self::plan::{
    Plan, PlanAgent, PlanContext, PlanGroup, PlanNote, PlanOutput, PlanProject, PlanTask, Reference,
};
pub use self::project::likely_project;
pub use self::report::{ImportProgress, ImportReport, ImportStage, ImportedWorkflow, PreviewTask};
