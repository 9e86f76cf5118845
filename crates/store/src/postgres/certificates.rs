//! Checks a server's certificate against a file of authorities, as libpq does.
//!
//! rustls goes by the web's rules. They refuse what PostgreSQL's manual has people make: a certificate of
//! version 1, one that is its own authority, and one that names its host only as its common name.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, SignatureVerificationAlgorithm, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_cert::Certificate;
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::der::oid::db::rfc5280::ID_KP_SERVER_AUTH;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, ExtendedKeyUsage, NameConstraints, SubjectAltName};

#[derive(Debug)]
pub struct Authorities {
    pub certificates: Vec<CertificateDer<'static>>,
    pub checks_host: bool,
}

#[derive(Debug)]
pub struct Verifier {
    algorithms: WebPkiSupportedAlgorithms,
    /// With none, any certificate will do.
    authorities: Option<Authorities>,
}

impl Verifier {
    pub fn new(provider: &CryptoProvider, authorities: Option<Authorities>) -> Self {
        Self { algorithms: provider.signature_verification_algorithms, authorities }
    }

    /// Whether it is the authority itself, or was signed by it with no certificate between.
    fn is_vouched_for(&self, own: &Certificate, authority: &Certificate, now: UnixTime) -> bool {
        let issuer = &authority.tbs_certificate;
        let may_issue = match issuer.get::<BasicConstraints>() {
            Ok(Some((_, constraints))) => {
                constraints.ca && matches!(issuer.get::<NameConstraints>(), Ok(None))
            }
            _ => issuer.extensions.is_none() && issuer.subject == issuer.issuer,
        };
        let is_issued = may_issue
            && own.tbs_certificate.issuer == issuer.subject
            && own.tbs_certificate.to_der().is_ok_and(|content| {
                has_signed(authority, self.algorithms.all, &content, own.signature.raw_bytes())
            });
        let is_for_servers = match own.tbs_certificate.get::<ExtendedKeyUsage>() {
            Ok(uses) => uses.is_none_or(|(_, uses)| uses.0.contains(&ID_KP_SERVER_AUTH)),
            Err(_) => false,
        };
        (own == authority || is_issued)
            && is_for_servers
            && is_current(own, now)
            && is_current(authority, now)
    }
}

fn parse(certificate: &CertificateDer) -> Result<Certificate, Error> {
    Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding.into())
}

fn is_current(certificate: &Certificate, now: UnixTime) -> bool {
    let validity = certificate.tbs_certificate.validity;
    let [start, end] =
        [validity.not_before, validity.not_after].map(|time| time.to_unix_duration().as_secs());
    (start..=end).contains(&now.as_secs())
}

fn has_signed(
    signer: &Certificate,
    algorithms: &[&dyn SignatureVerificationAlgorithm],
    message: &[u8],
    signature: &[u8],
) -> bool {
    let key = &signer.tbs_certificate.subject_public_key_info;
    let kind = key.algorithm.to_der().unwrap_or_default();
    algorithms.iter().any(|algorithm| {
        kind.ends_with(&algorithm.public_key_alg_id())
            && algorithm.verify_signature(key.subject_public_key.raw_bytes(), message, signature).is_ok()
    })
}

/// The common name counts only in a certificate with no alternative name of the host's kind, which is a name or
/// an address. `*` stands for one part of a name.
fn has_common_name(certificate: &Certificate, host: &str) -> bool {
    let own = &certificate.tbs_certificate;
    let mut attributes = own.subject.0.iter().flat_map(|part| part.0.iter());
    let Some(name) = attributes.find(|attribute| attribute.oid == COMMON_NAME) else { return false };
    let wildcard = host.split_once('.').map(|(_, domain)| format!("*.{domain}"));
    let mut spellings = [host].into_iter().chain(wildcard.as_deref());
    let is_address = host.parse::<std::net::IpAddr>().is_ok();
    let is_of_kind = |name: &GeneralName| match name {
        GeneralName::IpAddress(_) => is_address,
        GeneralName::DnsName(_) => !is_address,
        _ => false,
    };
    own.get::<SubjectAltName>()
        .is_ok_and(|names| names.is_none_or(|(_, names)| !names.0.iter().any(is_of_kind)))
        && spellings.any(|spelling| name.value.value().eq_ignore_ascii_case(spelling.as_bytes()))
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        host: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(authorities) = &self.authorities else { return Ok(ServerCertVerified::assertion()) };
        let mut roots = RootCertStore::empty();
        let has_expired = |root: &CertificateDer| parse(root).is_ok_and(|root| !is_current(&root, now));
        roots.add_parsable_certificates(
            authorities.certificates.iter().filter(|root| !has_expired(root)).cloned(),
        );
        let on_the_web = || ParsedCertificate::try_from(certificate);
        let chained = on_the_web().and_then(|own| {
            verify_server_cert_signed_by_trust_anchor(&own, &roots, chain, now, self.algorithms.all)
        });
        if let Err(error) = chained {
            let own = parse(certificate)?;
            if !authorities
                .certificates
                .iter()
                .flat_map(parse)
                .any(|root| self.is_vouched_for(&own, &root, now))
            {
                return Err(if on_the_web().is_ok() {
                    error
                } else {
                    CertificateError::UnknownIssuer.into()
                });
            }
        }
        let is_named = on_the_web().and_then(|own| verify_server_name(&own, host)).is_ok();
        if authorities.checks_host && !is_named && !has_common_name(&parse(certificate)?, &host.to_str()) {
            return Err(CertificateError::NotValidForName.into());
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms).or_else(|error| {
            let own = parse(certificate)?;
            let mut schemes =
                self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signature.scheme);
            let is_valid =
                schemes.any(|(_, algorithms)| has_signed(&own, algorithms, message, signature.signature()));
            if is_valid { Ok(HandshakeSignatureValid::assertion()) } else { Err(error) }
        })
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms).or_else(|error| {
            let key = parse(certificate)?.tbs_certificate.subject_public_key_info.to_der().or(Err(error))?;
            crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
        })
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
