//! A built-in file with its YAML and its regexes parsed. `build.rs` does that, since it would take most of a short
//! scan's time.

use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use crate::yaml::Node;

#[derive(Deserialize, Serialize)]
pub struct Prepared<'a> {
    pub name: &'a str,
    /// Without the examples.
    pub text: &'a str,
    /// `None` unless the text is one valid document. It is then parsed like any other, which names the mistake.
    #[serde(borrow)]
    pub root: Option<Node<'a>>,
    pub regexes: Regexes<'a>,
}

/// Each regex as it is written, whether it ignores case, and its analysis.
pub type Regexes<'a> = Vec<(&'a str, bool, Analysis)>;
