//! The figures of the campaigns that a key may see, for Prometheus.

use std::fmt;
use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use espalier_service::Scope;
use espalier_service::access::Capability;
use espalier_service::api::{Api, Problem};
use espalier_service::campaigns::{self, CampaignStatus};
use espalier_service::fleet::{self, Worker, WorkerState};
use espalier_service::keys::Key;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, text};
use prometheus_client::metrics::MetricType::{self, Counter, Gauge};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use crate::problem::{Refusal, blocking};

pub const PATH: &str = "/metrics";
pub const NEEDS: Capability = Capability::Read;
pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A name, what it counts, its type, and how to read it.
type Metric = (&'static str, &'static str, MetricType, fn(&CampaignStatus) -> u64);

const METRICS: [Metric; 9] = [
    ("running_jobs", "Engines that are fuzzing", Gauge, running_jobs),
    ("failed", "1 if the campaign stopped by itself", Gauge, |it| (it.state == campaigns::State::Failed).into()),
    ("executions", "Scripts that an engine ran", Counter, |it| it.figures.executions),
    ("new_samples", "Programs that were generated or mutated", Counter, |it| it.figures.new_samples),
    ("valid_samples", "New samples that ran without an exception", Counter, |it| it.figures.valid),
    ("edges", "Edges that the corpus reaches", Gauge, |it| it.figures.edges),
    ("engine_edges", "Edges that the engine has", Gauge, |it| it.figures.engine_edges),
    ("corpus_samples", "Samples in the active corpus", Gauge, |it| it.figures.corpus),
    ("findings", "Distinct findings", Gauge, |it| it.figures.findings),
];

/// A name, what it counts, and what each worker adds to it.
type FleetMetric = (&'static str, &'static str, fn(&Worker) -> u64);

const FLEET_METRICS: [FleetMetric; 5] = [
    ("fuzzing_workers", "Workers that are fuzzing", |it| is(it, WorkerState::Fuzzing)),
    ("refused_workers", "Workers that cannot work for the campaign", |it| is(it, WorkerState::Refused)),
    ("silent_workers", "Workers that have not reported lately", |it| is(it, WorkerState::Silent)),
    ("worker_jobs", "Engines that are fuzzing on workers", |it| {
        is(it, WorkerState::Fuzzing) * u64::from(it.status.jobs)
    }),
    ("spooled_batches", "Batches that wait on workers' disks", |it| it.status.spooled),
];

fn is(worker: &Worker, state: WorkerState) -> u64 {
    (worker.status.state == state).into()
}

fn running_jobs(campaign: &CampaignStatus) -> u64 {
    let is_running = matches!(campaign.state, campaigns::State::Running | campaigns::State::External);
    if is_running { campaign.jobs.into() } else { 0 }
}

pub async fn scrape(State(api): State<Arc<Api>>, Extension(key): Extension<Key>) -> Result<impl IntoResponse, Refusal> {
    let write = move || {
        let scope = api.authorise(&key, Some(NEEDS), None)?.scope;
        let mut campaigns = Vec::new();
        for status in api.manager.list(&scope)? {
            let workers = fleet::workers(&Scope { campaign: status.name.clone(), ..scope.clone() })?;
            campaigns.push((status, workers));
        }
        let (mut registry, mut page) = (Registry::with_prefix("espalier"), String::new());
        registry.register_collector(Box::new(Campaigns(campaigns)));
        text::encode(&mut page, &registry).map_err(Problem::internal)?;
        Ok(page)
    };
    Ok(([(CONTENT_TYPE, MEDIA_TYPE)], blocking(write).await?))
}

#[derive(Debug)]
struct Campaigns(Vec<(CampaignStatus, Vec<Worker>)>);

impl Collector for Campaigns {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let mut write = |name, help, kind, read: &dyn Fn(&CampaignStatus, &[Worker]) -> u64| {
            let mut family = encoder.encode_descriptor(name, help, None, kind)?;
            self.0.iter().try_for_each(|(campaign, workers)| {
                // The encoder escapes nothing, and the command line takes any name.
                let name = campaign.name.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
                let labels = [("campaign", name)];
                let series = family.encode_family(&labels)?;
                match kind {
                    Counter => ConstCounter::new(read(campaign, workers)).encode(series),
                    _ => ConstGauge::new(read(campaign, workers)).encode(series),
                }
            })
        };
        for (name, help, kind, read) in METRICS {
            write(name, help, kind, &|campaign, _| read(campaign))?;
        }
        for (name, help, read) in FLEET_METRICS {
            write(name, help, Gauge, &|_, workers| workers.iter().map(read).fold(0, u64::saturating_add))?;
        }
        Ok(())
    }
}
