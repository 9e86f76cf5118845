//! Turns the paths and links on a command line into runs, and scans them.

mod each;
mod limits;
mod reading;
mod selection;

#[cfg(feature = "server")]
pub use limits::Limits;
pub use reading::Reading;
pub use selection::{Plan, Selection, Target};
