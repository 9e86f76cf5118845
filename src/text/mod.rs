//! Text in memory: lines, escapes, timestamps, masking and YAML. Nothing here does I/O.

pub mod encoding;
pub mod escapes;
pub mod failure;
pub mod line;
pub mod mask;
pub mod records;
pub mod shape;
pub mod time;
pub mod words;
pub mod xml;
pub mod yaml;
pub mod yaml_writer;
