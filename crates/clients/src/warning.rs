use serde::Serialize;

/// What a person should know about a change that can still be made.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum InstallWarning {
    #[error(
        "{client} was not found on this machine. The entry will be there when it is installed."
    )]
    NotFound { client: String },
    #[error(
        "The entry holds a path of this machine, so keep it out of commits. {client} may ask you \
         to trust the project or approve the server."
    )]
    InProject { client: String },
    #[error(
        "The data folder and environment come from the entry '{name}', which was kept. Remove it, \
         or {client} will list each tool twice."
    )]
    PredecessorKept { name: String, client: String },
    #[error("Left out arguments that the new server does not take: {arguments}")]
    ArgumentsDropped { arguments: String },
    #[error(
        "The data folder {folder} is relative or holds a variable that {client} does not fill in, \
         so the server may not start. Run: workflow-manager install {target} --data-dir FOLDER"
    )]
    UnusableStore { folder: String, client: String, target: String },
    #[error("The installed copy is of the newer version {version}, and was kept.")]
    NewerCopy { version: String },
    #[error("The entry in {file} is not one that an install made, so it was left.")]
    NotOurs { file: String },
    #[error("The entry in {file} is {client}'s too, so it was left. Remove it from {client}.")]
    SharedEntry { file: String, client: String },
    #[error("{client} will not run this until you change the setting {setting} in {file}.")]
    Barred { client: String, file: String, setting: String },
}
