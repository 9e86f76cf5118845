//! Encrypts the connection as libpq's settings say.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use postgres::config::SslMode;
use rustls::ClientConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::certificates::{Authorities, Verifier};
use crate::connection::Fault;

pub const SETTINGS: &str = "check `sslmode` and `sslrootcert` in the address, or PGSSLMODE and PGSSLROOTCERT";

/// Whose certificates are accepted.
#[derive(Debug, PartialEq)]
pub enum Trust {
    /// This hides the traffic, and takes the server for who it says that it is.
    Anyone,
    System,
    /// The authorities in this PEM file.
    File {
        path: PathBuf,
        checks_host: bool,
    },
}

pub struct Tls {
    pub mode: SslMode,
    pub trust: Trust,
    /// The files of the client's own certificate and its key.
    identity: Option<(PathBuf, PathBuf)>,
}

impl Tls {
    /// `option` gives a setting of the address. Its variable stands in for it, and then a file in libpq's `folder`.
    pub fn new(
        mut option: impl FnMut(&str) -> Option<String>,
        variable: impl Fn(&str) -> Option<String>,
        folder: &Path,
    ) -> Result<Self, Fault> {
        let own_roots = option("sslrootcert");
        let mut setting =
            |name: &str| option(name).or_else(|| variable(&format!("PG{}", name.to_uppercase())));
        let usual_file = |name| Some(folder.join(name)).filter(|path| path.exists());
        let has_revocations =
            setting("sslcrl").or(setting("sslcrldir")).is_some() || usual_file("root.crl").is_some();
        let roots = own_roots.clone().or_else(|| variable("PGSSLROOTCERT"));
        let is_system = roots.as_deref() == Some("system");
        let file = roots.map(PathBuf::from).or_else(|| usual_file("root.crt"));
        let mode = match setting("sslmode") {
            Some(mode) if !["allow", "prefer"].contains(&mode.as_str()) => mode,
            // Whoever names an authority in the address wants it checked.
            _ if own_roots.is_some() || is_system => "verify-full".to_owned(),
            _ => "prefer".to_owned(),
        };
        let (mode, trust) = match (mode.as_str(), file) {
            ("disable", _) => (SslMode::Disable, Trust::Anyone),
            ("prefer", _) => (SslMode::Prefer, Trust::Anyone),
            ("require", None) => (SslMode::Require, Trust::Anyone),
            ("require" | "verify-ca" | "verify-full", Some(path)) if !is_system => {
                (SslMode::Require, Trust::File { path, checks_host: mode == "verify-full" })
            }
            ("require" | "verify-ca" | "verify-full", _) => (SslMode::Require, Trust::System),
            _ => {
                let modes = "use disable, prefer, require, verify-ca or verify-full";
                return Err(Fault::new("its `sslmode`, or PGSSLMODE, is unknown", modes));
            }
        };
        if has_revocations && trust != Trust::Anyone {
            let remedy = "remove `sslcrl` and root.crl, and unset PGSSLCRL";
            return Err(Fault::new("bugsig reads no revocation lists", remedy));
        }
        let certificate = setting("sslcert").map(PathBuf::from).or_else(|| usual_file("postgresql.crt"));
        let key = setting("sslkey").map_or_else(|| folder.join("postgresql.key"), PathBuf::from);
        let identity = certificate.filter(|_| mode != SslMode::Disable).map(|certificate| (certificate, key));
        Ok(Self { mode, trust, identity })
    }

    pub fn connector(&self) -> Result<MakeRustlsConnect, Fault> {
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but needs no CMake")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let fault = |error| Fault::new(error, SETTINGS);
        let builder = ClientConfig::builder_with_provider(provider.clone());
        let builder = builder.with_safe_default_protocol_versions().map_err(fault)?;
        let verifier = |authorities| Arc::new(Verifier::new(&provider, authorities));
        let builder = match &self.trust {
            Trust::System => builder.with_platform_verifier().map_err(fault)?,
            Trust::Anyone => builder.dangerous().with_custom_certificate_verifier(verifier(None)),
            Trust::File { path, checks_host } => {
                let authorities =
                    Authorities { certificates: certificates(path, SETTINGS)?, checks_host: *checks_host };
                builder.dangerous().with_custom_certificate_verifier(verifier(Some(authorities)))
            }
        };
        let Some((certificate, key)) = &self.identity else {
            return Ok(MakeRustlsConnect::new(builder.with_no_client_auth()));
        };
        let remedy = "check `sslcert` and `sslkey` in the address, or PGSSLCERT and PGSSLKEY; the key must have no password";
        let chain = certificates(certificate, remedy)?;
        let key = PrivateKeyDer::from_pem_file(key).map_err(|error| unreadable(key, error, remedy))?;
        let key = provider.key_provider.load_private_key(key).map_err(|error| Fault::new(error, remedy))?;
        let identity = SingleCertAndKey::from(CertifiedKey::new(chain, key));
        Ok(MakeRustlsConnect::new(builder.with_client_cert_resolver(Arc::new(identity))))
    }
}

fn certificates(path: &Path, remedy: &str) -> Result<Vec<CertificateDer<'static>>, Fault> {
    let all = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    match all.map_err(|error| unreadable(path, error, remedy))? {
        all if all.is_empty() => Err(unreadable(path, "it holds no certificate in PEM", remedy)),
        all => Ok(all),
    }
}

fn unreadable(path: &Path, reason: impl std::fmt::Display, remedy: &str) -> Fault {
    Fault::new(format!("cannot read {}: {reason}", path.display()), remedy)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(options: &[(&str, &str)], variables: &[(&str, &str)]) -> (SslMode, Trust) {
        let get = |all: &[(&str, &str)], name: &str| {
            all.iter().find(|own| own.0 == name).map(|own| own.1.to_owned())
        };
        let tls = Tls::new(|name| get(options, name), |name| get(variables, name), Path::new("none"));
        tls.map(|tls| (tls.mode, tls.trust)).unwrap_or_else(|Fault(message)| panic!("{message}"))
    }

    #[test]
    fn the_address_wins_over_the_variables() {
        let file = |checks_host| (SslMode::Require, Trust::File { path: "ca.pem".into(), checks_host });
        let strict = [("PGSSLMODE", "verify-full"), ("PGSSLROOTCERT", "ca.pem")];
        assert_eq!(settings(&[], &[]), (SslMode::Prefer, Trust::Anyone));
        assert_eq!(settings(&[], &strict), file(true));
        assert_eq!(settings(&[], &strict[..1]), (SslMode::Require, Trust::System));
        assert_eq!(settings(&[("sslmode", "require")], &strict), file(false));
        assert_eq!(settings(&[("sslrootcert", "ca.pem")], &[]), file(true));
    }
}
