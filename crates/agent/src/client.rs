//! Calls any operation of the API with one key: in this process, or on a server.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use espalier_service::api::http::Call;
use espalier_service::api::{Api, Operation, Problem};
use espalier_service::keys::Key;
use ureq::Agent;
use ureq::http::{HeaderValue, Request, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};

const URL_VARIABLE: &str = "ESPALIER_URL";
const KEY_VARIABLE: &str = "ESPALIER_KEY";
/// Pi gives up on a tool after 60 s, and should learn why before that.
const TIMEOUT: Duration = Duration::from_secs(55);
const MAX_ANSWER_BYTES: u64 = 256 << 20;

/// No message holds the key.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Problem),
    #[error("{0}")]
    Settings(String),
    #[error("no answer from the Espalier server at {url}: {cause}; is `espalier serve` running there?")]
    Unreachable { url: String, cause: ureq::Error },
    #[error("the answer from {url}, with status {status}, is not that of this Espalier's server: {cause}")]
    Foreign { url: String, status: u16, cause: serde_json::Error },
}

impl Error {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Refused(problem) if problem.status == 404)
    }
}

#[derive(Clone)]
pub struct Client(Way);

#[derive(Clone)]
enum Way {
    Local { api: Arc<Api>, key: Key },
    Http { agent: Agent, url: String, authorization: HeaderValue },
}

impl Client {
    pub fn local(api: Arc<Api>, key: Key) -> Self {
        Self(Way::Local { api, key })
    }

    /// `url` is the server's own, without `/api/v1`.
    pub fn http(url: &str, key: &str) -> Result<Self, Error> {
        let url = url.trim().trim_end_matches('/');
        if !url.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https"))) {
            return Err(Error::Settings("the server's URL is written as http://HOST:PORT".into()));
        }
        let authorization = HeaderValue::try_from(format!("Bearer {}", key.trim()));
        let authorization = authorization.map_err(|_| Error::Settings("a key is one line of text".into()))?;
        Ok(Self(Way::Http { agent: http_agent(TIMEOUT), url: url.to_owned(), authorization }))
    }

    /// From `ESPALIER_URL` and `ESPALIER_KEY`.
    pub fn from_env() -> Result<Self, Error> {
        Self::with_key_from_env(&variable(URL_VARIABLE, "the address that `espalier serve` prints")?)
    }

    pub(crate) fn with_key_from_env(url: &str) -> Result<Self, Error> {
        Self::http(url, &variable(KEY_VARIABLE, "a key from `espalier key create USER --role agent`")?)
    }

    /// It blocks until the operation is done.
    pub fn call<O: Operation>(&self, request: O) -> Result<O::Output, Error> {
        let (agent, url, authorization) = match &self.0 {
            Way::Local { api, key } => return Ok(api.call(key, request)?),
            Way::Http { agent, url, authorization } => (agent, url, authorization),
        };
        let (status, answer) = send(agent, url, authorization, Call::of(&request))
            .map_err(|cause| Error::Unreachable { url: url.clone(), cause })?;
        let foreign = |cause| Error::Foreign { url: url.clone(), status, cause };
        match status {
            200..300 => serde_json::from_slice(&answer).map_err(foreign),
            _ => Err(Error::Refused(serde_json::from_slice(&answer).map_err(foreign)?)),
        }
    }
}

/// What it sends goes to the named server alone: not to a proxy from the environment, nor where a redirection points.
pub(crate) fn http_agent(timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, but the other provider is a large C build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let settings = Agent::config_builder().proxy(None).max_redirects(0).tls_config(tls.build());
    settings.http_status_as_error(false).timeout_global(Some(timeout)).build().into()
}

fn variable(name: &str, what: &str) -> Result<String, Error> {
    let value = env::var(name).ok().filter(|value| !value.is_empty());
    value.ok_or_else(|| Error::Settings(format!("set {name} to {what}")))
}

fn send(agent: &Agent, url: &str, authorization: &HeaderValue, call: Call) -> Result<(u16, Vec<u8>), ureq::Error> {
    let request = Request::builder().method(call.method.name()).uri(format!("{url}{}", call.target));
    let request = request.header(header::AUTHORIZATION, authorization);
    let mut response = match call.body {
        Some(body) => agent.run(request.header(header::CONTENT_TYPE, "application/json").body(body)?),
        None => agent.run(request.body(())?),
    }?;
    Ok((response.status().as_u16(), response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?))
}
