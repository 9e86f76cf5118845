//! Lists the members of tar and zip archives.

mod inflate;
pub mod tar;
pub mod zip;

use std::io::Read;

use crate::input::fault::{Fault, Origin};

pub enum Content<'a> {
    File {
        reader: &'a mut dyn Read,
        origin: Origin,
        /// Whether the archive has ended in this member, which explains any trouble with it.
        is_cut: &'a dyn Fn() -> bool,
    },
    /// A member of a zip that is read front to back. Where it fails, the next one cannot be found.
    StreamedFile(&'a mut dyn Read),
    Unreadable(Fault),
    /// A folder or a link.
    Nothing,
}

/// Reads one member, given its name. An error ends the archive.
pub type Visit<'v> = &'v mut dyn FnMut(&str, Content) -> Result<(), Fault>;
