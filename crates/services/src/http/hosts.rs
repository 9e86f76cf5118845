//! The hosts that a server may fetch from.

use std::fmt;
use std::str::FromStr;

use url::Url;

/// A scheme, a name and a port. A name that starts with `*.` stands for all below it.
#[derive(Clone)]
pub struct Host(Url);

impl FromStr for Host {
    type Err = &'static str;

    /// A bare name means HTTPS.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(&if text.contains("://") { text.to_owned() } else { format!("https://{text}") });
        match url {
            Ok(url)
                if matches!(url.scheme(), "http" | "https")
                    && url.path() == "/"
                    && url.username().is_empty() =>
            {
                Ok(Self(url))
            }
            _ => Err("expected a host with no path, such as ci.example.com, *.example.com or http://ci:8080"),
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.origin().ascii_serialization().trim_start_matches("https://"))
    }
}

impl Host {
    /// Whether it names the address's host itself.
    pub fn is(&self, url: &Url) -> bool {
        self.0.origin() == url.origin()
    }

    pub fn covers(&self, url: &Url) -> bool {
        let domain =
            self.0.domain().and_then(|name| name.strip_prefix('*')).filter(|end| end.starts_with('.'));
        let is_below = domain.zip(url.domain()).is_some_and(|(end, name)| name.ends_with(end));
        self.is(url) || (is_below && (self.0.scheme(), self.0.port()) == (url.scheme(), url.port()))
    }

    pub fn refusal(url: &Url) -> String {
        format!(
            "this server does not fetch from {}; download the log and drop it here, or have its operator add that with --fetch-from",
            Self(url.clone())
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_covers_only_its_own_scheme_name_and_port() {
        for (host, url, is_covered) in [
            ("CI.example.com", "https://ci.example.com:443/job", true),
            ("ci.example.com", "http://ci.example.com/", false),
            ("ci.example.com", "https://ci.example.com:8443/", false),
            ("ci.example.com", "https://ci.example.com.example.org/", false),
            ("http://ci:8080", "http://ci:8080/job", true),
            ("*.example.com", "https://a.b.example.com/", true),
            ("*.example.com", "https://badexample.com/", false),
            ("*example.com", "https://badexample.com/", false),
            ("*.example.com", "http://a.example.com/", false),
        ] {
            assert_eq!(
                host.parse::<Host>().unwrap().covers(&url.parse().unwrap()),
                is_covered,
                "{host} {url}"
            );
        }
        assert!("ci.example.com/job".parse::<Host>().is_err());
    }
}
