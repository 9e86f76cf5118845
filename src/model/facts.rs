use std::collections::BTreeMap;

/// What is known about a run as a whole: `version`, `platform`, `result` and so on.
pub type Facts = BTreeMap<String, String>;
