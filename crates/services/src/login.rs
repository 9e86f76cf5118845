//! Tokens, which come only from the environment.

use base64::prelude::{BASE64_STANDARD, Engine};
use bugsig_core::Error;
use url::Url;

use super::http::{Credential, Placement};

/// A shorter secret would also be found in ordinary words.
const SHORTEST_MASKED: usize = 8;

/// The value of an environment variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// The address in an environment variable. A bare host name means HTTPS.
pub fn address_in(name: &str) -> Result<Option<Url>, Error> {
    let Some(text) = variable(name) else { return Ok(None) };
    let text = if text.contains("://") { text } else { format!("https://{text}") };
    match Url::parse(&text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Some(url)),
        _ => Err(Error::Invalid(format!("{name} must be an address such as https://ci.example.com"))),
    }
}

/// Who asks a service: a token, or nobody.
#[derive(Clone)]
pub struct Login {
    /// Where the token comes from.
    pub variable: &'static str,
    token: Option<String>,
    /// For services that take a user's name with the token.
    user: Option<String>,
    /// What to do if the service refuses.
    advice: String,
}

impl Login {
    pub fn from_environment(name: &'static str) -> Self {
        let token = variable(name);
        let advice = match token {
            Some(_) => format!("check the token in {name}"),
            None => format!("it may need a token in {name}"),
        };
        Self { variable: name, token, user: None, advice }
    }

    pub fn with_user_from(self, name: &str) -> Self {
        Self { user: variable(name), advice: format!("{}, and the user in {name}", self.advice), ..self }
    }

    /// The login for a host that the token is not for. `remedy` says how to make it that host's.
    pub fn withheld(self, remedy: &str) -> Self {
        let advice = format!("it may need a token in {}, which is sent there only {remedy}", self.variable);
        Self { token: None, user: None, advice, ..self }
    }

    pub fn token_starts_with(&self, prefix: &str) -> bool {
        self.token.as_ref().is_some_and(|token| token.starts_with(prefix))
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn advice(&self) -> &str {
        &self.advice
    }

    /// For what no service lets a stranger do.
    pub fn require(&self, purpose: &str) -> Result<(), Error> {
        match self.token {
            Some(_) => Ok(()),
            None => Err(Error::Invalid(format!("{purpose} {}", self.advice.replace("it may need", "needs")))),
        }
    }

    pub fn check_characters(&self) -> Result<(), Error> {
        if self.token.iter().flat_map(|token| token.bytes()).all(|byte| byte.is_ascii_graphic()) {
            return Ok(());
        }
        Err(Error::Invalid(format!("{} holds a space or an unusual character; copy it again", self.variable)))
    }

    /// A login with a user is sent as Basic, wherever the token alone would go.
    pub fn credential(&self, url: &Url, placement: Placement) -> Option<Credential> {
        let token = self.token.clone()?;
        let (placement, secret) = match &self.user {
            Some(user) => (Placement::BASIC, BASE64_STANDARD.encode(format!("{user}:{token}"))),
            None => (placement, token),
        };
        Some(Credential { origin: url.origin(), placement, secret })
    }

    pub fn masked(&self, text: &str) -> String {
        match &self.token {
            Some(token) if token.len() >= SHORTEST_MASKED => text.replace(token, "[masked]"),
            _ => text.to_owned(),
        }
    }

    /// Sixteen bits of a checksum: enough to tell one site's token from another's, and no use as one.
    pub fn mark(&self) -> Option<u16> {
        let mut checksum = flate2::Crc::new();
        checksum.update(self.token.as_ref()?.as_bytes());
        Some(checksum.sum() as u16)
    }
}
