//! The connection to NATS, and the names that a campaign has there.

use std::fmt;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr, jetstream};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;
use tokio::time::sleep;

use crate::Error;

/// A link that is cut without a word is given up after three of these.
const PING_INTERVAL: Duration = Duration::from_secs(3);
pub(crate) const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// All traffic is on this one thread. Everything that the crate offers is synchronous.
pub(crate) static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("fleet").enable_all().build();
    runtime.expect("a thread can be started")
});

/// Where the broker is, and how to sign in. It holds secrets, and so cannot be printed.
#[derive(Clone, Default)]
pub struct BrokerOptions {
    /// It may hold a user and a password, or a token in the user's place.
    pub url: String,
    /// For the user in the URL.
    pub password: Option<String>,
    pub token: Option<String>,
    /// A `.creds` file.
    pub credentials: Option<PathBuf>,
    /// The authorities to trust in the place of the system's.
    pub authorities: Option<PathBuf>,
    /// A client certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

/// A connection that mends itself. Clones share it.
#[derive(Clone)]
pub struct Broker {
    pub(crate) client: Client,
    pub(crate) jetstream: jetstream::Context,
    pub(crate) notices: Arc<Notices>,
}

/// Tells the user of the connection, without saying one thing twice in a row.
pub(crate) struct Notices {
    address: String,
    show: fn(&str),
    last: Mutex<String>,
}

impl Broker {
    /// Fails if the broker refuses or cannot be trusted. One that is only out of reach is tried again for ever.
    pub fn connect(options: &BrokerOptions, show: fn(&str)) -> Result<Self, Error> {
        let url: ServerAddr = options.url.parse().map_err(Error::Url)?;
        let mut bare = url.clone().into_inner();
        _ = bare.set_password(None).and(bare.set_username(""));
        let notices = Arc::new(Notices { address: bare.to_string(), show, last: Mutex::default() });
        RUNTIME.block_on(async {
            let address = notices.address.as_str();
            let client = match options.resolve(&url, &notices).await?.connect(address).await {
                Err(cause) if is_out_of_reach(&cause) => {
                    notices.tell(format_args!("{cause}; trying again"));
                    options.resolve(&url, &notices).await?.retry_on_initial_connect().connect(address).await
                }
                result => result,
            };
            let client = client.map_err(|cause| Error::Connect { address: address.to_owned(), cause })?;
            Ok(Self { jetstream: jetstream::new(client.clone()), client, notices })
        })
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Returns when it is connected, or when it is not.
    pub(crate) async fn until(&self, connected: bool) {
        while self.is_connected() != connected {
            sleep(RETRY_INTERVAL).await;
        }
    }
}

impl fmt::Debug for Broker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.notices.address)
    }
}

/// A certificate that is not trusted is also an error of I/O, with invalid data as its cause.
fn is_out_of_reach(error: &ConnectError) -> bool {
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
    matches!(error.kind(), ConnectErrorKind::Io | ConnectErrorKind::Dns | ConnectErrorKind::TimedOut)
        && cause.is_none_or(|cause| cause.kind() != ErrorKind::InvalidData)
}

impl BrokerOptions {
    async fn resolve(&self, url: &ServerAddr, notices: &Arc<Notices>) -> Result<ConnectOptions, Error> {
        let notices = notices.clone();
        let mut options = ConnectOptions::new().name("espalier").ping_interval(PING_INTERVAL);
        options = options.event_callback(move |event| {
            if !matches!(event, Event::Closed) {
                notices.tell(event);
            }
            async {}
        });

        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let password = url.password().map(decode).or(self.password.clone());
        options = match (url.username().map(decode), password, self.token.clone()) {
            (Some(user), Some(password), _) => options.user_and_password(user, password),
            (Some(token), None, _) | (None, _, Some(token)) => options.token(token),
            (None, _, None) => options,
        };
        if let Some(path) = &self.credentials {
            let read = options.credentials_file(path).await;
            options = read.map_err(|cause| Error::Credentials { path: path.clone(), cause })?;
        }
        if let Some(path) = &self.authorities {
            options = options.add_root_certificates(path.clone()).require_tls(true);
        }
        if let Some((certificate, key)) = self.identity.clone() {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }
}

impl Notices {
    pub fn tell(&self, news: impl fmt::Display) {
        let line = format!("Broker at {}: {news}", self.address);
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if *last != line {
            (self.show)(&line);
            *last = line;
        }
    }
}

/// Work on the runtime, which ends when this is dropped.
pub(crate) struct Task(JoinHandle<()>);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + Send + 'static) -> Self {
        Self(RUNTIME.spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The subjects and streams of one campaign.
#[derive(Clone)]
pub(crate) struct Names(String);

impl Names {
    pub fn of(campaign: &str) -> Self {
        Self(utf8_percent_encode(campaign, NON_ALPHANUMERIC).to_string().replace('%', "_"))
    }

    /// The campaign's name, fit for a subject or a file.
    pub fn word(&self) -> &str {
        &self.0
    }

    pub fn feed(&self) -> String {
        format!("espalier.feed.{}", self.0)
    }

    pub fn reports(&self, session: &str) -> String {
        format!("espalier.reports.{}.{session}", self.0)
    }

    pub fn receipts(&self, session: &str) -> String {
        format!("espalier.receipts.{}.{session}", self.0)
    }

    /// Whoever runs the campaign answers here.
    pub fn server(&self) -> String {
        format!("espalier.server.{}", self.0)
    }

    pub fn feed_stream(&self) -> String {
        format!("espalier-feed-{}", self.0)
    }

    pub fn report_stream(&self) -> String {
        format!("espalier-reports-{}", self.0)
    }
}
