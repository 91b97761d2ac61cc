//! Whole plans on their way in and out. Readers of any format make a [`Plan`]; the rules by
//! which one is repaired, recognised and stored are all here.

mod cycles;
mod export;
mod files;
mod finding;
mod fit;
mod import;
mod links;
mod no_plan;
mod origin;
mod parts;
mod paths;
mod plan;
mod prepare;
mod project;
mod recognise;
mod report;
mod write;

pub use files::SourceFiles;
pub use finding::{Finding, FindingKind};
pub use import::{Import, Stage, Step};
pub use no_plan::NoPlan;
pub use origin::{Source, SourceFormat};
pub use parts::ImportPart;
pub use plan::{
    Pause, Plan, PlanAgent, PlanContext, PlanGroup, PlanNote, PlanOutput, PlanProject, PlanTask,
    Reference,
};
pub use report::{ImportReport, ImportedWorkflow, PreviewTask};

pub(crate) use fit::TIMES;
pub(crate) use origin::Origin;
pub(crate) use paths::{PortablePaths, leads_outside};
