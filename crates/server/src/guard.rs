//! What every request must pass, and what every response carries.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use espalier_service::api::{Api, Problem};

use crate::problem::{Refusal, blocking};

/// For a response that does not set its own.
const DEFAULT_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Where users reach the server when it stands behind a proxy, or has a name.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// As a browser writes it.
    pub origin: String,
    host: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write a URL without a path, such as https://fuzz.example.org";
        let url: Uri = text.to_lowercase().parse().map_err(|_| FORM)?;
        let (Some(scheme @ ("http" | "https")), Some(host), "/") = (url.scheme_str(), url.host(), url.path()) else {
            return Err(FORM);
        };
        let port = url.port_u16().filter(|&port| port != if scheme == "http" { 80 } else { 443 });
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        Ok(Self { origin: format!("{scheme}://{host}{port}"), host: host.to_owned() })
    }
}

pub struct Site {
    pub address: SocketAddr,
    pub public_url: Option<PublicUrl>,
    pub report: fn(&str),
}

impl Site {
    /// A page elsewhere can point its own name at this address, or send requests across origins. Neither gets in.
    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default().to_lowercase();
        if !host.parse().is_ok_and(|authority: Authority| self.is_named(authority.host())) {
            let advice = "the Host is not a name of this server; its owner can add one with --public-url";
            return Err(Refusal::new(StatusCode::FORBIDDEN, advice));
        }
        let is_own = |origin: &HeaderValue| {
            *origin == format!("http://{host}") || self.public_url.as_ref().is_some_and(|url| *origin == url.origin)
        };
        if !headers.get_all(header::ORIGIN).iter().all(is_own) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "the Origin is not this server's own"));
        }
        Ok(())
    }

    /// Any port will do, as a tunnel may have another.
    fn is_named(&self, host: &str) -> bool {
        let listening = self.address.ip();
        let is_own = |address: IpAddr| address.is_loopback() || address == listening || listening.is_unspecified();
        host == "localhost"
            || host.trim_matches(['[', ']']).parse().is_ok_and(is_own)
            || self.public_url.as_ref().is_some_and(|url| url.host == host)
    }
}

pub async fn check_site(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let call = format!("{} {}", request.method(), request.uri().path());
    let mut response = match site.admit(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    if let Some(Problem { cause: Some(cause), .. }) = response.extensions().get() {
        (site.report)(&format!("error: {call}: {cause}"));
    }
    for (name, value) in DEFAULT_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// It comes before anything of the body is read.
pub async fn require_key(State(api): State<Arc<Api>>, mut request: Request, next: Next) -> Result<Response, Refusal> {
    let header = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let secret = match header.and_then(|value| value.split_once(' ')) {
        Some((scheme, secret)) if scheme.eq_ignore_ascii_case("bearer") => secret.trim().to_owned(),
        _ => return Err(Refusal::new(StatusCode::UNAUTHORIZED, "send a key, as `Authorization: Bearer KEY`")),
    };
    let key = blocking(move || api.authenticate(&secret)).await?;
    request.extensions_mut().insert(key);
    Ok(next.run(request).await)
}
