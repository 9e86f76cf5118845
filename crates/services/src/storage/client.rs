//! Requests to Cloud Storage.

use std::collections::HashSet;

use bugsig_core::Error;
use serde::Deserialize;
use url::Url;

use super::address::Address;
use crate::http::{Client, HttpError, Placement, shown};
use crate::login::{Login, variable};

const HOST: &str = "https://storage.googleapis.com";
const LARGEST_PAGE: u64 = 32 << 20;
const MOST_PAGES: usize = 2000;

pub struct Storage {
    pub client: Client,
    host: Url,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Subfolders are listed by name, with a final slash.
    TopLevel,
    Whole,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listing {
    items: Vec<Item>,
    prefixes: Vec<String>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    name: String,
}

impl Storage {
    pub fn new(client: &Client) -> Result<Self, Error> {
        let text = variable("STORAGE_EMULATOR_HOST").unwrap_or(HOST.to_owned());
        let address = if text.contains("://") { text.clone() } else { format!("http://{text}") };
        let host = Url::parse(&address)
            .map_err(|_| Error::Invalid(format!("STORAGE_EMULATOR_HOST is not an address: {text}")))?;
        let mut client = client.clone();
        client.credential =
            Login::from_environment("BUGSIG_STORAGE_TOKEN").credential(&host, Placement::BEARER);
        Ok(Self { client, host })
    }

    fn url<'a>(&self, path: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = self.host.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.clear().extend(path);
        }
        url
    }

    pub fn object_url(&self, object: &Address) -> Url {
        self.url([object.bucket.as_str()].into_iter().chain(object.path.split('/')))
    }

    /// The paths of what a folder holds, from the bucket's root.
    pub fn list(&self, folder: &Address, depth: Depth) -> Result<Vec<String>, Error> {
        let mut first = self.url(["storage", "v1", "b", &folder.bucket, "o"]);
        first.query_pairs_mut().append_pair("prefix", &format!("{}/", folder.path));
        if depth == Depth::TopLevel {
            first.query_pairs_mut().append_pair("delimiter", "/");
        }
        let mut names = Vec::new();
        let mut tokens = HashSet::new();
        let mut url = first.clone();
        loop {
            let page = self.page(&url, folder)?;
            names.extend(page.items.into_iter().map(|item| item.name));
            names.extend(page.prefixes);
            let Some(token) = page.next_page_token.filter(|token| !token.is_empty()) else {
                return Ok(names);
            };
            url = first.clone();
            url.query_pairs_mut().append_pair("pageToken", &token);
            if !tokens.insert(token) || tokens.len() > MOST_PAGES {
                return Err(Error::Remote(format!("the listing of {folder} does not end; link to one run")));
            }
        }
    }

    fn page(&self, url: &Url, folder: &Address) -> Result<Listing, Error> {
        match self.client.get(url).and_then(|mut response| response.bytes(LARGEST_PAGE)) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| {
                Error::Remote(format!("{} did not answer with a listing: {error}", shown(url)))
            }),
            Err(error @ HttpError::Status { status: 401 | 403, .. }) => Err(Error::Remote(format!(
                "cannot list {folder}: {error}; for a private bucket, set BUGSIG_STORAGE_TOKEN"
            ))),
            Err(error) => Err(Error::Remote(format!("cannot list {folder}: {error}"))),
        }
    }
}
