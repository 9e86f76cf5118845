//! Prepares the built-in catalog, with the library's own parsers.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use bugsig_signature::analysis::Analysis;
use bugsig_signature::prepared::{Prepared, Regexes};
use bugsig_signature::regex_tree;
use bugsig_signature::yaml::{self, Content, Node};

/// A regex under any other key is parsed when it is loaded.
const REGEX_KEYS: [&str; 14] = [
    "regex",
    "message",
    "failure",
    "test",
    "explains",
    "retold_as",
    "continues",
    "ends_before",
    "heading",
    "starts_after",
    "step",
    "reason",
    "passed",
    "summary",
];

fn main() -> Result<(), Box<dyn Error>> {
    // Where git cannot make the symbolic links, as on Windows, it leaves files in their place.
    let data = if Path::new("signatures").is_dir() { "." } else { "../.." };
    println!("cargo::rustc-env=DATA={data}");
    for folder in ["signatures", "extractors"] {
        println!("cargo::rerun-if-changed={data}/{folder}");
        let mut prepared = Vec::new();
        for entry in walkdir::WalkDir::new(Path::new(data).join(folder)).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "yaml") {
                let name = path.strip_prefix(data)?.to_string_lossy().replace('\\', "/");
                prepared.extend(prepare(&name, &fs::read_to_string(&path)?)?);
            }
        }
        fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{folder}.postcard")), prepared)?;
    }
    Ok(())
}

fn prepare(name: &str, file: &str) -> postcard::Result<Vec<u8>> {
    // Every built-in file is one document, with `examples` as its last key.
    let text = &file[..file.find("\nexamples:").unwrap_or(file.len())];
    let root = yaml::parse(text, 0..text.len()).ok().flatten();
    let mut regexes = Vec::new();
    if let Some(root) = &root {
        add_regexes(root, false, false, &mut regexes);
    }
    postcard::to_allocvec(&Prepared { name, text, root: root.clone(), regexes })
}

/// A clause's `ignore_case` holds for the branches under it too.
fn add_regexes<'a>(node: &'a Node, is_regex: bool, ignore_case: bool, regexes: &mut Regexes<'a>) {
    match &node.content {
        Content::Scalar { text, .. } => {
            if is_regex && let Ok(tree) = regex_tree::parse(text, ignore_case) {
                regexes.push((text, ignore_case, Analysis::of(&tree)));
            }
        }
        Content::List(items) => {
            items.iter().for_each(|item| add_regexes(item, is_regex, ignore_case, regexes))
        }
        Content::Map(entries) => {
            let ignore_case = ignore_case || entries.iter().any(|(key, _)| key.text() == Some("ignore_case"));
            for (key, value) in entries {
                add_regexes(
                    value,
                    key.text().is_some_and(|key| REGEX_KEYS.contains(&key)),
                    ignore_case,
                    regexes,
                );
            }
        }
    }
}
