//! Prepares the built-in catalog, with the library's own parsers.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use bugsig_signature::analysis::Analysis;
use bugsig_signature::prepared::{Prepared, Regexes};
use bugsig_signature::regex_tree;
use bugsig_signature::yaml::{self, Content, Node};

/// A regex under any other key is parsed when it is loaded.
const REGEX_KEYS: [&str; 4] = ["regex", "message", "test", "explains"];

fn main() -> Result<(), Box<dyn Error>> {
    // Where git cannot make the symbolic link, as on Windows, it leaves a file in its place.
    let folder = if Path::new("signatures").is_dir() { "signatures" } else { "../../signatures" };
    println!("cargo::rerun-if-changed={folder}");
    println!("cargo::rustc-env=SIGNATURES={folder}");

    let mut prepared = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "yaml") {
            let name = path.to_string_lossy().replace('\\', "/");
            prepared.extend(prepare(name.trim_start_matches("../"), &fs::read_to_string(&path)?)?);
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("signatures.postcard"), prepared)?)
}

fn prepare(name: &str, file: &str) -> postcard::Result<Vec<u8>> {
    // `examples` is the last key of every built-in file.
    let text = &file[..file.find("\nexamples:").unwrap_or(file.len())];
    let root = yaml::parse(text, 0..text.len()).ok().flatten();
    let mut regexes = Vec::new();
    if let Some(root) = &root {
        add_regexes(root, false, &mut regexes);
    }
    postcard::to_allocvec(&Prepared { name, text, root: root.clone(), regexes })
}

fn add_regexes<'a>(node: &'a Node, is_regex: bool, regexes: &mut Regexes<'a>) {
    match &node.content {
        Content::Scalar { text, .. } => {
            if is_regex && let Ok(tree) = regex_tree::parse(text, false) {
                regexes.push((text, Analysis::of(&tree)));
            }
        }
        Content::List(items) => items.iter().for_each(|item| add_regexes(item, is_regex, regexes)),
        Content::Map(entries) => {
            for (key, value) in entries {
                add_regexes(value, key.text().is_some_and(|key| REGEX_KEYS.contains(&key)), regexes);
            }
        }
    }
}
