//! xcodebuild's verdict, and XCTest as xcpretty and xcbeautify shorten it.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] = &[
    Extractor::new(
        "xctest",
        &[", XCT", ", failed - ", ", Asynchronous wait", ") failed: ", ") failed\n"],
        shortened,
    ),
    Extractor::new("xcodebuild", &["Testing failed:"], failed_testing),
];

/// A test is marked as it fails, and listed again at the end above its place.
fn shortened(line: Line<'_>) -> Option<Sighting<'_>> {
    let [mark, name, message] = line.groups(regex!(r"^(✗ |✖ )?(\w+), (.+)"))?;
    let place = line.following().next().and_then(|next| next.groups(regex!(r"^(/.+):(\d+)$")));
    match place {
        Some([file, number]) => {
            Some(Sighting::of_test(Kind::Test, name, line).saying(message).at(file, number))
        }
        None => (!mark.is_empty()).then(|| Sighting::of_test(Kind::FailedName, name, line).saying(message)),
    }
}

fn failed_testing(head: Line<'_>) -> Option<Sighting<'_>> {
    let last = head.last_nested();
    Some(Sighting::new(Kind::Conclusion, head.body(last).next()?).spanning(head, last))
}
