//! Every key of the language, with what it means. The parser and the JSON Schema both read these tables.

/// The newest version of the language that this build reads.
pub const SCHEMA: i64 = 1;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub meaning: &'static str,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// A list of strings, or one string.
    Texts,
    Integer,
    Flag,
    Choice(&'static [&'static str]),
    /// A map from any name to this shape.
    MapOf(&'static Shape),
    /// A value or `{regex: PATTERN}`.
    FieldValue,
    Clause,
    Clauses,
    /// A list of maps with these keys.
    ListOf(&'static [Key]),
}

const fn key(name: &'static str, shape: Shape, meaning: &'static str) -> Key {
    Key { name, shape, meaning }
}

pub const KINDS: [&str; 3] = ["cause", "symptom", "noise"];
pub const OUTCOMES: [&str; 2] = ["failed", "flaky"];
pub const ANSWERS: [&str; 3] = ["match", "no-match", "inconclusive"];
pub const ORIGINS: [&str; 2] = ["real", "built"];
pub const FORMS: [&str; 8] = ["text", "regex", "message", "failure", "test", "object", "any", "not"];
pub const SUBJECTS: [&str; 3] = ["test", "code", "step"];
pub const FAILURE_KINDS: [&str; 4] = ["test", "code", "crash", "error"];
pub const EXTENTS: [&str; 3] = ["line", "indented", "paragraph"];

pub const SIGNATURE: &[Key] = &[
    key("schema", Shape::Integer, "The version of the signature language. The default is 1."),
    key("id", Shape::Text, "A unique name of lower-case letters, digits and hyphens."),
    key("title", Shape::Text, "What went wrong, in one line."),
    key(
        "kind",
        Shape::Choice(&KINDS),
        "A cause explains a failure, a symptom has some other cause, and noise is harmless.",
    ),
    key("match", Shape::Clauses, "Clauses that must all hold."),
    key("bugs", Shape::Texts, "rhbz#123, PROJ-123, owner/repo#123 or a URL."),
    key("description", Shape::Text, "What the bug is and how to recognise it."),
    key("workaround", Shape::Text, "What to do once it matches."),
    key("references", Shape::Texts, "Where the message or the bug is documented."),
    key("labels", Shape::Texts, "Tags for the run, beside the id."),
    key("priority", Shape::Integer, "Higher ranks first within a kind. The default is 0."),
    key("retry", Shape::Flag, "Whether running the job again is the right response."),
    key("fallback", Shape::Flag, "Whether it is reported only for failures that no other cause explains."),
    key("owner", Shape::Text, "Who looks after this failure, such as @shop/pricing."),
    key(
        "quarantine",
        Shape::Text,
        "The last day on which this failure blocks no run, at most 90 days from today.",
    ),
    key("fingerprints", Shape::Texts, "For a label, in place of `match`: the failures that it explains."),
    key("fingerprint", Shape::Text, "Written by release 0.2, and now ignored."),
    key(
        "explains",
        Shape::Texts,
        "Regexes for the test names and failure texts that this cause explains, wherever its evidence is.",
    ),
    key(
        "retold_as",
        Shape::Texts,
        "Regexes for what its program prints within 12 lines of a hit, in words that other failures have too.",
    ),
    key(
        "applies",
        Shape::MapOf(&Shape::Texts),
        "The allowed values of facts. version and upgraded_from take ranges.",
    ),
    key("fixed_in", Shape::Texts, "The first fixed version of each release stream."),
    key("examples", Shape::ListOf(EXAMPLE), "The signature's tests."),
    key(
        "allow",
        Shape::MapOf(&Shape::Text),
        "Warnings of `signature check` to accept, each with the reason.",
    ),
];

pub const CLAUSE: &[Key] = &[
    key("text", Shape::Text, "A line that contains this string."),
    key("regex", Shape::Text, "A line in which this pattern is found. Named groups are captures."),
    key(
        "message",
        Shape::Text,
        "A line whose program's own text starts with this pattern, behind any prefix.",
    ),
    key("failure", Shape::Text, "A failure that was found, whose message or causes have this regex."),
    key("test", Shape::Text, "A failed test whose name has this regex."),
    key("object", Shape::Text, "A Kubernetes object of this kind."),
    key("any", Shape::Clauses, "A hit of any of these clauses."),
    key("not", Shape::Clause, "Holds when this clause has no hit that fits the earlier ones."),
    key("outcome", Shape::Choice(&OUTCOMES), "Which tests a test clause selects. The default is failed."),
    key(
        "of",
        Shape::Texts,
        "Which failures a failure clause selects: those of a test, of the code or of a step.",
    ),
    key("tool", Shape::Texts, "The tools whose failures a failure clause selects."),
    key("step", Shape::Text, "A regex for the name of the step whose failures a failure clause selects."),
    key("fields", Shape::MapOf(&Shape::FieldValue), "Dotted paths in the object, and their values."),
    key("name", Shape::Text, "Lets later clauses refer to this hit."),
    key("ignore_case", Shape::Flag, "For text, regex, message, failure and test."),
    key("files", Shape::Texts, "Globs on the path within the run."),
    key(
        "same",
        Shape::Texts,
        "Attributes or captures that must equal those of the nearest earlier clause that has them.",
    ),
    key("after", Shape::Text, "The name of an earlier clause whose hit comes first."),
    key("before", Shape::Text, "The name of an earlier clause whose hit comes later."),
    key("near", Shape::Text, "The name of an earlier clause whose hit comes first or later."),
    key("within", Shape::Text, "The greatest distance: 90s, 5m, 2h or 10 lines."),
    key(
        "context",
        Shape::Flag,
        "Whether its hits only say that the rest applies, and so explain no failure.",
    ),
    key("count", Shape::Integer, "At least this many hits."),
    key("where", Shape::Text, "A CEL condition on self, earlier named hits and run."),
];

pub const EXAMPLE: &[Key] = &[
    key("name", Shape::Text, "What the example shows."),
    key("expect", Shape::Choice(&ANSWERS), "The signature's answer on it."),
    key("origin", Shape::Choice(&ORIGINS), "Whether the text was recorded or made up."),
    key("log", Shape::Text, "Text, as if pasted."),
    key("files", Shape::MapOf(&Shape::Text), "The paths and contents of a run's files."),
    key("facts", Shape::MapOf(&Shape::Text), "Facts about the run."),
];

pub const EXTRACTOR: &[Key] = &[
    key("schema", Shape::Integer, "The version of the signature language. The default is 1."),
    key("extractor", Shape::Text, "The tool's name, as reports show it."),
    key(
        "failure",
        Shape::Texts,
        "Regexes for the line that reports a failure. Groups: text, test, suite, file, line.",
    ),
    key("kind", Shape::Choice(&FAILURE_KINDS), "What such a line reports. The default is a failed test."),
    key(
        "extent",
        Shape::Choice(&EXTENTS),
        "The lines below it that belong to its report. The default is none.",
    ),
    key("continues", Shape::Texts, "Regexes for further lines below it that belong to its report."),
    key("ends_before", Shape::Texts, "The report goes on up to a line with one of these regexes."),
    key(
        "heading",
        Shape::Texts,
        "Regexes for a line above it that names its test. Groups: test, suite, file, line.",
    ),
    key(
        "starts_after",
        Shape::Texts,
        "The report also has the lines above it, back to one with one of these regexes.",
    ),
    key("reason", Shape::Texts, "Regexes for the report's line that says why. Groups: text, file, line."),
    key("passed", Shape::Texts, "Regexes for a test that passed. Groups: test, suite."),
    key(
        "retries",
        Shape::Flag,
        "Whether the tool tries a failed test again, so that a later pass makes it a flake.",
    ),
    key(
        "summary",
        Shape::Texts,
        "Regexes for the lines that end the tool's run. The group count has its failed tests.",
    ),
    key("references", Shape::Texts, "Where the tool's output is documented."),
    key("examples", Shape::ListOf(EXTRACTOR_EXAMPLE), "The extractor's tests."),
];

pub const EXTRACTOR_EXAMPLE: &[Key] = &[
    key("name", Shape::Text, "What the example shows."),
    key("origin", Shape::Choice(&ORIGINS), "Whether the text was recorded or made up."),
    key("log", Shape::Text, "The tool's output."),
    key("failures", Shape::ListOf(EXPECTED_FAILURE), "All that must be found in it, in order."),
];

pub const EXPECTED_FAILURE: &[Key] = &[
    key("text", Shape::Text, "A part of the line that says why."),
    key("test", Shape::Text, "The test's name."),
    key("source", Shape::Text, "The place in the project, as FILE:LINE."),
];
