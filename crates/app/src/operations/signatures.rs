//! The team's signatures.

use bugsig_core::signature::SignatureList;
use bugsig_core::{Error, Options};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Method, Operation};
use crate::{App, Switched, TeamSignatures};

/// Give the signatures that a job needs to scan its run itself
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetCatalog {}

impl Operation for GetCatalog {
    type Response = TeamSignatures;
    const PATH: &str = "catalog";
    const IS_FOR_JOBS: bool = true;

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        Ok(app.team_signatures())
    }
}

/// List the signatures
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListSignatures {}

impl Operation for ListSignatures {
    type Response = SignatureList;
    const PATH: &str = "signatures";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        Ok(SignatureList::of(app.catalog()))
    }
}

/// Show one signature, with the keys of its YAML
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShowSignature {
    /// The signature's id
    pub id: String,
}

impl Operation for ShowSignature {
    type Response = serde_json::Value;
    const PATH: &str = "signatures/{id}";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        Ok(app.catalog().get(&self.id)?.to_json())
    }
}

/// Turn a signature off for this database, built-in or not
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  bugsig signature disable disk-full && bugsig history relabel")]
pub struct Disable {
    /// The signature's id
    pub id: String,
}

impl Operation for Disable {
    type Response = Switched;
    const METHOD: Method = Method::Post;
    const PATH: &str = "signatures/{id}/disable";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        app.set_enabled(&self.id, false)
    }
}

/// Turn a disabled signature on again
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct Enable {
    /// The signature's id
    pub id: String,
}

impl Operation for Enable {
    type Response = Switched;
    const METHOD: Method = Method::Post;
    const PATH: &str = "signatures/{id}/enable";

    fn run(self, app: &App, _: &Options) -> Result<Self::Response, Error> {
        app.set_enabled(&self.id, true)
    }
}
