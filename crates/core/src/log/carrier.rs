//! Finds a program's own text behind whatever carried it into the log.
//!
//! `#10 18.23 web:build: npm error code 1` is npm's line, inside Turborepo's prefix, inside BuildKit's.
//! Each function here takes one prefix off. They are plain code and not regexes, because every scan
//! needs them and should not wait for them to compile.

type Carrier = fn(&str) -> Option<&str>;

/// Prefixes that no program starts a message with. Each takes one space with it, so indentation survives.
const CERTAIN: &[Carrier] = &[
    annotation,
    buildkit,
    zuul,
    clock,
    taskcluster,
    replica,
    container,
    task,
    script,
    scoped_package,
    cloud_build,
    packer,
    ant,
];

/// Prefixes that may as well be the start of the message.
const POSSIBLE: &[Carrier] = &[indentation, brackets, pod, journal, klog, bar, service, node_number, name];

/// No real line is wrapped more often.
const MOST_PREFIXES: usize = 12;

/// The line without the prefixes that certainly are not the program's.
pub fn strip(mut line: &str) -> &str {
    for _ in 0..MOST_PREFIXES {
        match CERTAIN.iter().find_map(|carrier| carrier(line)) {
            Some(rest) => line = rest,
            None => break,
        }
    }
    line
}

/// Every end of `line` that may be the program's own text, from the whole line on.
pub fn readings(line: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(line), |rest| {
        CERTAIN.iter().chain(POSSIBLE).find_map(|carrier| carrier(rest)).filter(|_| !is_warning(rest))
    })
    .take(MOST_PREFIXES)
}

/// The same, and also behind the level at which a harness logs a program's lines, such as `INFO - `.
/// The harness chooses that level, so it says nothing of whether a test failed.
pub fn readings_with_levels(line: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(line), |rest| {
        CERTAIN.iter().chain([&(level as Carrier)]).chain(POSSIBLE).find_map(|carrier| carrier(rest))
    })
    .take(MOST_PREFIXES)
}

/// `INFO - `, `ERROR: ` or `WARN  `.
pub fn level(line: &str) -> Option<&str> {
    let levels = ["DEBUG", "INFO", "WARNING", "WARN", "ERROR", "CRITICAL", "FATAL"];
    let rest = levels.iter().find_map(|level| line.strip_prefix(level))?;
    [" - ", ": ", " "].iter().find_map(|gap| rest.strip_prefix(gap))
}

/// A tool that only warns of an error goes on, so the level belongs to the message.
fn is_warning(line: &str) -> bool {
    ["##[warning]", "[WARN", "[warn"].iter().any(|level| line.starts_with(level))
}

/// The text after a run of at least one character of a kind.
fn after(text: &str, is_of_kind: impl Fn(char) -> bool) -> Option<&str> {
    let rest = text.trim_start_matches(is_of_kind);
    (rest.len() < text.len()).then_some(rest)
}

fn after_digits(text: &str) -> Option<&str> {
    after(text, |c| c.is_ascii_digit())
}

fn is_of_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// A prefix ends in a space, unless the line that it carries is empty.
fn after_space(text: &str) -> Option<&str> {
    if text.is_empty() { Some(text) } else { text.strip_prefix(' ') }
}

/// GitHub's and Azure's `##[error]`, and the `::error file=a.py::` with which a program asks for one.
fn annotation(line: &str) -> Option<&str> {
    if let Some(properties) = line.strip_prefix("::error") {
        return Some(properties.split_once("::")?.1);
    }
    let rest = line.strip_prefix("##[")?;
    rest.strip_prefix("error]").or_else(|| rest.strip_prefix("warning]"))
}

/// `#10 18.23 `, and the bare `18.23 ` with which BuildKit repeats a failed step's output. Its seconds have
/// four digits or more.
fn buildkit(line: &str) -> Option<&str> {
    let time = match line.strip_prefix('#') {
        Some(step) => after_digits(step)?.strip_prefix(' ')?,
        None => line,
    };
    let rest = after_digits(after_digits(time)?.strip_prefix('.')?)?;
    after_space(rest).filter(|_| time.len() < line.len() || time.len() - rest.len() == "18.23".len())
}

/// `10:00:01 `, `[2026-03-02 10:00:01.123] `, Netlify's `1:00:01 PM: `, and TeamCity's `[10:00:01]W: [Step 1/2] `.
pub fn clock(line: &str) -> Option<&str> {
    let Some(inner) = line.strip_prefix('[') else {
        let rest = after_time(line)?;
        return after_gap(rest.strip_prefix(':').unwrap_or(rest));
    };
    let rest = after_time(inner)?.strip_prefix(']')?;
    let Some(rest) = rest.strip_prefix([' ', 'i', 'W', 'E', 'F']).and_then(|rest| rest.strip_prefix(':'))
    else {
        return after_space(rest);
    };
    let rest = rest.trim_start_matches('\t');
    let rest = after_space(rest).unwrap_or(rest);
    brackets(rest).filter(|_| rest.starts_with("[Step ")).or(Some(rest))
}

/// Jenkins puts one space after its clock, or two in a pipeline. Indentation is nearly always even, which tells.
fn after_gap(text: &str) -> Option<&str> {
    let spaces = text.len() - text.trim_start_matches(' ').len();
    text.strip_prefix("  ").filter(|_| spaces.is_multiple_of(2)).or_else(|| after_space(text))
}

fn after_time(text: &str) -> Option<&str> {
    let hour = after_date(text).unwrap_or(text);
    let minute = after_digits(hour).filter(|rest| hour.len() - rest.len() <= 2)?.strip_prefix(':')?;
    let mut rest = after_digits(after_digits(minute)?.strip_prefix(':')?)?;
    rest = rest.strip_prefix(['.', ',']).and_then(after_digits).unwrap_or(rest);
    if let Some(offset) = rest.strip_prefix(['+', '-']).and_then(after_digits) {
        return offset.strip_prefix(':').and_then(after_digits).or(Some(offset));
    }
    ["Z", " AM", " PM", " UTC", " GMT"].iter().find_map(|end| rest.strip_prefix(end)).or(Some(rest))
}

/// `2026-03-02 `, `2026/03/02 `, `Mar  2 `, or `Mon, 02 Mar 2026 ` as on GitHub's page.
fn after_date(text: &str) -> Option<&str> {
    let day = match text.as_bytes() {
        [b'1' | b'2', _, _, _, b'-' | b'/', _, _, b'-' | b'/', ..] => &text[8..],
        [b'F'..=b'W', _, _, b',', b' ', _, _, b' ', _, _, _, b' ', ..] => &text[12..],
        [b'A'..=b'S', b'a'..=b'u', b'b'..=b'y', b' ', ..] => text[4..].trim_start(),
        _ => return None,
    };
    after_digits(day)?.strip_prefix([' ', 'T'])
}

/// `[task 2026-03-02T10:00:01.123Z] `, with other words for other phases.
fn taskcluster(line: &str) -> Option<&str> {
    let time = after(line.strip_prefix('[')?, |c| c.is_ascii_lowercase() || c == ':')?.strip_prefix(' ')?;
    after_space(
        after_time(time).filter(|rest| time[..time.len() - rest.len()].ends_with('Z'))?.strip_prefix(']')?,
    )
}

/// Zuul's `2026-03-02 10:00:01.123456 | controller | `. Only that clock tells it from a row of a table.
fn zuul(line: &str) -> Option<&str> {
    let rest =
        after_time(line).filter(|rest| line.len() - rest.len() == "2026-03-02 10:00:01.123456".len())?;
    service(rest.strip_prefix(" | ")?)
}

/// Compose's `web-1  | `. Only the number tells it from a row of a table.
fn replica(line: &str) -> Option<&str> {
    let rest = service(line)?;
    let (_, number) = line.split_once(' ')?.0.rsplit_once(['-', '_'])?;
    after_digits(number)?.is_empty().then_some(rest)
}

/// `postgres  | `: a container or a host, or else the first cell of a row.
fn service(line: &str) -> Option<&str> {
    let name = Some(line).filter(|line| line.starts_with(|c: char| c.is_ascii_lowercase()))?;
    after_space(after(after(name, is_of_name)?, |c| c == ' ')?.strip_prefix('|')?)
}

/// kubectl's `[pod/web-1/app] ` and Tekton's `[build : compile] `.
fn container(line: &str) -> Option<&str> {
    let rest = brackets(line)?;
    (line.starts_with("[pod/") || line[..line.len() - rest.len()].contains(" : ")).then_some(rest)
}

fn brackets(line: &str) -> Option<&str> {
    after_space(line.strip_prefix('[')?.split_once(']')?.1)
}

/// Turborepo's `web:build: `. A file and its line, `a.go:12: `, is none.
fn task(line: &str) -> Option<&str> {
    let script = after(line, |c| (is_of_name(c) && c != '.') || matches!(c, '@' | '/'))?.strip_prefix(':')?;
    let rest =
        after(script, |c| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_' | ':'))?;
    let script = &script[..script.len() - rest.len()];
    let is_script = script.starts_with(|c: char| c.is_ascii_lowercase()) && script.ends_with(':');
    after_space(rest).filter(|_| is_script)
}

/// pnpm's `packages/web build: `.
fn script(line: &str) -> Option<&str> {
    const USUAL: [&str; 6] = ["build", "test", "lint", "typecheck", "install", "postinstall"];
    let rest = after(line, |c| is_of_name(c) || matches!(c, '@' | '/'))?;
    let folder = &line[..line.len() - rest.len()];
    let rest = rest.strip_prefix(' ')?;
    let message = after(rest, |c| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | ':'))?;
    let script = rest[..rest.len() - message.len()].strip_suffix(':')?;
    let is_usual = USUAL.contains(&script.split(':').next()?);
    after_space(message).filter(|_| is_usual && (folder == "." || folder.contains('/')))
}

/// Lerna's and Nx's `@shop/web: `.
fn scoped_package(line: &str) -> Option<&str> {
    let package = after(line.strip_prefix('@')?, is_of_name)?.strip_prefix('/')?;
    after_space(after(package, is_of_name)?.strip_prefix(':')?)
}

/// `Step #1: ` and `Step #1 - "build": `.
fn cloud_build(line: &str) -> Option<&str> {
    let rest = after_digits(line.strip_prefix("Step #")?)?;
    let rest =
        rest.strip_prefix(" - \"").and_then(|name| name.split_once('"')).map_or(rest, |(_, rest)| rest);
    after_space(rest.strip_prefix(':')?)
}

/// `==> amazon-ebs.base: `, which Vagrant writes too.
fn packer(line: &str) -> Option<&str> {
    after_space(after(line.strip_prefix("==> ")?, is_of_name)?.strip_prefix(':')?)
}

/// `    [javac] `. Ant fills a task's name up to twelve columns.
fn ant(line: &str) -> Option<&str> {
    let task = line.trim_start_matches(' ').strip_prefix('[')?;
    let rest = after(task, |c| c.is_ascii_lowercase() || c == '-')?.strip_prefix(']')?;
    let is_filled = line.starts_with(' ') && line.len() - rest.len() == "    [javac]".len();
    after_space(rest).filter(|_| (is_filled && !is_warning(line.trim_start())) || task.starts_with("junit"))
}

fn indentation(line: &str) -> Option<&str> {
    after(line, |c| c == ' ' || c == '\t')
}

/// stern's `web-5d9c7b-x2k4p app `, perhaps after a namespace.
fn pod(line: &str) -> Option<&str> {
    let mut rest = line;
    for _ in 0..2 {
        let (word, next) = rest.split_once(' ').filter(|(word, _)| word.chars().all(is_of_name))?;
        if word.rsplit_once('-').is_some_and(|(_, suffix)| is_pod_suffix(suffix)) {
            return after_space(after(next, is_of_name)?);
        }
        rest = next;
    }
    None
}

/// A StatefulSet numbers its pods, and other names are drawn from an alphabet without vowels.
fn is_pod_suffix(suffix: &str) -> bool {
    after_digits(suffix) == Some("") || (suffix.len() == 5 && !suffix.contains(['a', 'e', 'i', 'o', 'u']))
}

/// `master-0 kubelet[812]: `, after the journal's clock.
fn journal(line: &str) -> Option<&str> {
    let unit = after(after(line, is_of_name)?.strip_prefix(' ')?, is_of_name)?;
    after_digits(unit.strip_prefix('[')?)?.strip_prefix("]: ")
}

/// `E0520 19:37:48.123456 1 sync.go:88] `
fn klog(line: &str) -> Option<&str> {
    let time = after_digits(line.strip_prefix(['I', 'W', 'E', 'F'])?)?.strip_prefix(' ')?;
    Some(after_time(time)?.split_once("] ")?.1)
}

/// The edge of a box, as act, Zuul and Terraform draw it, and BuildKit's step number on its own.
fn bar(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(['|', '│']).or_else(|| after_digits(line.strip_prefix('#')?))?;
    after_space(rest)
}

/// MSBuild's `2>`.
fn node_number(line: &str) -> Option<&str> {
    after_digits(line)?.strip_prefix('>')
}

/// The name of a package, a builder, a host or a script: `web: `, `web build: `. A word with which a program
/// qualifies what follows is none, since `expected: disk full` does not say that the disk is full.
fn name(line: &str) -> Option<&str> {
    const QUALIFIERS: [&str; 16] = [
        "actual", "debug", "example", "expect", "expected", "got", "hint", "ignored", "ignoring", "info",
        "note", "retrying", "want", "wanted", "warn", "warning",
    ];
    let (words, rest) = line.split_once(": ")?;
    let (name, script) = words.split_once(' ').unwrap_or((words, "build"));
    let is_name = name.chars().all(|c| (is_of_name(c) && !c.is_ascii_uppercase()) || c == '/');
    let is_script = name.contains('/') || ["build", "test", "lint", "install"].contains(&script);
    (is_name && is_script && !script.contains(' ') && !QUALIFIERS.contains(&name)).then_some(rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MESSAGE: &str = "npm error code ECONNRESET";

    #[test]
    fn a_certain_prefix_goes_and_indentation_stays() {
        for prefix in [
            "##[error]",
            "#10 18.23 ",
            "10:00:01 ",
            "[2026-03-02 10:00:01,123] ",
            "2026-03-02T10:00:01.5+02:00 ",
            "Mar  2 10:00:01 ",
            "Mon, 02 Mar 2026 10:00:01 GMT ",
            "1:00:01 PM: ",
            "[10:00:01]W:\t [Step 2/3] ",
            "[10:00:01] :\t [Step 2/3] ",
            "[task 2026-03-02T10:00:01.123Z] 10:00:01 ",
            "web-1  | ",
            "2026-03-02 10:00:01.123456 | controller | ",
            "[pod/web-5d9c7b-x2k4p/app] ",
            "[build : compile] ",
            "@shop/web:test:unit: ",
            "packages/web build: ",
            "@shop/web: ",
            "Step #1 - \"build\": ",
            "==> amazon-ebs.base: ",
            "    [javac] ",
            "#10 18.23 web:build: ",
        ] {
            assert_eq!(strip(&format!("{prefix}  at {MESSAGE}")), format!("  at {MESSAGE}"), "{prefix}");
        }
    }

    #[test]
    fn a_possible_prefix_gives_another_reading() {
        for prefix in [
            "    ",
            "[compile] ",
            "18.23 ",
            "shop web-5d9c7b-x2k4p app ",
            "db-0 postgres ",
            "Mar  2 10:00:01 master-0 kubelet[812]: E0520 19:37:48.123456 1 sync.go:88] ",
            "[CI/test]   | ",
            "    amazon-ebs: ",
            "web build: ",
            "2>",
            "postgres  | ",
        ] {
            let line = format!("{prefix}{MESSAGE}");
            assert!(readings(&line).any(|reading| reading == MESSAGE), "{prefix}");
        }
    }

    #[test]
    fn the_start_of_a_message_is_no_prefix() {
        for line in
            ["a.go:12: got 2", "Makefile:4: *** missing separator", "3 | let a = 1;", "std::io: closed"]
        {
            assert_eq!(strip(line), line);
        }
        for start in [
            "checking that we never print ",
            "expected: ",
            "warning: ",
            "##[warning]",
            "[WARNING] ",
            "  [warning] ",
        ] {
            let line = format!("{start}{MESSAGE}");
            assert!(readings(&line).all(|reading| reading != MESSAGE), "{start}");
        }
    }

    #[test]
    fn a_row_of_a_table_keeps_its_cells() {
        for row in
            ["| update_not_possible |", "| name | value |", "name | value", "name   |", "cart.js | 80 | 75"]
        {
            for prefix in ["", "10:00:01 ", "web-1  | ", "2026-03-02 10:00:01.123456 | controller | "] {
                assert_eq!(strip(&format!("{prefix}{row}")), row, "{prefix}");
            }
        }
    }

    proptest! {
        #![proptest_config(bugsig_testing::seeded(2000))]
        #[test]
        fn every_reading_is_an_end_of_the_line(line in "(#1 |1\\.2 |\\[|\\] |10:00:01|2026-é3-|Mar |a:b:|é| \\| |:|a-1 b | ){0,8}") {
            prop_assert!(readings(&line).chain([strip(&line)]).all(|reading| line.ends_with(reading)));
        }
    }
}
