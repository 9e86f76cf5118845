//! Test results. Each format has a reader that lists its cases, and `attempts` merges those into tests.

mod attempts;
mod case;
mod ctrf;
mod cucumber;
mod format;
mod go;
mod go_package;
mod json;
mod junit;
mod meter;
mod nunit;
mod tap;
mod tap_line;
#[cfg(test)]
mod tests;
mod totals;
mod trx;
mod xml;
mod xunit;

pub use attempts::{Finished, Results};
pub use case::{Case, Outcome, Test, message_and_trace};
pub use format::{Format, LineFormat, ReadDocument, check_name, is_wrapper_file};
pub use junit::add_parsed;
