//! Finds a model in the cache that Hugging Face's clients share, or downloads it there.

use std::error::Error as AnyError;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bugsig_core::Error;
use bugsig_core::text::regex;
use ureq::config::RedirectAuthHeaders;
use ureq::http::Request;
use ureq::tls::{RootCerts, TlsConfig};

use crate::{FILES, IfMissing};

const TIMEOUT: Duration = Duration::from_secs(300);

pub fn is_name(name: &str) -> bool {
    regex!(r"^\w[\w.-]*/\w[\w.-]*$").is_match(name)
}

/// The folder with the model's files, and the remedy if one turns out to be unusable.
pub fn find(name: &str, if_missing: IfMissing) -> Result<(PathBuf, String), Error> {
    let cache = setting("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(home()?.join("hub")));
    let homeless = || Error::Invalid("this user has no folder for models; name one in HF_HOME".to_owned());
    let entry = cache.ok_or_else(homeless)?.join(format!("models--{}", name.replace('/', "--")));
    let folder = match (cached(&entry), if_missing) {
        (Some(folder), _) => folder,
        (None, IfMissing::Fail) => {
            let remedy = "run `bugsig bugs embed` here to download it";
            return Err(Error::NotFound(format!("the model {name} is not on this machine; {remedy}")));
        }
        (None, IfMissing::Download) => download(name, &entry).map_err(|why| {
            Error::Remote(format!(
                "cannot download the model {name} ({why}); check the name and the network, or put it in a \
                 folder and run `bugsig bugs embed --model FOLDER`"
            ))
        })?,
    };
    let remedy = format!(
        "name a BERT sentence model, or if this is one, remove {} and run `bugsig bugs embed` again",
        entry.display()
    );
    Ok((folder, remedy))
}

/// An entry has a folder for each commit, and `refs/main` names the latest.
fn cached(entry: &Path) -> Option<PathBuf> {
    let commit = std::fs::read_to_string(entry.join("refs/main")).ok()?;
    let folder = entry.join("snapshots").join(commit.trim());
    FILES.iter().all(|file| folder.join(file).is_file()).then_some(folder)
}

fn download(name: &str, entry: &Path) -> Result<PathBuf, Box<dyn AnyError>> {
    if setting("HF_HUB_OFFLINE").is_some_and(|value| regex!(r"(?i)^(?:1|true|yes|on)$").is_match(&value)) {
        return Err("HF_HUB_OFFLINE is set".into());
    }
    let endpoint = setting("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
    let url = |file| format!("{}/{name}/resolve/main/{file}", endpoint.trim_end_matches('/'));
    // A redirect's target does not name the commit.
    let head = ask("HEAD", &url(FILES[0]), 0)?;
    let commit = head.headers().get("x-repo-commit").and_then(|commit| commit.to_str().ok());
    let commit = commit.filter(|commit| regex!(r"^[0-9a-f]+$").is_match(commit));
    let commit = commit.ok_or("the answer names no commit")?;
    let folder = entry.join("snapshots").join(commit);
    std::fs::create_dir_all(&folder)?;
    for file in FILES.into_iter().filter(|file| !folder.join(file).is_file()) {
        // The file gets its name only when it is whole.
        let draft = tempfile::tempdir_in(entry)?;
        let path = draft.path().join(file);
        let mut body = ask("GET", &url(file), 5).map_err(|why| format!("{file}: {why}"))?.into_body();
        std::io::copy(&mut body.as_reader(), &mut std::fs::File::create(&path)?)?;
        std::fs::rename(path, folder.join(file))?;
    }
    std::fs::create_dir_all(entry.join("refs"))?;
    std::fs::write(entry.join("refs/main"), commit)?;
    Ok(folder)
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
fn ask(method: &str, url: &str, redirects: u32) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .max_redirects(redirects)
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT));
    let mut request = Request::builder().method(method).uri(url);
    if let Some(token) = setting("HF_TOKEN").or_else(|| std::fs::read_to_string(home()?.join("token")).ok()) {
        request = request.header("authorization", format!("Bearer {}", token.trim()));
    }
    config.build().new_agent().run(request.body(())?)
}

fn home() -> Option<PathBuf> {
    let folder = |name| setting(name).map(PathBuf::from);
    let caches = || folder("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    folder("HF_HOME").or_else(|| Some(caches()?.join("huggingface")))
}

fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
