//! Reads a results file, and hands its failed and flaky tests to the sink.

use std::io::{BufReader, Read};
use std::sync::Arc;
use std::time::Instant;

use super::blocks::{Block, Head};
use super::fault::Fault;
use super::inventory::{Lost, MOST_LISTED};
use super::lines::LineScan;
use super::results::{self, Case, Finished, Format, LineFormat, Outcome, ReadDocument, Results, Test};
use super::source::{Source, StreamId};
use super::workers::Worker;
use crate::log::{escapes, line, mask};
use crate::model::FailedTest;
use crate::text::words::shortened;

const MESSAGE_CHARACTERS: usize = 1500;

pub fn read(
    worker: &mut Worker,
    format: Format,
    head: Head,
    rest: &mut dyn Read,
    file: &Arc<Source>,
) -> Result<(), Fault> {
    let is_wrapper = results::is_wrapper_file(head.bytes(), file);
    let is_copy = !matches!(format, Format::JUnit(_));
    let mut results = Results::new(worker.options.max_parsed);
    let started = Instant::now();
    let matching_before = worker.inventory.matching_time;
    let ending = match format {
        Format::JUnit(read) => read_unscanned(worker, read, head, rest, &mut results),
        Format::Document(read) => {
            LineScan::new(worker, head, rest, file).run_with_parser(|text| read(text, &mut results))
        }
        Format::Lines(mut format) => {
            LineScan::new(worker, head, rest, file).run(|worker, block| {
                worker.keep(file, block);
                read_block(worker, &mut *format, block, file, &mut results);
            });
            format.finish(&mut results)
        }
    };
    let inventory = &mut worker.inventory;
    inventory.parsing_time += started.elapsed().saturating_sub(inventory.matching_time - matching_before);
    match (hand_over(worker, results, Parts { file, is_copy, count: 0 }, is_wrapper), ending) {
        (Some(left_out), Err(fault)) if left_out.code != fault.code => {
            worker.inventory.report(file, Lost::Content, left_out);
            Err(fault)
        }
        (left_out, ending) => ending.and(left_out.map_or(Ok(()), Err)),
    }
}

pub fn read_parsed(worker: &mut Worker, cases: Vec<Case>, file: &Arc<Source>) {
    let mut checksum = flate2::Crc::new();
    for text in cases.iter().flat_map(|case| [&case.name, &case.failure, &case.output]) {
        checksum.update(text.as_bytes());
    }
    let inventory = &mut worker.inventory;
    inventory.files.push(file.clone());
    inventory.bytes += u64::from(checksum.amount());
    inventory.digest = inventory.digest.wrapping_add(checksum.sum());
    let mut results = Results::new(worker.options.max_parsed);
    results::add_parsed(cases, &mut results);
    let is_wrapper = results::is_wrapper_file(&[], file);
    if let Some(left_out) = hand_over(worker, results, Parts { file, is_copy: false, count: 0 }, is_wrapper) {
        worker.inventory.report(file, Lost::Content, left_out);
    }
}

/// Returns what was left out of the results.
fn hand_over(worker: &mut Worker, results: Results, mut parts: Parts, is_wrapper: bool) -> Option<Fault> {
    let Finished { counts, tests, shared_output, left_out } = results.finish();
    worker.inventory.count_tests(&counts);
    for mut test in tests {
        test.is_wrapper |= is_wrapper;
        let source = parts.next(Some(&test.name), test.line);
        list(worker, &test, &source);
        worker.sink.test(&source, &test);
        if test.outcome == Outcome::Failed {
            scan_output(worker, &test.output, &source);
        } else if !test.output.is_empty() {
            // A flake's error can be searched, but it labels no run.
            let text = escapes::stripped(&test.output).as_bytes().to_vec();
            worker.keep(&source, &Block::of_lines(text, 1, 0));
        }
    }
    for (line, output) in shared_output {
        scan_output(worker, &output, &parts.next(None, line));
    }
    left_out
}

fn read_unscanned(
    worker: &mut Worker,
    read: ReadDocument,
    head: Head,
    rest: &mut dyn Read,
    results: &mut Results,
) -> Result<(), Fault> {
    let text = crate::text::reader::decoded(head.bytes().chain(rest), Some(encoding_rs::UTF_8));
    let ending = read(&mut BufReader::with_capacity(64 << 10, text), results);
    worker.recycle(head.buffer);
    ending
}

/// The lines that are not the format's own go to the sink as a log, with the others left blank.
fn read_block(
    worker: &mut Worker,
    format: &mut dyn LineFormat,
    block: &Block,
    file: &Arc<Source>,
    results: &mut Results,
) {
    if block.is_window() {
        return;
    }
    let mut log = Vec::new();
    let mut next_line = block.first_line;
    for (number, text) in line::numbered(block.text(), block.first_line) {
        if !format.read_line(number, &String::from_utf8_lossy(text), results) {
            let line_ends = (number - next_line) as usize;
            if line_ends == 0 && !log.is_empty() {
                log.push(b'\r');
            }
            log.resize(log.len() + line_ends, b'\n');
            log.extend_from_slice(text);
            next_line = number;
        }
    }
    if !log.trim_ascii().is_empty() {
        log.push(b'\n');
        worker.sink.log(file, &Block::of_lines(log, block.first_line, block.offset));
    }
}

/// Numbers the streams within one file.
struct Parts<'a> {
    file: &'a Source,
    is_copy: bool,
    count: u32,
}

impl Parts<'_> {
    fn next(&mut self, test: Option<&str>, line: u64) -> Arc<Source> {
        self.count = self.count.saturating_add(1);
        Arc::new(Source {
            id: StreamId { part: self.count, ..self.file.id },
            test: test.map(str::to_owned),
            line: Some(line),
            is_copy: self.is_copy,
            ..self.file.clone()
        })
    }
}

fn list(worker: &mut Worker, test: &Test, source: &Source) {
    let inventory = &mut worker.inventory;
    inventory.offered_tests += 1;
    if test.outcome == Outcome::Flaky && inventory.flakes.len() < MOST_LISTED {
        inventory.flakes.push((source.id, mask::mask(&test.name)));
    } else if test.outcome == Outcome::Failed && inventory.failures.len() < MOST_LISTED {
        let failed = FailedTest {
            name: mask::mask(&test.name),
            class: mask::mask(&test.class),
            test_id: None,
            file: source.path.to_string(),
            line: test.line,
            message: message(test),
            wrapper: test.is_wrapper,
            explained_by: Vec::new(),
        };
        inventory.failures.push((source.id, failed));
    }
}

/// The start of the failure's own text, or of the test's output if it has none.
fn message(test: &Test) -> String {
    let text = Some(test.failure_text()).filter(|text| !text.trim().is_empty()).unwrap_or(&test.output);
    let start = escapes::stripped(mask::start_of(text, 8 * MESSAGE_CHARACTERS));
    let lines: Vec<&str> = start.trim().lines().filter(|line| !line.trim().is_empty()).collect();
    shortened(&mask::mask(&lines.join("\n")), MESSAGE_CHARACTERS).into_owned()
}

fn scan_output(worker: &mut Worker, output: &str, source: &Arc<Source>) {
    if !output.is_empty() {
        let mut text = output.as_bytes();
        let head = Head::read(&mut text, worker.buffer());
        LineScan::new(worker, head, &mut text, source).run(|worker, block| worker.keep(source, block));
    }
}
