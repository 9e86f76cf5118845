//! Gives failures the owners of their test's file, or else of their source's.

mod rules;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use rules::Dialect;
use rules::Rules;

use crate::Error;
use crate::model::{Failure, Report};
use crate::text::{reader, regex};

/// GitHub reads no file over 3 MB.
const LARGEST_FILE: u64 = 8 << 20;
/// Go's and the JVM's reports give a file's name without its folders.
const BARE_ENDINGS: [&str; 5] = [".go", ".java", ".kt", ".scala", ".groovy"];

pub struct CodeOwners {
    rules: Rules,
    root: PathBuf,
    /// Where the command ran, within `root`.
    folder: PathBuf,
    /// The repository's files with one of [`BARE_ENDINGS`].
    sources: OnceLock<Vec<String>>,
}

impl CodeOwners {
    /// The file of the repository that `folder` is in, in the order in which each service looks.
    pub fn find(folder: &Path, dialect: Dialect) -> Option<PathBuf> {
        let places = match dialect {
            Dialect::GitHub => [".github", "", "docs", ".gitlab"],
            Dialect::GitLab => ["", "docs", ".gitlab", ".github"],
        };
        let root = folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(folder);
        places.iter().map(|place| root.join(place).join("CODEOWNERS")).find(|path| path.is_file())
    }

    /// `folder` is where the command ran. `dialect` holds unless the file's place or content tells.
    pub fn read(path: &Path, folder: &Path, dialect: Dialect) -> Result<Self, Error> {
        let text = File::open(path).and_then(|file| reader::read(file, None, LARGEST_FILE));
        let text = text.map_err(|source| Error::Read { path: path.to_owned(), source })?;
        let path = folder.join(path);
        let parent = path.parent().unwrap_or(folder);
        let (root, dialect) = match parent.file_name().and_then(|name| name.to_str()) {
            Some(".github") => (parent.parent(), Dialect::GitHub),
            Some(".gitlab") => (parent.parent(), Dialect::GitLab),
            Some("docs") if !parent.join(".git").exists() => (parent.parent(), dialect),
            _ => (Some(parent), dialect),
        };
        let root = root.and_then(|root| root.canonicalize().ok()).unwrap_or_else(|| parent.to_owned());
        let folder =
            folder.canonicalize().ok().and_then(|own| Some(own.strip_prefix(&root).ok()?.to_owned()));
        Ok(Self {
            rules: Rules::parse(&text, dialect),
            root,
            folder: folder.unwrap_or_default(),
            sources: OnceLock::new(),
        })
    }

    /// The numbers of the lines that were left out, as the services leave them out.
    pub fn bad_lines(&self) -> &[usize] {
        &self.rules.bad_lines
    }

    pub fn apply(&self, report: &mut Report) {
        for failure in &mut report.failures {
            self.give_owners(failure);
        }
        report.decide();
    }

    fn give_owners(&self, failure: &mut Failure) {
        let test = failure.test.as_deref().unwrap_or_default();
        let in_name =
            regex!(r"^([^\s:]+\.(?:py|[cm]?[jt]sx?|rb|php|exs|feature))(?:::| [>›]|:\d)").captures(test);
        let of_test =
            in_name.and_then(|found| self.in_repository(&found[1], test)).or_else(|| self.of_class(test));
        let of_source = || {
            // Only its id has a Go test's package.
            self.in_repository(&failure.location.as_ref()?.file, failure.test_id.as_deref().unwrap_or(test))
        };
        let owners = [of_test, of_source()].into_iter().flatten().map(|path| self.rules.owners_of(&path));
        failure.code_owners = owners.into_iter().find(|owners| !owners.is_empty()).unwrap_or_default();
        failure.beside.iter_mut().for_each(|other| self.give_owners(other));
    }

    /// The file of `tests.test_cart.Cart::adds`, or of `com.shop.CartTest::adds`.
    fn of_class(&self, test: &str) -> Option<String> {
        let class = test.split_once("::")?.0;
        let parts: Vec<&str> = class.split(['.', '$']).collect();
        let mut modules =
            (1..=parts.len()).rev().map(|count| self.existing(&format!("{}.py", parts[..count].join("/"))));
        let name = parts.iter().find(|part| part.starts_with(char::is_uppercase));
        let of_jvm = || {
            BARE_ENDINGS[1..].iter().find_map(|ending| self.only_source(&format!("{}{ending}", name?), test))
        };
        modules.find_map(|path| path).or_else(of_jvm)
    }

    /// A path as a tool printed it. `None` where it cannot be told which of the repository's files that is.
    fn in_repository(&self, printed: &str, test: &str) -> Option<String> {
        let printed = printed.replace('\\', "/");
        let printed = printed.trim_start_matches("file://").trim_start_matches("./");
        if printed.starts_with('/') || printed.get(1..3) == Some(":/") {
            // The log may be from another machine, so the longest end that exists counts.
            return printed.match_indices('/').find_map(|(slash, _)| self.existing(&printed[slash + 1..]));
        }
        if !printed.contains('/') && BARE_ENDINGS.iter().any(|ending| printed.ends_with(ending)) {
            return self.only_source(printed, test);
        }
        self.existing(printed).or_else(|| Some(printed.to_owned()).filter(|path| !path.starts_with("..")))
    }

    fn existing(&self, path: &str) -> Option<String> {
        let files = [self.root.join(&self.folder).join(path), self.root.join(path)];
        let file = files.iter().find(|file| file.is_file())?.canonicalize().ok()?;
        Some(file.strip_prefix(&self.root).ok()?.to_string_lossy().replace('\\', "/"))
    }

    /// The file with this name. Of several, the one with most folders that the test's package names.
    fn only_source(&self, name: &str, test: &str) -> Option<String> {
        let package: Vec<&str> = test.split(['/', '.', ':']).collect();
        let shared =
            |path: &&String| path.rsplit('/').skip(1).take_while(|folder| package.contains(folder)).count();
        let sources = self.sources.get_or_init(|| self.list_sources());
        let mut named: Vec<&String> =
            sources.iter().filter(|path| path.rsplit('/').next() == Some(name)).collect();
        let most = named.iter().map(shared).max()?;
        named.retain(|path| shared(path) == most);
        (named.len() == 1).then(|| named[0].clone())
    }

    fn list_sources(&self) -> Vec<String> {
        let is_own = |entry: &walkdir::DirEntry| {
            !matches!(entry.file_name().to_str(), Some(".git" | "node_modules" | "target" | "vendor"))
        };
        let mut sources = Vec::new();
        for entry in walkdir::WalkDir::new(&self.root).min_depth(1).into_iter().filter_entry(is_own).flatten()
        {
            let path = entry.path().strip_prefix(&self.root).unwrap_or(entry.path()).to_string_lossy();
            if BARE_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
                sources.push(path.replace('\\', "/"));
            }
        }
        sources
    }
}
