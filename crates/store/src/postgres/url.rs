//! Reads a `postgres://` address. No message quotes it, since it may hold a password.

use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::Config;
use postgres::config::{Host, SslMode};

use super::tls::Tls;
use crate::connection::Fault;

const FORM: &str = "give a folder, or postgres://USER:PASSWORD@HOST:PORT/DATABASE with any `@`, `/`, `?` or `%` \
                    of the password written as %40, %2F, %3F or %25";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Without these, a database whose machine has vanished is waited for for hours.
const KEEPALIVE: Duration = Duration::from_secs(15);
const SILENCE: Duration = Duration::from_secs(60);

const POOL_SIZE: u32 = 64;
/// libpq's settings that have no effect here. Any other word may be a part of the password, and is not shown.
const UNSUPPORTED: [&str; 12] = [
    "passfile",
    "service",
    "sslpassword",
    "sslcertmode",
    "sslcompression",
    "sslsni",
    "ssl_min_protocol_version",
    "ssl_max_protocol_version",
    "gssencmode",
    "requirepeer",
    "require_auth",
    "client_encoding",
];

pub struct Url {
    pub config: Config,
    pub tls: Tls,
    pub pool_size: u32,
}

impl Url {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let malformed = || Fault::new("it is malformed", FORM);
        let (scheme, rest) = text.split_once("://").ok_or_else(malformed)?;
        if !["postgres", "postgresql"].contains(&scheme.to_ascii_lowercase().as_str()) {
            return Err(Fault::new("it names a kind of database that bugsig does not use", FORM));
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        // A part of the password would be taken for the host, and shown.
        if place.matches('@').count() > 1 || query.contains('@') {
            return Err(malformed());
        }
        let mut options: Vec<&str> = query.split('&').filter(|option| !option.is_empty()).collect();
        if let Some(name) = UNSUPPORTED.iter().find(|name| take(&mut options, name).is_some()) {
            return Err(Fault::new(format!("bugsig does not have the setting `{name}`"), "remove it"));
        }
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let tls = Tls::new(|name| take(&mut options, name), variable, &libpq_folder())?;
        let pool_size = take(&mut options, "pool_size").map_or(Some(POOL_SIZE), |size| size.parse().ok());
        let pool_size = pool_size.filter(|size| (2..=1000).contains(size));
        let pool_size = pool_size
            .ok_or_else(|| Fault::new("its `pool_size` is wrong", "give a number from 2 to 1000"))?;
        let binding = variable("PGCHANNELBINDING").map(|binding| format!("channel_binding={binding}"));
        // Of two, the later counts.
        options.splice(0..0, binding.as_deref());
        let plain = format!("postgres://{place}?{}", options.join("&"));
        let mut config: Config = plain.parse().map_err(|_| malformed())?;
        if config.get_hosts().is_empty() {
            return Err(Fault::new("it names no host", FORM));
        }
        // A Unix socket has no TLS.
        let is_remote = config.get_hosts().iter().any(|host| matches!(host, Host::Tcp(_)));
        config.ssl_mode(if is_remote { tls.mode } else { SslMode::Disable });
        add_defaults(&mut config);
        Ok(Self { config, tls, pool_size })
    }

    /// The address without its user, password and options.
    pub fn name(&self) -> String {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) => name,
            _ => "",
        };
        let port = self.config.get_ports().first().unwrap_or(&5432);
        let database = self.config.get_dbname().or(self.config.get_user()).unwrap_or_default();
        format!("postgres://{host}:{port}/{database}")
    }
}

/// Removes an option that the library does not know in full, and returns its value.
fn take(options: &mut Vec<&str>, name: &str) -> Option<String> {
    let start = format!("{name}=");
    let option = options.extract_if(.., |option| option.starts_with(&start)).last()?;
    Some(percent_decode_str(&option[start.len()..]).decode_utf8_lossy().into_owned())
}

fn libpq_folder() -> PathBuf {
    let folder = if cfg!(windows) {
        dirs::config_dir().map(|folder| folder.join("postgresql"))
    } else {
        dirs::home_dir().map(|home| home.join(".postgresql"))
    };
    folder.unwrap_or_default()
}

fn add_defaults(config: &mut Config) {
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(CONNECT_TIMEOUT);
    }
    if config.get_application_name().is_none() {
        config.application_name("bugsig");
    }
    config.keepalives_idle(KEEPALIVE).keepalives_interval(KEEPALIVE).tcp_user_timeout(SILENCE);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::postgres::tls::Trust;

    #[test]
    fn no_spelling_of_a_password_is_shown() {
        for address in [
            "postgres://ci:hunter2@db/runs",
            "POSTGRESQL://ci:hunter%402@db:5432/runs?sslmode=verify-full",
            "postgres://db/runs?user=ci&password=hunter2",
            "postgres://ci:a@hunter2@db/runs",
            "postgres://ci:a/hunter2@db/runs",
            "postgres://ci:a?hunter2@db/runs",
            "postgres://db/runs?password=a@hunter2",
            "postgres://db/runs?password=a&hunter2=b",
            "postgres://ci:hunter2/runs",
            "postgres:/ci:hunter2@db/runs",
            "mysql://ci:hunter2@db/runs",
            "host=db password=hunter2",
        ] {
            match Url::parse(address) {
                Ok(url) => assert_eq!(url.name(), "postgres://db:5432/runs", "{address}"),
                Err(Fault(message)) => assert!(!message.contains("hunter") && message.contains(FORM)),
            }
        }
    }

    #[test]
    fn a_setting_is_read_or_named() {
        let url =
            Url::parse("postgres://db/runs?sslrootcert=my%20ca.pem&connect_timeout=1&pool_size=8").unwrap();
        assert_eq!(url.tls.trust, Trust::File { path: "my ca.pem".into(), checks_host: true });
        assert_eq!((url.config.get_connect_timeout(), url.pool_size), (Some(&Duration::from_secs(1)), 8));
        for setting in ["pool_size", "sslmode", "sslcrl", "passfile"] {
            let Err(Fault(message)) =
                Url::parse(&format!("postgres://db/runs?sslmode=verify-full&{setting}=0"))
            else {
                panic!("{setting}")
            };
            assert!(message.contains(&format!("`{setting}`")), "{message}");
        }
    }
}
