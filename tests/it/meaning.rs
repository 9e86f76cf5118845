//! `bugs embed`, with a model that is small enough to write here.

use serde_json::{Value, json};

use crate::bugs::{import, lines, with};
use crate::support::served::Served;
use crate::support::stand_in::{Reply, Server};
use crate::support::{Sandbox, assert_has, column};

/// The words of a row mean the same.
const SYNONYMS: [&str; 4] = ["picture photo", "sideways rotated", "sluggish slow", "basket cart"];
const WIDTH: usize = 32;
const QUERY: [&str; 4] = ["suggest", "--no-builtin", "--title", "picture sideways"];

/// A BERT without layers, whose words each point along their row's axis.
fn model(first_axis: usize) -> [(&'static str, Vec<u8>); 3] {
    let mut vocabulary = json!({"[UNK]": 0});
    let mut words = vec![0f32; WIDTH];
    for (axis, row) in (first_axis..).zip(SYNONYMS) {
        for word in row.split(' ') {
            vocabulary[word] = json!(words.len() / WIDTH);
            words.extend((0..WIDTH).map(|column| f32::from(column == axis)));
        }
    }
    let size = words.len() / WIDTH;
    let mut header = json!({});
    let mut data = Vec::new();
    for (name, shape, values) in [
        ("word_embeddings.weight", json!([size, WIDTH]), words),
        ("position_embeddings.weight", json!([16, WIDTH]), vec![0.0; 16 * WIDTH]),
        ("token_type_embeddings.weight", json!([1, WIDTH]), vec![0.0; WIDTH]),
        ("LayerNorm.weight", json!([WIDTH]), vec![1.0; WIDTH]),
        ("LayerNorm.bias", json!([WIDTH]), vec![0.0; WIDTH]),
    ] {
        let start = data.len();
        data.extend(values.into_iter().flat_map(f32::to_le_bytes));
        header[format!("embeddings.{name}")] =
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]});
    }
    let header = header.to_string().into_bytes();
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": 1, "layer_norm_eps": 1e-12,
        "max_position_embeddings": 16, "num_attention_heads": 1, "num_hidden_layers": 0, "type_vocab_size": 1, "vocab_size": size,
    });
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": vocabulary},
    });
    [
        ("config.json", config.to_string().into_bytes()),
        ("tokenizer.json", tokenizer.to_string().into_bytes()),
        ("model.safetensors", [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()),
    ]
}

fn tracker() -> Sandbox {
    with(lines([
        json!({"id": "S-1", "title": "Each photo is rotated", "body": "A rotated one. ".repeat(50)}),
        json!({"id": "S-2", "title": "The cart is slow"}),
    ]))
}

/// And the model's folder.
fn embedded() -> (Sandbox, String) {
    let sandbox = tracker();
    let folder = sandbox.folder(&model(0));
    assert_eq!(sandbox.json(&["bugs", "embed", "--model", &folder])["embedded"], 2);
    (sandbox, folder)
}

fn found(sandbox: &Sandbox) -> Value {
    column(&sandbox.json(&QUERY)["similar"], "id")
}

#[test]
fn a_bug_in_other_words_is_found_until_the_reset() {
    assert_eq!(found(&tracker()), json!([]));
    let (sandbox, _) = embedded();
    assert_eq!(found(&sandbox), json!(["S-1"]));
    assert_has(&sandbox.ok(&QUERY), "found by meaning alone");
    assert_eq!(sandbox.json(&["bugs", "embed"])["embedded"], 0);
    sandbox.ok(&["bugs", "embed", "--reset"]);
    assert_eq!(found(&sandbox), json!([]));
}

#[test]
fn texts_that_the_model_cannot_read_are_not_alike() {
    let (sandbox, _) = embedded();
    import(
        &sandbox,
        lines([json!({"id": "S-3", "title": "Поиск сломан", "created": "2026-01-01T00:00:00Z"})]),
    );
    let answer = sandbox.json(&["suggest", "--no-builtin", "--title", "Письма пропали"]);
    assert_eq!((&answer["similar"], &answer["by_meaning"]), (&json!([]), &json!(false)));
    let duplicate =
        json!({"id": "S-4", "title": "Поиск", "created": "2026-02-01T00:00:00Z", "duplicate_of": "S-3"});
    import(&sandbox, lines([duplicate]));
    assert_eq!(sandbox.json(&["bugs", "evaluate"])["bugsig"]["recall_at_1"], 1.0);
}

#[test]
fn a_running_server_follows_imports() {
    let (sandbox, _) = embedded();
    let served = Served::start(&sandbox, &[]);
    let ask = || {
        column(&served.post("/api/v1/suggest", r#"{"title": "picture sideways"}"#).json(200)["similar"], "id")
    };
    assert_eq!(ask(), json!(["S-1"]));
    import(
        &sandbox,
        lines([
            json!({"id": "S-1", "title": "A slow cart"}),
            json!({"id": "S-3", "title": "A rotated photo"}),
        ]),
    );
    assert_eq!(ask(), json!(["S-3"]));
}

#[test]
fn vectors_are_copied_with_the_database() {
    let (sandbox, _) = embedded();
    sandbox.ok(&["db", "copy", sandbox.postgres.as_deref().unwrap_or("db"), "copy"]);
    assert_eq!(sandbox.json(&[&QUERY[..], &["--db", "copy"]].concat())["similar"][0]["id"], "S-1");
}

#[test]
fn an_unusable_model_is_named_and_the_vectors_stay() {
    let (sandbox, _) = embedded();
    let mut cut_short = model(0);
    cut_short[2].1.truncate(900);
    let mut misshapen = model(0);
    misshapen[0].1 = String::from_utf8_lossy(&misshapen[0].1).replace(":32", ":64").into_bytes();
    for (folder, message) in [
        (sandbox.folder(&cut_short), "cut short"),
        (sandbox.folder(&misshapen), "has the shape"),
        (sandbox.folder(&model(0)[..2]), "model.safetensors"),
        (sandbox.folder(&model(5)), "--reset"),
        ("./nowhere".to_owned(), "no model in"),
    ] {
        assert_has(&sandbox.refused(&["bugs", "embed", "--model", &folder]), message);
        assert_eq!(found(&sandbox), json!(["S-1"]));
    }
}

#[test]
fn without_its_model_it_ranks_by_words_and_says_so() {
    let (sandbox, folder) = embedded();
    std::fs::rename(sandbox.path(&folder), sandbox.path("moved")).unwrap();
    let output = sandbox.run(&["suggest", "--title", "the cart is slow"]);
    assert_has(&output.stdout, "S-2");
    assert_has(&output.stderr, "ranked by words alone");
    assert_eq!(sandbox.write("job.log", "error: the cart is slow\n").run(&["scan", "job.log"]).stderr, "");
    let output = sandbox.run_with(&["bugs", "import", "-"], r#"{"id": "S-3", "title": "A basket"}"#);
    assert_eq!(output.status, 0);
    assert_has(&output.stderr, "no vector yet");
    assert_eq!(sandbox.json(&["bugs", "embed", "--model", "moved"])["embedded"], 1);
}

#[test]
fn a_model_of_the_hub_is_downloaded_once() {
    let hub = Server::start(|request| {
        let name = request.path.strip_prefix("/shop/tiny/resolve/main/");
        match model(0).into_iter().find(|(file, _)| Some(*file) == name) {
            Some((_, content)) => Reply::new(200, content).header("x-repo-commit", "0a1b"),
            None => Reply::new(404, ""),
        }
    });
    let mut sandbox = tracker();
    sandbox.env.push(("HF_ENDPOINT", hub.url.clone()));
    assert_has(&sandbox.refused(&["bugs", "embed", "--model", "shop/none"]), "--model FOLDER");
    sandbox.ok(&["bugs", "embed", "--model", "shop/tiny"]);
    assert!(
        sandbox.path("home/.cache/huggingface/hub/models--shop--tiny/snapshots/0a1b/config.json").is_file()
    );
    let requests = hub.requests().len();
    sandbox.ok(&["bugs", "embed"]);
    assert_eq!((found(&sandbox), hub.requests().len()), (json!(["S-1"]), requests));
    std::fs::remove_dir_all(sandbox.path("home/.cache")).unwrap();
    assert_has(&sandbox.run(&QUERY).stderr, "is not on this machine");
    assert_eq!(hub.requests().len(), requests);
}
