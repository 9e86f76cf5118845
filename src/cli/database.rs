//! Which database a command works on: the one here, or a server's.

use bugsig_app::operations::{Method, Operation, Work};
use bugsig_render::Page;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::args::Shared;
use super::remote::{PATIENT, ServerClient, ServerOption};
use super::{output, progress};

// The command of an operation. It has the flags and the help of its request.
#[derive(clap::Args)]
pub struct Ask<R: clap::Args> {
    #[command(flatten)]
    pub request: R,
    #[command(flatten)]
    pub database: Database,
}

impl<R: clap::Args + Operation<Response: DeserializeOwned>> Ask<R> {
    pub fn print(self, text: impl FnOnce(&R::Response) -> Page) -> anyhow::Result<()> {
        self.database.print(&self.database.ask(self.request)?, text)
    }
}

#[derive(clap::Args)]
pub struct Database {
    #[command(flatten)]
    pub shared: Shared,
    #[command(flatten)]
    server: ServerOption,
}

impl Database {
    pub fn server(&self) -> Result<Option<ServerClient>, bugsig_core::Error> {
        let common = &self.shared.common;
        let server = self.server.client(common.names_db(), PATIENT)?;
        if server.is_some() && !common.signatures.is_empty() {
            output::warning("the server answers with its own signatures; to use those of -s, add --db");
        }
        Ok(server)
    }

    pub fn ask<R: Operation<Response: DeserializeOwned>>(&self, request: R) -> anyhow::Result<R::Response> {
        if let Some(server) = self.server()? {
            return Ok(server.ask(&request)?);
        }
        let common = &self.shared.common;
        let app = match R::METHOD {
            _ if !R::NEEDS_SIGNATURES => common.app_without_signatures(),
            Method::Get => common.app_with(common.catalog()?, common.options()),
            _ => common.app()?,
        };
        let options = common.options();
        let run = || request.run(&app, &options);
        if R::WORK == Work::Slow {
            return Ok(progress::counting("reading runs", &options.progress, run)?);
        }
        Ok(run()?)
    }

    pub fn print<T: Serialize>(&self, answer: &T, text: impl FnOnce(&T) -> Page) -> anyhow::Result<()> {
        output::result(self.shared.format, answer, text)
    }
}
