//! GitHub Actions annotations.

use crate::text::words::{inert, shortened};

/// The runner cuts a message at 4,096 characters.
const MESSAGE_CHARACTERS: usize = 4000;

/// One workflow command on one line, whatever the text holds.
pub fn annotation(level: &str, properties: &[(&str, String)], message: &str) -> String {
    // The runner also obeys its older `##[command]` form, anywhere in a line.
    let escape = |text: &str| {
        text.split('\n')
            .map(|line| inert(line).replace('%', "%25").replace("##[", "## ["))
            .collect::<Vec<_>>()
            .join("%0A")
    };
    let property = |(name, value): &(&str, String)| {
        format!("{name}={}", escape(value).replace(':', "%3A").replace(',', "%2C"))
    };
    format!(
        "::{level} {}::{}\n",
        properties.iter().map(property).collect::<Vec<_>>().join(","),
        escape(&shortened(message, MESSAGE_CHARACTERS))
    )
}
