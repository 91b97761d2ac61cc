//! Text, tokens, the home folder and private files. It knows no plan.

pub mod home;
mod object;
pub mod platform;
pub mod private;
pub mod text;
pub mod time;
pub mod tokens;
pub mod wording;

pub use home::Home;
pub use object::IsEmpty;
pub use time::Timestamp;
