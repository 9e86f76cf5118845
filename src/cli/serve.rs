use std::net::{TcpListener, ToSocketAddrs};
use std::time::Duration;

use anyhow::{Context, ensure};
use bugsig_app::file::Destination;
use bugsig_core::signature::Builtin;
use bugsig_core::units;
use bugsig_server::{self as server, Server, Settings};
use bugsig_services::http::Host;
use bugsig_services::trackers::Tracker;
use url::Url;

use super::args::{Common, duration, field, size, variable};
use super::output;
use super::runs::Limits;

/// Serve the team's web page and API
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bugsig serve -s signatures/
  BUGSIG_TOKEN=$(cat token) bugsig serve --listen 0.0.0.0:8080

BUGSIG_RECORD_TOKEN sets a second token, with which a job can only scan and record.")]
pub struct Args {
    /// Where to listen. Any address but loopback needs BUGSIG_TOKEN
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// A host name that the server answers to, such as its proxy's; repeatable. Any but a local one needs BUGSIG_TOKEN
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// A host that the Triage page may fetch a linked run from, such as ci.example.com; repeatable
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    fetch_from: Vec<Host>,
    /// A webhook to tell when a job breaks or is repaired, such as Slack's [env: BUGSIG_NOTIFY]
    #[arg(long, value_name = "URL")]
    notify: Option<String>,
    /// How long a browser stays signed in, such as 12h or 6mo
    #[arg(long, value_name = "DURATION", default_value = "90d", value_parser = units::lifetime)]
    session_length: Duration,
    /// How large an upload may be
    #[arg(long, value_name = "SIZE", default_value = "512MiB", value_parser = size)]
    max_upload: u64,
    /// How many scans may run at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=256))]
    max_scans: u16,
    /// How long a request may take, with its upload
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = duration)]
    time_limit: Duration,
    /// How long to wait for a client that sends nothing
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = duration)]
    timeout: Duration,
    #[command(flatten)]
    filing: Filing,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filing bugs from the pages")]
struct Filing {
    /// The kind of tracker. Its token comes from the same variable as for `bugs file`
    #[arg(long, requires = "tracker_project", value_parser = Tracker::ALL.map(Tracker::name))]
    tracker: Option<String>,
    /// The tracker's address
    #[arg(long, value_name = "BASE", requires = "tracker")]
    tracker_url: Option<String>,
    /// OWNER/REPO, GROUP/PROJECT, a Jira project's key, or a Bugzilla product
    #[arg(long, value_name = "PROJECT", requires = "tracker")]
    tracker_project: Option<String>,
    /// Set a field of the tracker's API in every bug; repeatable
    #[arg(long, value_name = "NAME=VALUE", requires = "tracker", value_parser = field)]
    tracker_field: Vec<(String, serde_json::Value)>,
}

impl Filing {
    fn destination(self) -> anyhow::Result<Option<Destination>> {
        let Some((name, project)) = self.tracker.zip(self.tracker_project) else { return Ok(None) };
        let tracker: Tracker = name.parse()?;
        tracker.login().require("--tracker")?;
        let address = tracker.address(self.tracker_url.as_deref()).context("check --tracker-url")?;
        Ok(Some(Destination { tracker, address, project, fields: self.tracker_field.into_iter().collect() }))
    }
}

fn webhook(address: &str) -> anyhow::Result<Url> {
    let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.context("--notify and BUGSIG_NOTIFY take a webhook's address, which starts with https://")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let addresses = args
        .listen
        .to_socket_addrs()
        .with_context(|| format!("`{}` is not an address such as 127.0.0.1:8080", args.listen))?;
    let addresses: Vec<_> = addresses.collect();
    let token = variable("BUGSIG_TOKEN");
    let is_loopback = addresses.iter().all(|address| address.ip().is_loopback());
    let proxy = args.allow_host.iter().find(|host| !server::is_local(host));
    if let Some(public) = if is_loopback { proxy } else { Some(&args.listen) } {
        ensure!(
            token.is_some(),
            "other machines can reach {public}; set BUGSIG_TOKEN to a long random secret first"
        );
    }
    let record_token = variable("BUGSIG_RECORD_TOKEN");
    ensure!(
        record_token.is_none() || (token.is_some() && token != record_token),
        "BUGSIG_RECORD_TOKEN would limit nobody; set BUGSIG_TOKEN to another secret"
    );
    // A closed standard error must not stop the server.
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .log_internal_errors(false)
        .init();
    let server = Server::new(Settings {
        token,
        record_token,
        notify: args.notify.or_else(|| variable("BUGSIG_NOTIFY")).as_deref().map(webhook).transpose()?,
        is_loopback,
        allowed_hosts: args.allow_host,
        session_length: args.session_length,
        fetch_from: args.fetch_from.into(),
        tracker: args.filing.destination()?,
        db: args.common.db()?,
        builtin: if args.common.no_builtin { Builtin::None } else { Builtin::Whole },
        signatures: args.common.signature_paths(),
        options: args.limits.options(&args.common),
        max_upload: args.max_upload,
        max_scans: args.max_scans.into(),
        time_limit: args.time_limit,
        timeout: args.timeout,
    })?;
    let listener = TcpListener::bind(&addresses[..])
        .with_context(|| format!("cannot listen on {}; choose another with --listen", args.listen))?;
    let address = listener.local_addr()?;
    Ok(server::serve(listener, server, || output::note(format!("Listening on http://{address}")))?)
}
