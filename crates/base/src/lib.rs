//! Text, tokens, the home folder and private files. It knows no plan.

pub mod home;
pub mod platform;
pub mod private;
pub mod text;
pub mod time;
pub mod tokens;
pub mod wording;

pub use home::Home;
pub use time::Timestamp;
