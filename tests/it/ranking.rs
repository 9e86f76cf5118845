//! From a failure or a report to its bug: the order, the confidence, and `bugs tune`.

use serde_json::{Value, json};

use crate::bugs::{import, lines, with};
use crate::support::served::Served;
use crate::support::{Sandbox, assert_has, column, utf16};

const NO_RATE: &str = "java.lang.IllegalStateException: no tax rate for region Utopia";
const UPLOAD_REPORT: &str = "Thumbnails of large photos come out rotated, and the gallery shows them sideways.\n\
                             The upload failed once too, but that may be unrelated.\n\
                             It seems that the orientation in the photo's metadata is ignored.";

fn trace(message: &str, class: &str, method: &str) -> String {
    format!(
        "{message}\n\tat shop.{class}.{method}({class}.java:41)\n\tat shop.Checkout.submit(Checkout.java:12)\n\
         \tat java.base/java.lang.Thread.run(Thread.java:833)\n"
    )
}

fn null_in(class: &str, method: &str) -> String {
    trace("java.lang.NullPointerException", class, method)
}

/// A made-up word for each number.
fn word(number: usize) -> String {
    let syllables = ["ba", "ko", "mi", "zu", "ra", "fo", "ni", "tu", "ga", "lo"];
    format!("{number:03}").bytes().map(|digit| syllables[usize::from(digit - b'0')]).collect::<String>() + "x"
}

fn tracker() -> Sandbox {
    let others = (0..40).map(|number| {
        json!({"id": format!("N-{number}"), "title": format!("The {} page is slow", word(number)), "body": "It takes a minute."})
    });
    let bugs = [
        json!({"id": "S-1", "title": "Checkout crashes", "body": null_in("Coupon", "redeem")}),
        json!({"id": "S-2", "title": "Checkout crashes", "body": null_in("Basket", "weigh")}),
        json!({"id": "S-3", "title": "Cannot order from abroad", "body": "See below.", "comments": [trace(NO_RATE, "Tax", "rate")]}),
        json!({"id": "S-4", "title": "Thumbnails are rotated", "body": "The gallery ignores the orientation of photos."}),
        json!({"id": "S-5", "title": "The upload failed", "body": "The upload failed once."}),
    ];
    with(lines(others.chain(bugs)))
}

fn suggest(sandbox: &Sandbox, text: impl AsRef<[u8]>) -> Value {
    sandbox.write("query.txt", text).json(&["suggest", "query.txt", "--no-builtin"])
}

fn scan(sandbox: &Sandbox, log: &str) -> Value {
    sandbox.write("job.log", log).json(&["scan", "job.log", "--fact", "result=failed"])
}

#[test]
fn the_top_frame_tells_two_bugs_with_one_message_apart() {
    let sandbox = tracker();
    for (id, class, method) in [("S-1", "Coupon", "redeem"), ("S-2", "Basket", "weigh")] {
        let answer = suggest(&sandbox, null_in(class, method));
        assert_eq!(answer["ranked_as"], "failure");
        let report = scan(&sandbox, &null_in(class, method));
        for best in [&answer["similar"][0], &report["failures"][0]["similar"][0]] {
            assert_eq!(best["id"], id);
            assert_eq!(best["frame"], format!("shop.{class}.{method} {class}.java"));
            assert!(best["confidence"].as_f64().unwrap() > 0.5, "{best}");
        }
        assert_eq!(column(&report["similar"], "id"), json!([id]));
        assert_eq!((&report["verdict"], &report["retry"]), (&json!("unknown"), &json!(false)));
    }
}

#[test]
fn an_error_is_found_in_a_comment_and_shown_as_the_reason() {
    let sandbox = tracker();
    assert_eq!(scan(&sandbox, &trace(NO_RATE, "Tax", "rate"))["similar"][0]["message"], NO_RATE);
    let text = sandbox.ok(&["scan", "job.log", "--fact", "result=failed"]);
    for part in ["S-3", "confidence 0.", &format!("same message: {NO_RATE}"), "same frame: shop.Tax.rate"] {
        assert_has(&text, part);
    }
}

#[test]
fn each_failure_has_its_own_bugs_or_none() {
    let sandbox = tracker();
    let texts = [
        null_in("Coupon", "redeem"),
        trace(NO_RATE, "Tax", "rate"),
        trace("java.io.IOException: the printer is out of paper", "Receipt", "print"),
    ];
    let cases = texts.iter().enumerate().map(|(number, text)| {
        format!("<testcase name=\"case{number}\"><failure>{text}</failure></testcase>")
    });
    sandbox.write("junit.xml", format!("<testsuite>{}</testsuite>", cases.collect::<String>()));
    let report = sandbox.json(&["scan", "junit.xml"]);
    let found = [0, 1, 2].map(|at| column(&report["failures"][at]["similar"], "id"));
    assert_eq!(found, [json!(["S-1"]), json!(["S-3"]), json!([])]);
    assert_eq!(sandbox.ok(&["scan", "junit.xml"]).matches("No known bug looks the same.").count(), 1);
}

#[test]
fn a_bug_was_open_unless_it_closed_before_the_query() {
    let bug = |id, closed| json!({"id": id, "title": "Gizmo leaks", "created": "2020-01-01", "status": "Closed", "closed": closed});
    let sandbox = with(lines([bug("A-1", "2020-02-01"), bug("A-2", "2023-01-01")]));
    let asked_on = |day: &str| {
        sandbox.write("query", lines([json!({"title": "Gizmo leaks", "created": day})]));
        sandbox.json(&["suggest", "--each", "query", "--no-builtin"])["similar"].clone()
    };
    assert_eq!(column(&asked_on("2022-01-01"), "id"), json!(["A-2", "A-1"]));
    let before_both = asked_on("2020-01-15");
    assert_eq!(before_both[0]["score"], before_both[1]["score"]);
}

#[test]
fn later_bugs_and_links_change_no_answer() {
    let bug = |id, title, created| json!({"id": id, "title": title, "created": created});
    let sandbox =
        with(lines([bug("A-1", "Gizmo leaks oil", "2020-01-01"), bug("A-2", "Gizmo leaks", "2020-02-01")]));
    sandbox.write("query", lines([bug("new", "The gizmo leaks oil", "2020-03-01")]));
    let answer = || sandbox.json(&["suggest", "--each", "query", "--no-builtin"]);
    let before = answer();
    let mut later = [bug("A-3", "Oil, oil and a gizmo", "2020-04-01"), bug("A-4", "Leaks", "2020-05-01")];
    later.iter_mut().for_each(|bug| bug["duplicate_of"] = json!("A-2"));
    import(&sandbox, lines(later));
    assert_eq!(answer(), before);
}

#[test]
fn a_report_is_ranked_as_prose_however_it_arrives() {
    let sandbox = tracker();
    let answer = suggest(&sandbox, UPLOAD_REPORT);
    assert_eq!((&answer["ranked_as"], &answer["similar"][0]["id"]), (&json!("prose"), &json!("S-4")));
    assert_eq!(suggest(&sandbox, utf16(&UPLOAD_REPORT.replace('\n', "\r\n"))), answer);

    let served = Served::start(&sandbox, &["--no-builtin"]);
    assert_eq!(served.post("/api/v1/suggest", json!({"body": UPLOAD_REPORT}).to_string()).json(200), answer);
    let confidence = format!("confidence {:.2}", answer["similar"][0]["confidence"].as_f64().unwrap());
    for field in ["name=\"text\"", "name=\"file\"; filename=\"report.txt\""] {
        let form = format!(
            "--edge\r\ncontent-disposition: form-data; {field}\r\n\r\n{UPLOAD_REPORT}\r\n--edge--\r\n"
        );
        let page = served.triage(form).body;
        assert_has(&page, &confidence);
        assert!(page.find("S-4").unwrap() < page.find("S-5").unwrap(), "{page}");
    }
}

#[test]
fn an_empty_huge_or_binary_query_gets_a_clear_answer() {
    let sandbox = tracker();
    assert_has(&sandbox.write("empty", " \n").refused(&["suggest", "empty"]), "empty");
    let noise: Vec<u8> = (0..5000u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    assert_has(&sandbox.write("noise", noise).refused(&["suggest", "noise"]), "not text");
    let log = "[INFO] compiled one more class\n".repeat(20_000) + &null_in("Basket", "weigh");
    assert_eq!(suggest(&sandbox, log)["similar"][0]["id"], "S-2");
}

/// In this tracker a duplicate repeats the older of two equal bugs, while the built-in weights favour the newer.
fn tracker_of_old_originals(links: usize) -> Sandbox {
    let mut bugs = Vec::new();
    for number in 0..links {
        let title = format!("{} {} breaks", word(number), word(number + 500));
        let created = |year| format!("{year}-01-01T{:02}:{:02}:00Z", number / 60, number % 60);
        let original = format!("OLD-{number}");
        bugs.push(json!({"id": original, "title": title, "created": created(2020)}));
        bugs.push(json!({"id": format!("NEW-{number}"), "title": title, "created": created(2023)}));
        bugs.push(json!({"id": format!("DUP-{number}"), "title": title, "created": created(2024), "duplicate_of": original}));
    }
    with(lines(bugs))
}

#[test]
fn tuning_keeps_weights_that_win_on_later_links_until_it_is_reset() {
    let sandbox = tracker_of_old_originals(60);
    let title = format!("{} {} breaks", word(59), word(559));
    sandbox.write("query", lines([json!({"title": title, "created": "2023-12-01"})]));
    let first = || sandbox.json(&["suggest", "--each", "query", "--no-builtin"])["similar"][0]["id"].clone();
    assert_eq!(first(), "NEW-59");

    let tuned = sandbox.json(&["bugs", "tune"]);
    let trial = &tuned["prose"]["trial"];
    assert_eq!([&trial["learned_from"], &trial["tested_on"]], [40, 20]);
    assert_eq!(
        [&trial["before"]["mrr"], &trial["after"]["mrr"]].map(|mrr| mrr.as_f64().unwrap() > 0.9),
        [false, true]
    );
    assert_eq!([&tuned["prose"]["kept"], &tuned["failures"]["kept"]], [true, false]);
    assert_eq!(first(), "OLD-59");
    assert_has(&sandbox.ok(&["bugs", "tune"]), "did no better, so nothing changed");

    assert_eq!(sandbox.json(&["bugs", "tune", "--reset"])["reset"], true);
    assert_eq!(first(), "NEW-59");
}

#[test]
fn tuning_with_too_few_links_changes_nothing() {
    let sandbox = tracker_of_old_originals(5);
    assert_has(&sandbox.ok(&["bugs", "tune"]), "too few duplicate links (5 of the 60 needed)");
    assert_eq!(sandbox.json(&["bugs", "tune", "--reset"])["reset"], false);
}

#[test]
fn many_copies_of_an_error_are_evidence() {
    let sandbox = tracker();
    let failure = trace(NO_RATE, "Invoice", "total");
    let copies = (0..21).map(|number| {
        let body = format!("{}\n{failure}", (0..60).map(|place| word(number * 40 + place) + " ").collect::<String>());
        json!({"id": format!("C-{number}"), "title": format!("Cannot pay for {}", word(number)), "body": body})
    });
    import(&sandbox, lines(copies));
    assert!(scan(&sandbox, &failure)["similar"][5]["id"].as_str().unwrap().starts_with("C-"));
}

#[test]
fn a_typed_title_is_confident_or_finds_nothing() {
    let sandbox = tracker();
    let ask = |title| sandbox.json(&["suggest", "--title", title])["similar"].clone();
    assert!(ask("rotated thumbnails")[0]["confidence"].as_f64().unwrap() > 0.5);
    assert_eq!(ask("purple elephants dance on a page"), json!([]));
}

#[test]
fn an_old_bug_of_the_team_s_comes_before_built_in_ones() {
    let sandbox = with(lines([
        json!({"id": "A-1", "title": "The etcd member of our shop is missing", "created": "2015-01-01T00:00:00Z"}),
        json!({"id": "A-2", "title": "Prices are wrong", "created": "2026-01-01T00:00:00Z"}),
    ]));
    assert_eq!(sandbox.json(&["suggest", "--title", "etcd member missing"])["similar"][0]["id"], "A-1");
}

#[test]
fn a_linked_bug_is_not_offered_again() {
    let sandbox = tracker();
    sandbox.write("job.log", trace(NO_RATE, "Tax", "rate"));
    let report = sandbox.json(&["scan", "job.log", "--record", "--fact", "result=failed"]);
    let fingerprint = report["failures"][0]["fingerprint"].as_str().unwrap();
    let offered = || column(&sandbox.json(&["history", "show", fingerprint])["similar"], "id");
    assert_eq!(offered(), json!(["S-3"]));
    sandbox.ok(&["history", "label", fingerprint, "--bug", "S-3"]);
    assert_eq!(offered(), json!([]));
}

#[test]
fn the_triage_page_has_the_failure_and_the_bugs_of_any_text() {
    let sandbox = tracker();
    let served = Served::start(&sandbox, &["--no-builtin"]);
    for (text, wanted) in [
        (
            "Version: 3.1\nBrowser: any\nSteps:\n1. gallery\n2. thumbnails rotated\nResult: error\n"
                .to_owned(),
            "S-4",
        ),
        (format!("This is what the job printed to me:\n{}", trace(NO_RATE, "Tax", "rate")), "S-3"),
    ] {
        let form =
            format!("--edge\r\ncontent-disposition: form-data; name=\"text\"\r\n\r\n{text}\r\n--edge--\r\n");
        assert_has(&served.triage(form).body, wanted);
    }
}
