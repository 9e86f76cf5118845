//! Which database a command works on: the one here, or a server's.

use bugsig_app::operations::{Method, Operation, Work};
use bugsig_render::Page;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::args::{Common, Format};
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
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    server: ServerOption,
}

impl Database {
    pub fn server(&self) -> Result<Option<ServerClient>, bugsig_core::Error> {
        let server = self.server.client(self.common.names_db(), PATIENT)?;
        if server.is_some() && !self.common.signatures.is_empty() {
            output::warning("the server answers with its own signatures; to use those of -s, add --db");
        }
        Ok(server)
    }

    pub fn prints_json(&self) -> bool {
        self.format == Format::Json
    }

    pub fn ask<R: Operation<Response: DeserializeOwned>>(&self, request: R) -> anyhow::Result<R::Response> {
        if let Some(server) = self.server()? {
            return Ok(server.ask(&request)?);
        }
        let app = match R::METHOD {
            _ if !R::NEEDS_SIGNATURES => self.common.app_without_signatures(),
            Method::Get => self.common.app_with(self.common.catalog()?, self.common.options()),
            _ => self.common.app()?,
        };
        let options = self.common.options();
        let run = || request.run(&app, &options);
        Ok(if R::WORK == Work::Slow {
            progress::counting("reading runs", &options.progress, run)
        } else {
            run()
        }?)
    }

    pub fn print<T: Serialize>(&self, answer: &T, text: impl FnOnce(&T) -> Page) -> anyhow::Result<()> {
        output::result(self.format, answer, || text(answer))
    }
}
